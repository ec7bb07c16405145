/* Names of inlined functions, which a PDB keeps with its types. */
#include "import/symbols/pdb/pdb.h"

enum { TYPES_STREAM = 2, IDS_STREAM = 4 };
enum {
    LF_CLASS = 0x1504,
    LF_STRUCTURE = 0x1505,
    LF_UNION = 0x1506,
    LF_INTERFACE = 0x1519,
    LF_FUNC_ID = 0x1601,
    LF_MFUNC_ID = 0x1602,
    LF_STRING_ID = 0x1605,
    LF_CLASS2 = 0x1608,
    LF_STRUCTURE2 = 0x1609,
};

static struct str record_of(struct pdb *pdb, uint32_t stream, uint32_t index)
{
    struct pdb_records *list = stream == TYPES_STREAM ? &pdb->types : &pdb->ids;
    if (!list->is_loaded) {
        struct str data = pdb_container_stream(&pdb->container, stream);
        *list = (struct pdb_records){true, pdb_u32(data, 8)};
        for (struct bytes from = {str_skip(data, pdb_u32(data, 4))}; from.rest.len;)
            VEC_PUSH(&list->records, pdb_take_record(&from));
    }
    index -= list->first_index;
    return index < list->records.len ? list->records.items[index] : STR("");
}

/* The name follows the size: 16 bits that are either the number, or the code of a longer one. */
static struct str name_after_size(struct str record, size_t offset)
{
    uint32_t code = pdb_u16(record, offset);
    size_t longer = code < 0x8000    ? 0
                    : code == 0x8000 ? 1
                    : code <= 0x8002 ? 2
                    : code <= 0x8004 ? 4
                                     : 8;
    return pdb_text(record, offset + 2 + longer);
}

static struct str scope_name(struct str record)
{
    switch (pdb_u16(record, 0)) {
    case LF_STRING_ID:
        return pdb_text(record, 6);
    case LF_CLASS:
    case LF_STRUCTURE:
    case LF_INTERFACE:
        return name_after_size(record, 18);
    case LF_CLASS2:
    case LF_STRUCTURE2:
        return name_after_size(record, 20);
    case LF_UNION:
        return name_after_size(record, 10);
    default:
        return STR("");
    }
}

static struct str qualified_name(struct pdb *pdb, uint32_t id)
{
    struct str record = record_of(pdb, IDS_STREAM, id), name = pdb_text(record, 10);
    uint32_t kind = pdb_u16(record, 0);
    if ((kind != LF_FUNC_ID && kind != LF_MFUNC_ID) || !name.len)
        return STR("[inlined]");
    struct str scope = scope_name(
        record_of(pdb, kind == LF_FUNC_ID ? IDS_STREAM : TYPES_STREAM, pdb_u32(record, 2)));
    return scope.len ? str_from(arena_printf(&pdb->container.arena, "%.*s::%.*s", STR_ARG(scope),
                                             STR_ARG(name)))
                     : name;
}

struct str pdb_function_name(struct pdb *pdb, uint32_t id)
{
    uint32_t *number = id_map_slot(&pdb->function_names, id);
    if (!*number) {
        VEC_PUSH(&pdb->names, qualified_name(pdb, id));
        *number = (uint32_t)pdb->names.len;
    }
    return pdb->names.items[*number - 1];
}

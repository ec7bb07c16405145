/* One object file's procedures, lines and inlined calls. */
#include "import/symbols/pdb/annotations.h"

enum {
    S_THUNK32 = 0x1102,
    S_LPROC32 = 0x110f,
    S_GPROC32 = 0x1110,
    S_SEPCODE = 0x1132,
    S_LPROC32_ID = 0x1146,
    S_GPROC32_ID = 0x1147,
    S_INLINESITE = 0x114d,
    S_INLINESITE2 = 0x115d,
};
enum { SUBSECTION_LINES = 0xf2, SUBSECTION_FILES = 0xf4, SUBSECTION_INLINEES = 0xf6 };
/* The first is a mask; the others mark code of no line. */
enum { LINE_BITS = 0xffffff, HIDDEN_LINE = 0xfeefee, STEP_INTO_LINE = 0xf00f00 };
enum { STRINGS_HEADER_BYTES = 12 };

static struct str record_at(const struct pdb_unit *unit, size_t offset)
{
    return pdb_take_record(&(struct bytes){str_skip(unit->symbols, offset)});
}

static bool is_procedure(uint32_t kind)
{
    return kind == S_LPROC32 || kind == S_GPROC32 || kind == S_LPROC32_ID || kind == S_GPROC32_ID;
}

static struct address_range range_of(const struct pdb *pdb, struct str record)
{
    uint32_t kind = pdb_u16(record, 0);
    if (is_procedure(kind))
        return pdb_range(pdb, pdb_u16(record, 34), pdb_u32(record, 30), pdb_u32(record, 14));
    if (kind == S_THUNK32)
        return pdb_range(pdb, pdb_u16(record, 18), pdb_u32(record, 14), pdb_u16(record, 20));
    if (kind == S_SEPCODE)
        return pdb_range(pdb, pdb_u16(record, 26), pdb_u32(record, 18), pdb_u32(record, 10));
    return (struct address_range){0};
}

static void load_procedures(const struct pdb *pdb, struct pdb_unit *unit)
{
    for (struct bytes from = {str_skip(unit->symbols, 4)}; from.rest.len;) {
        uint32_t offset = (uint32_t)(unit->symbols.len - from.rest.len);
        struct address_range range = range_of(pdb, pdb_take_record(&from));
        /* Of identical functions that the linker folded, the first is shown. */
        if (range.end > range.start)
            range_table_add(&unit->procedures, (struct address_range){range.start, range.end,
                                                                      offset, UINT32_MAX - offset});
    }
    range_table_finish(&unit->procedures);
}

/* A line reaches to the end of its code, unless one that starts later takes over. The very first
 * also stands for the code before it. */
static void load_line_block(struct pdb_unit *unit, struct address_range code, uint32_t file,
                            struct bytes pairs, size_t first_line)
{
    while (pairs.rest.len >= 8) {
        uint64_t start = code.start + bytes_u32(&pairs);
        uint32_t line = bytes_u32(&pairs) & LINE_BITS;
        if (unit->lines.len == first_line)
            start = code.start;
        range_table_add(
            &unit->line_ranges,
            (struct address_range){start, code.end, (uint32_t)unit->lines.len, (uint32_t)start});
        VEC_PUSH(&unit->lines,
                 (struct pdb_line){file, line == HIDDEN_LINE || line == STEP_INTO_LINE ? 0 : line});
    }
}

static void load_lines(const struct pdb *pdb, struct pdb_unit *unit, struct str data)
{
    struct address_range code =
        pdb_range(pdb, pdb_u16(data, 4), pdb_u32(data, 0), pdb_u32(data, 8));
    size_t first_line = unit->lines.len;
    for (data = str_skip(data, 12); data.len >= 12;
         data = str_skip(data, MAX(pdb_u32(data, 8), 12))) {
        struct str pairs = str_skip(str_take(data, pdb_u32(data, 8)), 12);
        load_line_block(unit, code, pdb_u32(data, 0),
                        (struct bytes){str_take(pairs, (size_t)pdb_u32(data, 4) * 8)}, first_line);
    }
}

/* Where each inlined function begins. */
static void load_inlinees(struct pdb_unit *unit, struct bytes from)
{
    bool lists_more_files = bytes_u32(&from) == 1;
    while (from.rest.len >= 12) {
        uint32_t id = bytes_u32(&from), file = bytes_u32(&from);
        VEC_PUSH(&unit->lines, (struct pdb_line){file, bytes_u32(&from)});
        *id_map_slot(&unit->inlinee_lines, id) = (uint32_t)unit->lines.len;
        if (lists_more_files)
            bytes_take_array(&from, bytes_u32(&from), 4);
    }
}

static void load(struct pdb *pdb, struct pdb_unit *unit)
{
    unit->is_loaded = true;
    struct bytes stream = {pdb_container_stream(&pdb->container, unit->stream)};
    unit->symbols = bytes_take(&stream, unit->symbols_size);
    load_procedures(pdb, unit);
    bytes_take(&stream, unit->old_lines_size);
    for (struct bytes from = {bytes_take(&stream, unit->lines_size)}; from.rest.len;) {
        uint32_t kind = bytes_u32(&from);
        struct str data = bytes_take(&from, bytes_u32(&from));
        bytes_take(&from, -data.len % 4);
        if (kind == SUBSECTION_LINES)
            load_lines(pdb, unit, data);
        else if (kind == SUBSECTION_FILES)
            unit->files = data;
        else if (kind == SUBSECTION_INLINEES)
            load_inlinees(unit, (struct bytes){data});
    }
    range_table_finish(&unit->line_ranges);
}

static struct symbol_location locate(struct pdb *pdb, const struct pdb_unit *unit,
                                     struct str function, struct pdb_line at)
{
    struct str strings =
        str_skip(pdb_container_stream(&pdb->container, pdb->strings_stream), STRINGS_HEADER_BYTES);
    bool has_file = at.file < unit->files.len;
    return (struct symbol_location){
        function, has_file ? pdb_text(strings, pdb_u32(unit->files, at.file)) : STR(""),
        has_file ? at.line : 0};
}

/* Sites nest within their procedure; each says where it ends. */
static void add_inlined_calls(struct pdb *pdb, const struct pdb_unit *unit, size_t offset,
                              uint32_t code_offset, symbol_locations *found)
{
    size_t end = MIN(pdb_u32(record_at(unit, offset), 6), unit->symbols.len);
    for (struct str record; offset < end; offset += record.len + 2) {
        record = record_at(unit, offset);
        uint32_t kind = pdb_u16(record, 0), id = pdb_u32(record, 10);
        if (kind != S_INLINESITE && kind != S_INLINESITE2)
            continue;
        uint32_t start = id_map_get(&unit->inlinee_lines, id), site_end = pdb_u32(record, 6);
        struct pdb_line at = start ? unit->lines.items[start - 1] : PDB_NO_LINE;
        if (pdb_annotations_find(str_skip(record, kind == S_INLINESITE ? 14 : 18), code_offset,
                                 &at)) {
            struct symbol_location location = locate(pdb, unit, pdb_function_name(pdb, id), at);
            VEC_PUSH(found, location);
            end = MIN(end, site_end);
        } else if (site_end > offset) {
            offset = site_end;
            record = record_at(unit, offset);
        }
    }
}

void pdb_unit_resolve(struct pdb *pdb, struct pdb_unit *unit, uint32_t address,
                      symbol_locations *found)
{
    if (!unit->is_loaded)
        load(pdb, unit);
    const struct address_range *range = range_table_find(&unit->procedures, address);
    struct str record = range ? record_at(unit, range->value) : STR("");
    /* A part that the optimizer moved away has its procedure's address in place of a name. */
    bool is_part = pdb_u16(record, 0) == S_SEPCODE;
    if (is_part) {
        range = range_table_find(&unit->procedures,
                                 pdb_range(pdb, pdb_u16(record, 28), pdb_u32(record, 22), 0).start);
        record = range ? record_at(unit, range->value) : STR("");
    }
    uint32_t kind = pdb_u16(record, 0);
    struct str name = is_procedure(kind)  ? pdb_text(record, 37)
                      : kind == S_THUNK32 ? pdb_text(record, 23)
                                          : STR("");
    if (!range || !name.len)
        return;
    const struct address_range *line = range_table_find(&unit->line_ranges, address);
    struct symbol_location outermost =
        locate(pdb, unit, name, line ? unit->lines.items[line->value] : PDB_NO_LINE);
    VEC_PUSH(found, outermost);
    if (!is_part)
        add_inlined_calls(pdb, unit, range->value, address - (uint32_t)range_of(pdb, record).start,
                          found);
}

void pdb_unit_free(struct pdb_unit *unit)
{
    range_table_free(&unit->procedures);
    range_table_free(&unit->line_ranges);
    VEC_FREE(&unit->lines);
    id_map_free(&unit->inlinee_lines);
}

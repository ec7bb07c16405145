/* libdw's own lookups need .debug_aranges, which clang does not write, and walk a unit anew for
 * each address; so units and scopes get range tables of ours. */
#include "import/symbols/dwarf_index.h"

#include <dwarf.h>
#include <glib.h>

#include "base/buffer.h"
#include "base/intern.h"
#include "import/symbols/range_table.h"

enum { MAX_DIE_DEPTH = 512 };
#define NO_SCOPE UINT32_MAX

/* A function's code, or a call inlined into another scope. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* always an earlier scope */
};

struct compile_unit {
    Dwarf_Die die; /* of the skeleton, if it is split: that has the lines */
    bool is_read;
    struct range_table ranges;
    VEC(struct scope) scopes;
};

struct dwarf_index {
    char *folder;
    struct range_table ranges;
    VEC(struct compile_unit) units;
    struct intern paths;
    struct buffer scratch;
};

/* Whether it had any. The linker points the ranges of code that it dropped at 0 or 1. */
static bool add_ranges(struct range_table *table, Dwarf_Die *die, size_t value)
{
    size_t before = table->ranges.len;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start > 1)
            range_table_add(table, (struct address_range){start, end, (uint32_t)value});
    return table->ranges.len > before;
}

struct dwarf_index *dwarf_index_new(Dwarf *dwarf, const char *path)
{
    struct dwarf_index *index = NEW(struct dwarf_index);
    index->folder = g_path_get_dirname(path);
    struct compile_unit unit = {0};
    uint8_t type;
    for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit.die, NULL) == 0;)
        if ((type == DW_UT_compile || type == DW_UT_skeleton) &&
            add_ranges(&index->ranges, &unit.die, index->units.len))
            VEC_PUSH(&index->units, unit);
    range_table_finish(&index->ranges);
    return index;
}

void dwarf_index_free(struct dwarf_index *index)
{
    if (!index)
        return;
    VEC_FOR (unit, &index->units) {
        range_table_free(&unit->ranges);
        VEC_FREE(&unit->scopes);
    }
    VEC_FREE(&index->units);
    range_table_free(&index->ranges);
    intern_free(&index->paths);
    buffer_free(&index->scratch);
    g_free(index->folder);
    free(index);
}

static void read_scopes(struct compile_unit *unit, Dwarf_Die *parent, uint32_t caller, int depth)
{
    Dwarf_Die die;
    if (depth > MAX_DIE_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        uint32_t inner = caller;
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            (dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges))) {
            inner = (uint32_t)unit->scopes.len;
            add_ranges(&unit->ranges, &die, inner);
            VEC_PUSH(&unit->scopes,
                     (struct scope){die, tag == DW_TAG_subprogram ? NO_SCOPE : caller});
        }
        /* A declaration has only parameters below it. */
        if (tag != DW_TAG_subprogram || !dwarf_hasattr(&die, DW_AT_declaration))
            read_scopes(unit, &die, inner, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* A path from the unit, made absolute where it says what it is relative to. */
static struct str unit_path(struct dwarf_index *index, const char *folder, const char *path)
{
    if (!path)
        return STR("");
    buffer_clear(&index->scratch);
    while (str_starts(str_from(path), "./"))
        path += 2;
    if (path[0] != '/' && folder && folder[0] == '/')
        buffer_printf(&index->scratch, "%s/", folder);
    buffer_add_text(&index->scratch, path);
    return intern_key(&index->paths, intern_add(&index->paths, buffer_str(&index->scratch), NULL));
}

static bool is_special_file(const char *folder, const char *name)
{
    char *path = name[0] == '/' || !folder ? g_strdup(name) : g_build_filename(folder, name, NULL);
    bool special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_free(path);
    return special;
}

/* libdw opens a skeleton's .dwo, and checks its id, when asked for the unit's other half. */
static Dwarf_Die root_of(const struct dwarf_index *index, struct compile_unit *unit)
{
    const char *dwo = text_attribute(&unit->die, DW_AT_dwo_name);
    dwo = dwo ? dwo : text_attribute(&unit->die, DW_AT_GNU_dwo_name);
    Dwarf_Die split = {0};
    if (dwo && !is_special_file(index->folder, dwo) &&
        !is_special_file(text_attribute(&unit->die, DW_AT_comp_dir), dwo))
        dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    return split.addr ? split : unit->die;
}

static struct str function_name(Dwarf_Die *die)
{
    const char *name = text_attribute(die, DW_AT_linkage_name);
    name = name ? name : text_attribute(die, DW_AT_MIPS_linkage_name);
    return str_from(name ? name : text_attribute(die, DW_AT_name));
}

static struct symbol_location line_at(struct dwarf_index *index, struct compile_unit *unit,
                                      uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (struct symbol_location){0};
    const char *folder = text_attribute(&unit->die, DW_AT_comp_dir);
    return (struct symbol_location){.file =
                                        unit_path(index, folder, dwarf_linesrc(row, NULL, NULL)),
                                    .line = (uint32_t)MAX(line, 0)};
}

static struct symbol_location call_site(struct dwarf_index *index, struct compile_unit *unit,
                                        Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&unit->die, &files, NULL) != 0)
        return (struct symbol_location){0};
    const char *folder = text_attribute(&unit->die, DW_AT_comp_dir);
    return (struct symbol_location){
        .file = unit_path(index, folder, dwarf_filesrc(files, file, NULL, NULL)),
        .line = (uint32_t)line};
}

void dwarf_index_resolve(struct dwarf_index *index, uint64_t address, symbol_locations *found)
{
    const struct address_range *range = range_table_find(&index->ranges, address);
    if (!range)
        return;
    struct compile_unit *unit = &index->units.items[range->value];
    if (!unit->is_read) {
        Dwarf_Die root = root_of(index, unit);
        read_scopes(unit, &root, NO_SCOPE, 0);
        range_table_finish(&unit->ranges);
        unit->is_read = true;
    }
    range = range_table_find(&unit->ranges, address);
    uint32_t innermost = range ? range->value : NO_SCOPE;
    size_t depth = 0;
    for (uint32_t i = innermost; i != NO_SCOPE; i = unit->scopes.items[i].caller)
        depth++;
    VEC_EXTEND(found, MAX(depth, 1));
    VEC_LAST(found) = line_at(index, unit, address);
    for (uint32_t i = innermost; depth-- > 0; i = unit->scopes.items[i].caller) {
        Dwarf_Die *die = &unit->scopes.items[i].die;
        found->items[depth].function = function_name(die);
        if (depth > 0)
            found->items[depth - 1] = call_site(index, unit, die);
    }
}

/* A PDB's identity, the layout of its image, and its public symbols. */
#include "import/symbols/pdb/pdb.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    INFO_STREAM = 1,
    DBI_STREAM = 3,
    NO_STREAM = 0xffff,
    DBI_HEADER_BYTES = 64,
    SECTION_BYTES = 40
};
/* Entries of the list of optional streams. */
enum { MAP_TO_ORIGINAL = 3, SECTION_HEADERS = 5, ORIGINAL_SECTION_HEADERS = 10 };
enum {
    MACHINE_X86 = 0x14c,
    MACHINE_ARM = 0x1c4,
    S_PUB32 = 0x110e,
    SECTION_IS_EXECUTABLE = 0x20000000
};
#define LONG_CONTRIBUTIONS (0xeffe0000U + 20140516)

struct pdb_id pdb_id_of(struct str guid, uint32_t age)
{
    struct pdb_id id;
    snprintf(id.text, sizeof id.text,
             "%08" PRIX32 "%04" PRIX16 "%04" PRIX16 "%016" PRIX64 "%" PRIX32, pdb_u32(guid, 0),
             (uint16_t)pdb_u16(guid, 4), (uint16_t)pdb_u16(guid, 6),
             __builtin_bswap64(bytes_number_at(guid, 8, 8)), age);
    return id;
}

static struct str section_header(const struct pdb *pdb, uint32_t section)
{
    return section ? str_take(str_skip(pdb->sections, (size_t)(section - 1) * SECTION_BYTES),
                              SECTION_BYTES)
                   : STR("");
}

struct address_range pdb_range(const struct pdb *pdb, uint32_t section, uint32_t offset,
                               uint32_t size)
{
    struct str header = section_header(pdb, section);
    uint64_t start = (uint64_t)pdb_u32(header, 12) + offset;
    return (struct address_range){start, header.len ? start + size : start};
}

/* After the identity come the names of streams, and a hash table from their offsets to numbers. */
static uint32_t find_strings_stream(struct str info)
{
    struct bytes from = {str_skip(info, 28)};
    struct str names = bytes_take(&from, bytes_u32(&from));
    uint32_t n_entries = bytes_u32(&from);
    bytes_u32(&from);
    for (int bit_set = 0; bit_set < 2; bit_set++)
        bytes_take_array(&from, bytes_u32(&from), 4);
    for (; n_entries && !from.overrun; n_entries--) {
        struct str name = str_take(str_skip(names, bytes_u32(&from)), sizeof "/names");
        uint32_t stream = bytes_u32(&from);
        if (str_is(bytes_until_nul(name), "/names"))
            return stream;
    }
    return NO_STREAM;
}

static void read_units(struct pdb *pdb, struct str list)
{
    while (list.len > 64) {
        struct pdb_unit unit = {pdb_u16(list, 34), pdb_u32(list, 36), pdb_u32(list, 40),
                                pdb_u32(list, 44)};
        VEC_PUSH(&pdb->units, unit);
        pdb->has_lines |= unit.lines_size > 0;
        size_t size = 64;
        for (int name = 0; name < 2; name++)
            size += pdb_text(list, size).len + 1;
        list = str_skip(list, (size + 3) / 4 * 4);
    }
}

static void read_contributions(struct pdb *pdb, struct str list)
{
    size_t size = pdb_u32(list, 0) == LONG_CONTRIBUTIONS ? 32 : 28;
    for (list = str_skip(list, 4); list.len >= size; list = str_skip(list, size)) {
        struct address_range range =
            pdb_range(pdb, pdb_u16(list, 0), pdb_u32(list, 4), pdb_u32(list, 8));
        range.value = pdb_u16(list, 16);
        if (range.value < pdb->units.len)
            range_table_add(&pdb->contributions, range);
    }
    range_table_finish(&pdb->contributions);
}

static struct str optional_stream(struct pdb *pdb, struct str list, size_t entry)
{
    return entry < list.len / 2 ? pdb_container_stream(&pdb->container, pdb_u16(list, entry * 2))
                                : STR("");
}

static const char *read_layout(struct pdb *pdb, struct str dbi)
{
    struct bytes from = {str_skip(dbi, DBI_HEADER_BYTES)};
    struct str units = bytes_take(&from, pdb_u32(dbi, 24));
    struct str contributions = bytes_take(&from, pdb_u32(dbi, 28));
    bytes_take(&from,
               (uint64_t)pdb_u32(dbi, 32) + pdb_u32(dbi, 36) + pdb_u32(dbi, 40) + pdb_u32(dbi, 52));
    struct str optional = bytes_take(&from, pdb_u32(dbi, 48));
    pdb->address_map = optional_stream(pdb, optional, MAP_TO_ORIGINAL);
    pdb->sections = optional_stream(
        pdb, optional, pdb->address_map.len ? ORIGINAL_SECTION_HEADERS : SECTION_HEADERS);
    if (!pdb->sections.len)
        return "it describes no sections: it is damaged, or not of a linked image";
    read_units(pdb, units);
    read_contributions(pdb, contributions);
    return NULL;
}

const char *pdb_open(struct pdb *pdb, struct str file)
{
    *pdb = (struct pdb){0};
    const char *fault = pdb_container_open(&pdb->container, file);
    if (fault)
        return fault;
    struct str info = pdb_container_stream(&pdb->container, INFO_STREAM);
    struct str dbi = pdb_container_stream(&pdb->container, DBI_STREAM);
    /* Tools that add to a PDB raise the age in its information stream; the image has this one. */
    uint32_t age = pdb_u32(dbi, 8) ? pdb_u32(dbi, 8) : pdb_u32(info, 8);
    pdb->id = pdb_id_of(str_skip(info, 12), age);
    pdb->strings_stream = find_strings_stream(info);
    pdb->publics_stream = pdb_u16(dbi, 20);
    pdb->is_x86 = pdb_u16(dbi, 58) == MACHINE_X86;
    pdb->is_32_bit = pdb->is_x86 || pdb_u16(dbi, 58) == MACHINE_ARM;
    return read_layout(pdb, dbi);
}

void pdb_close(struct pdb *pdb)
{
    VEC_FOR (unit, &pdb->units)
        pdb_unit_free(unit);
    VEC_FREE(&pdb->units);
    range_table_free(&pdb->contributions);
    symbol_table_free(&pdb->publics);
    VEC_FREE(&pdb->types.records);
    VEC_FREE(&pdb->ids.records);
    id_map_free(&pdb->function_names);
    VEC_FREE(&pdb->names);
    pdb_container_close(&pdb->container);
}

/* On x86 a C function is _name, _name@12 or @name@12, by its calling convention. */
static struct str undecorated(const struct pdb *pdb, struct str name)
{
    struct str plain = name, digits;
    uint64_t argument_bytes;
    if (!pdb->is_x86 || !(str_cut_prefix(&name, "_") || str_cut_prefix(&name, "@")))
        return name;
    return str_split_last(name, '@', &plain, &digits) &&
                   number_parse_unsigned(digits, &argument_bytes)
               ? plain
               : name;
}

/* A public has no size. It ends with its object file's part at the latest, so that it does not
 * lend its name to static functions further on. */
static void load_publics(struct pdb *pdb)
{
    pdb->has_publics_loaded = true;
    struct bytes from = {pdb_container_stream(&pdb->container, pdb->publics_stream)};
    while (from.rest.len) {
        struct str record = pdb_take_record(&from),
                   header = section_header(pdb, pdb_u16(record, 10));
        if (pdb_u16(record, 0) != S_PUB32 || !(pdb_u32(header, 36) & SECTION_IS_EXECUTABLE))
            continue;
        struct address_range section = pdb_range(pdb, pdb_u16(record, 10), 0, pdb_u32(header, 8));
        uint64_t start = section.start + pdb_u32(record, 6);
        const struct address_range *part = range_table_find(&pdb->contributions, start);
        symbol_table_add(&pdb->publics, &(struct symbol){undecorated(pdb, pdb_text(record, 12)),
                                                         start, part ? part->end : section.end,
                                                         SYMBOL_GLOBAL, .is_unsized = true});
    }
    symbol_table_finish(&pdb->publics);
}

/* An optimizer that moved code after linking leaves pairs of a new address and the original one,
 * in order. False for code that it added. */
static bool to_original(struct str map, uint32_t *address)
{
    size_t low = 0, high = map.len / 8;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pdb_u32(map, middle * 8) <= *address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t original = low ? pdb_u32(map, low * 8 - 4) : 0;
    if (original)
        *address += original - pdb_u32(map, low * 8 - 8);
    return original != 0;
}

void pdb_resolve(struct pdb *pdb, uint32_t rva, symbol_locations *found)
{
    if (pdb->address_map.len && !to_original(pdb->address_map, &rva))
        return;
    const struct address_range *part = range_table_find(&pdb->contributions, rva);
    if (part)
        pdb_unit_resolve(pdb, &pdb->units.items[part->value], rva, found);
    if (found->len)
        return;
    if (!pdb->has_publics_loaded)
        load_publics(pdb);
    struct str name = symbol_table_find(&pdb->publics, rva);
    if (name.len)
        VEC_PUSH(found, (struct symbol_location){.function = name});
}

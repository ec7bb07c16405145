/* A PDB, read as far as an address needs. Addresses inside are RVAs as the linker laid them out. */
#pragma once

#include "base/bytes.h"
#include "base/id_map.h"
#include "import/symbols/pdb/container.h"
#include "import/symbols/symbol_table.h"
#include "import/symbols/symbols.h"

/* A GUID without dashes, then the age, in hex: the folder's name in a symbol store. */
struct pdb_id {
    char text[32 + 8 + 1];
};

/* What one object file added to the image. All but the sizes is loaded when first needed. */
struct pdb_unit {
    uint32_t stream, symbols_size, old_lines_size, lines_size;
    bool is_loaded;
    struct str symbols, files;
    struct range_table procedures; /* the value is an offset in `symbols` */
    struct range_table line_ranges;
    VEC(struct pdb_line) lines;
    struct id_map inlinee_lines; /* by function id: an index in `lines`, plus 1 */
};

struct pdb_line {
    uint32_t file, line; /* `file` is an offset in the unit's `files` */
};

#define PDB_NO_LINE ((struct pdb_line){UINT32_MAX, 0})

/* The records of a stream of types or of ids. */
struct pdb_records {
    bool is_loaded;
    uint32_t first_index;
    VEC(struct str) records;
};

struct pdb {
    struct pdb_container container;
    struct pdb_id id;
    bool is_32_bit, is_x86, has_lines, has_publics_loaded;
    uint32_t publics_stream, strings_stream;
    struct str sections, address_map;
    VEC(struct pdb_unit) units;
    struct range_table contributions; /* the value is a unit's index */
    struct symbol_table publics;
    struct pdb_records types, ids;
    struct id_map function_names; /* by function id: an index in `names`, plus 1 */
    VEC(struct str) names;
};

struct pdb_id pdb_id_of(struct str guid, uint32_t age);
/* Reads its identity and its layout. Returns NULL, or why it cannot; close it either way. */
const char *pdb_open(struct pdb *pdb, struct str file);
void pdb_close(struct pdb *pdb);
void pdb_resolve(struct pdb *pdb, uint32_t rva, symbol_locations *found);

/* The rest is what the parts of the reader offer each other. */

static inline uint32_t pdb_u16(struct str data, uint64_t offset)
{
    return (uint32_t)bytes_number_at(data, offset, 2);
}

static inline uint32_t pdb_u32(struct str data, uint64_t offset)
{
    return (uint32_t)bytes_number_at(data, offset, 4);
}

static inline struct str pdb_text(struct str data, size_t offset)
{
    return bytes_until_nul(str_skip(data, offset));
}

/* The next CodeView record: 16 bits of its kind, then its fields. */
static inline struct str pdb_take_record(struct bytes *from)
{
    return bytes_take(from, bytes_u16(from));
}

/* `size` bytes at an offset in a section; empty if there is no such section. */
struct address_range pdb_range(const struct pdb *pdb, uint32_t section, uint32_t offset,
                               uint32_t size);
void pdb_unit_resolve(struct pdb *pdb, struct pdb_unit *unit, uint32_t address,
                      symbol_locations *found);
void pdb_unit_free(struct pdb_unit *unit);
/* The qualified name of an inlined function; never empty. */
struct str pdb_function_name(struct pdb *pdb, uint32_t id);

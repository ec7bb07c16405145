/* Inlined functions and lines by address. A compilation unit is read when it is first asked for. */
#pragma once

#include "import/symbols/symbols.h"

struct dwarf_index;

/* `dwarf` must outlive the index. `path` is its file's. */
struct dwarf_index *dwarf_index_new(Dwarf *dwarf, const char *path);
void dwarf_index_free(struct dwarf_index *index);
/* Appends what is at a linked address. With only a line table, the function is left empty. */
void dwarf_index_resolve(struct dwarf_index *index, uint64_t address, symbol_locations *found);

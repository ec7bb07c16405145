/* The packed program that gives the code and the lines of an inlined call. */
#pragma once

#include "import/symbols/pdb/pdb.h"

/* Whether the call covers an offset into its procedure. `at` comes as the start of the inlined
 * function, and leaves as the line of that offset. */
bool pdb_annotations_find(struct str annotations, uint32_t code_offset, struct pdb_line *at);

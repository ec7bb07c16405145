/* Finds which of many address ranges, which may overlap, holds an address. A zeroed table is
 * empty. Add all ranges, finish it once, then look up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

struct address_range {
    uint64_t start, end;
    uint32_t value;
    uint32_t priority; /* where ranges overlap the highest wins, then the highest value */
};

struct range_table {
    VEC(struct address_range) ranges;
};

void range_table_add(struct range_table *table, struct address_range range);
/* Orders the ranges by their start, and leaves their overlaps as they are. */
void range_table_sort(struct range_table *table);
void range_table_finish(struct range_table *table);
/* NULL if no range holds the address. */
const struct address_range *range_table_find(const struct range_table *table, uint64_t address);
void range_table_free(struct range_table *table);

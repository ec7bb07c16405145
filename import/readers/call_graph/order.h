/* Orders and cycles of a directed graph, found without recursion. Vertices count from 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

/* The items whose key is k are members[first[k]] up to, not including, members[first[k + 1]]. */
struct grouping {
    uint32_t *first, *members;
};

struct arcs {
    uint32_t *from, *to;
    size_t count, n_vertices;
};

/* Groups the items 0 to count - 1, and keeps their order within a group. */
struct grouping order_group(struct arena *arena, const uint32_t *keys, size_t count, size_t n_keys);
/* All vertices, such that only arcs that close a cycle lead backwards. Of the arcs of a cycle, it
 * favors those that come first. */
uint32_t *order_callers_first(struct arena *arena, const struct arcs *arcs);
/* For each vertex, the one that stands for all those that it reaches and is reached from. */
uint32_t *order_find_cycles(struct arena *arena, const struct arcs *arcs);

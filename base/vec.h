/* Typed growable arrays. A zeroed one is empty; growing moves the items. */
#pragma once

#include <string.h>

#include "base/memory.h"

#define VEC(type)             \
    struct {                  \
        type *items;          \
        size_t len, capacity; \
    }

static inline void *vec_with_room(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity && items)
        return items;
    *capacity = MAX(wanted, *capacity * 2 + 4);
    return memory_resize(items, *capacity, item_size);
}

static inline void *vec_zero_extended(void *items, size_t *len, size_t *capacity, size_t wanted,
                                      size_t item_size)
{
    if (wanted <= *len)
        return items;
    items = vec_with_room(items, capacity, wanted, item_size);
    memset((char *)items + *len * item_size, 0, (wanted - *len) * item_size);
    *len = wanted;
    return items;
}

#define VEC_ITEM_SIZE(v) sizeof(__typeof__(*(v)->items))
#define VEC_RESERVE(v, wanted) \
    ((v)->items = vec_with_room((v)->items, &(v)->capacity, (wanted), VEC_ITEM_SIZE(v)))
/* The item's expression must not use or change the vector's length. */
#define VEC_PUSH(v, ...) (VEC_RESERVE(v, (v)->len + 1), (v)->items[(v)->len++] = (__VA_ARGS__))
/* Lengthens to at least `wanted` items; the new ones are zeroed. */
#define VEC_EXTEND(v, wanted) \
    ((v)->items =             \
         vec_zero_extended((v)->items, &(v)->len, &(v)->capacity, (wanted), VEC_ITEM_SIZE(v)))
#define VEC_LAST(v) ((v)->items[(v)->len - 1])
#define VEC_FREE(v) (free((v)->items), (v)->items = NULL, (v)->len = (v)->capacity = 0)
#define VEC_SORT(v, compare) \
    ((v)->len > 1 ? qsort((v)->items, (v)->len, VEC_ITEM_SIZE(v), compare) : (void)0)
/* `item` points at each element in turn. The loop must not grow the vector. */
#define VEC_FOR(item, v)                                                                         \
    for (__typeof__(*(v)->items) *(item) = (v)->items; (item) && (item) < (v)->items + (v)->len; \
         (item)++)

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

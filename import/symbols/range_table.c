#include "import/symbols/range_table.h"

typedef VEC(struct address_range) range_heap;

void range_table_add(struct range_table *table, struct address_range range)
{
    if (range.start <= range.end)
        VEC_PUSH(&table->ranges, range);
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const struct address_range *)a)->start,
                   ((const struct address_range *)b)->start);
}

void range_table_sort(struct range_table *table)
{
    for (size_t i = 1; i < table->ranges.len; i++) {
        if (table->ranges.items[i].start < table->ranges.items[i - 1].start) {
            VEC_SORT(&table->ranges, compare_starts);
            return;
        }
    }
}

static bool wins(const struct address_range *a, const struct address_range *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->value > b->value;
}

static void heap_push(range_heap *heap, struct address_range range)
{
    size_t at = heap->len;
    VEC_PUSH(heap, range);
    for (; at && wins(&range, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = range;
}

static void heap_pop(range_heap *heap)
{
    struct address_range last = heap->items[--heap->len];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->len; at = child) {
        child += child + 1 < heap->len && wins(&heap->items[child + 1], &heap->items[child]);
        if (!wins(&heap->items[child], &last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
}

/* Sweeps upwards with the open ranges in a heap, and keeps each stretch of a winner. */
void range_table_finish(struct range_table *table)
{
    range_table_sort(table);
    const struct address_range *ranges = table->ranges.items;
    struct range_table flat = {0};
    range_heap open = {0};
    uint64_t at = 0;
    for (size_t next = 0, count = table->ranges.len; next < count || open.len;) {
        if (!open.len)
            at = ranges[next].start;
        while (next < count && ranges[next].start <= at)
            heap_push(&open, ranges[next++]);
        struct address_range piece = open.items[0];
        if (piece.end <= at) {
            heap_pop(&open);
            continue;
        }
        piece.start = at;
        at = piece.end = next < count ? MIN(piece.end, ranges[next].start) : piece.end;
        VEC_PUSH(&flat.ranges, piece);
    }
    VEC_FREE(&open);
    range_table_free(table);
    *table = flat;
}

static int compare_to_range(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct address_range *range = item;
    return address < range->start ? -1 : address >= range->end;
}

const struct address_range *range_table_find(const struct range_table *table, uint64_t address)
{
    if (!table->ranges.len)
        return NULL;
    return bsearch(&address, table->ranges.items, table->ranges.len, sizeof(struct address_range),
                   compare_to_range);
}

void range_table_free(struct range_table *table)
{
    VEC_FREE(&table->ranges);
}

#include "import/symbols/symbol_table.h"

#define PRIORITY_SIZED (1U << 31)

/* The order that perf shows aliases in: sized, strong, few leading underscores, long. */
static uint32_t priority_of(const struct symbol *symbol)
{
    uint32_t underscores = 0;
    while (underscores < MIN(symbol->name.len, 15) && symbol->name.ptr[underscores] == '_')
        underscores++;
    return (symbol->is_unsized ? 0 : PRIORITY_SIZED) | (uint32_t)symbol->binding << 24 |
           (15 - underscores) << 16 | (uint32_t)MIN(symbol->name.len, 0xffff);
}

void symbol_table_add(struct symbol_table *table, const struct symbol *symbol)
{
    struct address_range range = {symbol->start, symbol->end, (uint32_t)table->names.len,
                                  table->prefers_later ? PRIORITY_SIZED : priority_of(symbol)};
    VEC_PUSH(&table->names, symbol->name);
    range_table_add(&table->ranges, range);
}

void symbol_table_finish(struct symbol_table *table)
{
    range_table_sort(&table->ranges);
    struct address_range *ranges = table->ranges.ranges.items;
    uint64_t next_start = UINT64_MAX;
    for (size_t i = table->ranges.ranges.len; i-- > 0;) {
        if (!(ranges[i].priority & PRIORITY_SIZED))
            ranges[i].end = MIN(ranges[i].end, next_start);
        if (i > 0 && ranges[i - 1].start < ranges[i].start)
            next_start = ranges[i].start;
    }
    range_table_finish(&table->ranges);
}

struct str symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    const struct address_range *range = range_table_find(&table->ranges, address);
    return range ? table->names.items[range->value] : STR("");
}

void symbol_table_free(struct symbol_table *table)
{
    range_table_free(&table->ranges);
    VEC_FREE(&table->names);
}

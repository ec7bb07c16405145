#include "import/readers/kernel_figures.h"

enum meaning { DRAM_BYTES, FLOPS, ACHIEVED_OCCUPANCY, THEORETICAL_OCCUPANCY };

#define NAME(literal)                \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static const struct {
    struct str name;
    enum meaning meaning;
    double factor;
} known_counters[] = {
    {NAME("FetchSize"), DRAM_BYTES, 1024},
    {NAME("WriteSize"), DRAM_BYTES, 1024},
    {NAME("FETCH_SIZE"), DRAM_BYTES, 1024},
    {NAME("WRITE_SIZE"), DRAM_BYTES, 1024},
    {NAME("dram_read_bytes"), DRAM_BYTES, 1},
    {NAME("dram_write_bytes"), DRAM_BYTES, 1},
    {NAME("flop_count_hp"), FLOPS, 1},
    {NAME("flop_count_sp"), FLOPS, 1},
    {NAME("flop_count_dp"), FLOPS, 1},
    {NAME("achieved_occupancy"), ACHIEVED_OCCUPANCY, 100},
    {NAME("OccupancyPercent"), ACHIEVED_OCCUPANCY, 1},
    {NAME("EU Threads Occupancy"), ACHIEVED_OCCUPANCY, 1},
    {NAME("XVE Threads Occupancy"), ACHIEVED_OCCUPANCY, 1},
    {NAME("Peak EU Threads Occupancy"), THEORETICAL_OCCUPANCY, 1},
    {NAME("Peak XVE Threads Occupancy"), THEORETICAL_OCCUPANCY, 1},
};

static void add_derived(const struct kernel_figures *figures, struct builder *b, const char *name,
                        const char *unit, double value)
{
    builder_kernel_counter(b, &(struct kernel_counter){figures->kernel, figures->correlation,
                                                       str_from(name), str_from(unit), value});
}

void kernel_figures_end(struct kernel_figures *figures, struct builder *b)
{
    if (figures->has_dram_bytes)
        add_derived(figures, b, "dram_bytes", "byte", figures->dram_bytes);
    if (figures->has_flops)
        add_derived(figures, b, "flops", "flop", figures->flops);
    *figures = (struct kernel_figures){0};
}

static void derive(struct kernel_figures *figures, struct builder *b, enum meaning meaning,
                   double value)
{
    if (meaning == DRAM_BYTES) {
        figures->dram_bytes += value;
        figures->has_dram_bytes = true;
    } else if (meaning == FLOPS) {
        figures->flops += value;
        figures->has_flops = true;
    } else {
        add_derived(figures, b,
                    meaning == ACHIEVED_OCCUPANCY ? "achieved_occupancy" : "theoretical_occupancy",
                    "%", value);
    }
}

void kernel_figures_add(struct kernel_figures *figures, struct builder *b,
                        const struct kernel_counter *counter)
{
    if (figures->kernel.v != counter->frame.v ||
        figures->correlation.value != counter->correlation.value)
        kernel_figures_end(figures, b);
    figures->kernel = counter->frame;
    figures->correlation = counter->correlation;
    for (size_t i = 0; i < COUNT_OF(known_counters); i++)
        if (counter->name.len == known_counters[i].name.len &&
            str_is_nocase(counter->name, known_counters[i].name.ptr))
            derive(figures, b, known_counters[i].meaning,
                   counter->value * known_counters[i].factor);
    /* nvprof's fraction has the very name that analyzers read as a percentage. */
    if (!str_is(counter->name, "achieved_occupancy"))
        builder_kernel_counter(b, counter);
}

void kernel_figures_of_row(struct builder *b, struct delimited *table, size_t first,
                           struct frame_id kernel, struct maybe correlation)
{
    struct kernel_figures figures = {0};
    for (size_t c = first; c < delimited_width(table); c++) {
        struct kernel_counter counter = {kernel, correlation, delimited_heading(table, c),
                                         delimited_unit(table, c), 0};
        if (delimited_real(table, delimited_text(table, c), &counter.value))
            kernel_figures_add(&figures, b, &counter);
    }
    kernel_figures_end(&figures, b);
}

/* The charts of a run, by name: those of the report, and of the `chart` command. */
#pragma once

#include "report/chart/chart.h"
#include "report/run/results.h"

struct named_chart {
    const char *name, *summary;
    const char *analyzer; /* the one that it draws */
    /* At most `rows` of a ranking. The chart is empty if the run has no data for it. */
    struct chart *(*make)(struct results *results, size_t rows);
};

extern const struct named_chart named_charts[];
extern const size_t named_chart_count;

/* NULL, with a suggestion in `err`, if there is none. */
const struct named_chart *named_chart_find(const char *name, struct error *err);

/* Totals and functions across a history of runs, with their lasting shifts. */
#pragma once

#include "analyze/diff/budget.h"
#include "analyze/diff/change_points.h"
#include "analyze/diff/run_set.h"

struct trend_series {
    struct str name;
    uint32_t function;  /* 0 for the whole run */
    const char *metric; /* NULL for a figure of the timeline */
    enum unit unit;
    double share; /* of the total, at its highest */
    size_t count;
    const struct run_record **runs; /* those that recorded it, oldest first */
    double *values, *levels;
    index_list shifts;     /* where each new level begins */
    index_list own_shifts; /* without those of nearly every function, which the total tells */
};

typedef VEC(struct trend_series) series_list;

struct trend {
    struct run_set *runs; /* they are its history */
    series_list series;   /* the whole run's first; then by share */
    VEC(const char *) notes;
    struct arena arena;
};

struct trend_options {
    const char *metric;    /* NULL for the host's and the device's */
    struct pattern *names; /* only the series that match, however small; may be NULL */
    const struct budget *budget;
};

/* `runs` are oldest first. The query is left on any of them. NULL on failure. */
struct trend *trend_new(struct query *q, const int64_t *runs, size_t count,
                        const struct trend_options *options, struct error *err);
/* Accepts NULL. */
void trend_free(struct trend *trend);

/* Whether the series has shifts of its own to list. */
static inline bool trend_series_shifted(const struct trend_series *series)
{
    return series->own_shifts.len > 0;
}

/* The stages of a comparison, in the order in which they run. */
#pragma once

#include "analyze/diff/comparison.h"

/* A printable sentence, kept by the comparison. */
const char *comparison_say(struct comparison *c, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline uint32_t comparison_function_count(const struct comparison *c)
{
    return (uint32_t)c->runs->catalog.entries.len;
}

static inline const struct catalog_entry *comparison_entry(const struct comparison *c,
                                                           uint32_t function)
{
    return &c->runs->catalog.entries.items[function];
}

static inline const char *comparison_name(struct comparison *c, uint32_t function)
{
    return catalog_short_name(&c->runs->catalog, function, &c->arena);
}

/* comparability.c: pairs the metrics, and lists the problems and the differences. */
bool comparability_check(struct comparison *c, struct error *err);
/* collapse.c, once all is judged: whether the new side looks like a job that died. If the runs are
 * not comparable, for this or any cause, no row keeps a verdict. */
void collapse_check(struct comparison *c);

/* Of the usual cost: a run with less has probably died. */
#define COLLAPSED_SHARE 0.2

/* work.c: lays out the runs with their usable history, and scales them to equal work. */
void work_lay_out(struct comparison *c);
/* costs.c: fills in a metric's series, rows and paths. */
void costs_gather(struct comparison *c, struct metric_comparison *m);

/* judge.c */
void judge_functions(struct comparison *c, struct metric_comparison *m);
/* Sets the interval and the verdict of a function's row. `tail` is its chance of a false alarm. */
void judge_function(const struct comparison *c, const struct metric_comparison *m,
                    struct change *row, double tail);
/* The same for a row of the whole run. `excused` of its change does not count. */
void judge_total(const struct comparison *c, struct change *row, const double grain[2],
                 double allowance, double excused);
/* When the total has changed and the rows do not tell why, judges them more leniently. */
void judge_remainder(struct comparison *c, struct metric_comparison *m, const struct change *total);
void change_excuse(struct change *row, enum excuse excuse, const char *why);

/* The chance of a false alarm that a metric's functions share, by their size. */
#define FUNCTIONS_TAIL 0.003

/* moved.c: excuses renames and inlining. */
void moved_find(struct comparison *c, struct metric_comparison *m);
/* callees.c: finds changes that are spread too thinly over a function's callees to show in any. */
void callees_judge(struct comparison *c, struct metric_comparison *m);
/* whole_run.c */
void whole_run_add_total(struct comparison *c, struct metric_comparison *m);
void whole_run_add_figures(struct comparison *c);
/* explain.c: the reasons of the rows, and what they add up to. */
void explain_rows(struct comparison *c, struct metric_comparison *m);
void explain_waiting(struct comparison *c);
/* summary.c: the verdict, its headline and its method. */
void summary_write(struct comparison *c);

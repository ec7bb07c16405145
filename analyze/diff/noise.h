/* How far one metric's costs vary between runs of the same code. A function's cost is taken to be
 * the product of its true cost, the speed of the whole run, and a noise of its own; a sampled one
 * also has a counting error. */
#pragma once

#include <stdbool.h>

#include "analyze/diff/run_set.h"
#include "analyze/diff/statistics.h"

/* A quantity in each run: those of the base, then the new ones, then those of the history. */
struct layout {
    size_t n_base, n_new, n_history;
};

static inline size_t layout_width(struct layout layout)
{
    return layout.n_base + layout.n_new + layout.n_history;
}

/* What is assumed of a kind of metric until runs tell better, as standard deviations. */
struct allowance {
    double drift, function;
};

/* `drift` is the user's, or NAN. A NULL profile stands for elapsed time. */
struct allowance allowance_for(const struct profile *profile, enum place place, double drift);

/* From so many calls on, the scatter of other functions says less about a function. */
#define MANY_CALLS 50

struct noise {
    struct layout layout;
    double grain[2]; /* of the base and of the new side */
    struct spread drift, function;
    double
        unwidened;   /* the allowance's variance, if `function` is how the functions differ; or 0 */
    double *speeds;  /* by run, relative to the others of its side or of the history */
    size_t n_judged; /* the functions that this was learned from */
    double shift;    /* the logarithm of the typical function's new cost over its base */
    double shift_variance;
    bool shift_is_drift; /* it is no more than runs differ by anyway, so it may be taken out */
};

/* `series` are the functions that are large enough to judge. `layout` and `grain` must be set. */
void noise_learn(struct noise *noise, const double *const *series, size_t count,
                 struct allowance allowance);
void noise_free(struct noise *noise);

/* The noise of a function that each side calls so often. It borrows from `noise`. */
struct noise noise_at_calls(const struct noise *noise, double calls);

/* The logarithm of new over base; finite even if one is 0. */
double log_ratio(double base, double new);

/* How far that strays, in one direction, with probability `tail` when nothing has changed. */
struct margins {
    double absolute;
    double relative; /* once the shift is taken out; INFINITY if it may not be */
};

/* `values` is the function's series; without it, it is taken to be as noisy as most. */
struct margins noise_margins(const struct noise *noise, const double *values, double base,
                             double new, double tail);
/* The same for a quantity of the whole run, which has no others to be compared with. */
double noise_margin_alone(struct layout layout, const double *values, const double grain[2],
                          double allowance, double tail);

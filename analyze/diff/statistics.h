/* The statistics behind diff and trend. Variances are of relative cost: 0.0009 is 3%. */
#pragma once

#include <stddef.h>

/* A variance, and the degrees of freedom behind it: 0 if nothing is known, INFINITY if assumed. */
struct spread {
    double variance, df;
};

/* What Student's t exceeds with probability `tail`, to within 2% from 4 degrees of freedom. */
double student_quantile(double tail, double df);

/* What was observed, raised toward the allowance while it rests on few runs: a handful of runs may
 * agree by luck. With nothing observed, the allowance. */
struct spread spread_temper(struct spread observed, double allowance);

/* Of positive values in order of time, from the steps between neighbours, so that lasting shifts
 * do not count as noise. Steps from or to 0 are left out. */
struct spread spread_of_history(const double *values, size_t count);

struct weighted_value {
    double value, weight;
};

/* Reorders them. 0 for none. */
double weighted_median(struct weighted_value *values, size_t count);
/* Both give 0 for no values, and leave them as they are. */
double mean_of(const double *values, size_t count);
double median_of(const double *values, size_t count);

static inline double squared(double x)
{
    return x * x;
}

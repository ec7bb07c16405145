/* Finds where a series moves to another level and stays there. */
#pragma once

#include "analyze/diff/statistics.h"
#include "base/vec.h"

struct change_point_options {
    double threshold; /* a smaller shift, as a fraction, is none */
    double allowance; /* the noise to expect while the series is short */
    double grain;     /* what one sample weighs, or 0 */
    double tail;      /* the chance of finding any in a flat series */
};

typedef VEC(size_t) index_list;

/* The index of the first value of each new level, in order. A level lasts at least two values, so
 * a single outlier is none. */
index_list change_points_find(const double *values, size_t count,
                              struct change_point_options options);
/* Gives each value the median of its level. */
void change_points_levels(const double *values, size_t count, const index_list *points,
                          double *levels);

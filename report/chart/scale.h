/* A numeric axis: its range, its round ticks and their labels. */
#pragma once

#include "report/chart/chart.h"

struct scale {
    double min, max; /* min < max */
    bool logarithmic;
    double from, to; /* where they lie in the drawing */
};

/* A value outside the range is put at its nearer end. */
double scale_place(const struct scale *scale, double value);

enum { MOST_TICKS = 16 };

struct ticks {
    double values[MOST_TICKS];
    size_t count;
};

/* Round values, with at most `steps` steps across the range: multiples of 1, 2 or 5 times a power
 * of ten, or such powers alone. With `widen`, the range first grows to end on ticks. */
struct ticks scale_ticks(struct scale *scale, const struct chart_axis *axis, size_t steps,
                         bool widen);

/* As short as it can be: "1.5 ms", "20k", "+5%". */
struct quantity_text axis_tick_text(const struct chart_axis *axis, double value);
/* A data point's value, as a table would show it. */
struct quantity_text axis_value_text(const struct chart_axis *axis, double value);

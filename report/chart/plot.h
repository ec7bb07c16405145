/* The state that the parts of a chart's layout share. */
#pragma once

#include "report/chart/drawing.h"
#include "report/chart/scale.h"

#define LABEL_FONT ((struct font){12})
#define SMALL_FONT ((struct font){11})
#define LABEL_GAP 6.0

struct plot {
    const struct chart *chart;
    struct drawing *drawing;
    struct box area; /* inside the axes */
    struct scale x, y;
    double row_height; /* what the marks of a row have, on a named y axis */
};

/* series.c */

/* Sets the scales' ranges, so that they hold all that the series and rules draw. */
void plot_find_ranges(struct plot *plot);
/* How many series lie side by side in a row; at least 1. */
size_t chart_lanes(const struct chart *chart);
bool chart_has_style(const struct chart *chart, enum series_style style);
/* The largest value of any cell. */
double series_hottest(const struct chart_series *series);
struct pen series_cell_pen(const struct chart_series *series, double share);
void plot_add_series(struct plot *plot);

/* annotations.c */

/* The width that the labels at the ends of rows need, right of the area. */
double plot_row_labels_width(const struct plot *plot);
/* The labels of rows and dots, and the rules. */
void plot_add_annotations(struct plot *plot);

/* legend.c */

/* Returns the y below it. */
double plot_add_legend(struct plot *plot, double left, double top, double width);

/* Turns a chart into a drawing, in which no label overlaps another or crosses the edge. */
#pragma once

#include "report/chart/chart.h"
#include "report/chart/drawing.h"

#define CHART_MIN_WIDTH 240.0

struct chart_size {
    double width;
    double height;   /* 0 lets the chart choose; a chart of rows always does */
    bool standalone; /* with its title, and a margin */
};

/* The chart must outlive the drawing. */
struct drawing chart_lay_out(const struct chart *chart, struct chart_size size);

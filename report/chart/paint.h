/* The one painter: a drawing onto any cairo surface. */
#pragma once

#include "report/chart/drawing.h"

void paint_set_color(cairo_t *cr, struct pen pen);
/* Adds the outline of a box, a dot or a line to the current path. */
void paint_trace(cairo_t *cr, const struct mark *mark);
/* With its top left corner at the origin. */
void paint_drawing(cairo_t *cr, const struct drawing *drawing);

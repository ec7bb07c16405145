/* A flame graph as one self-contained SVG file, with zoom, search and tooltips. It reads well with
 * scripts off too. */
#pragma once

#include <stdio.h>

#include "report/flame/flame.h"

#define FLAME_DEFAULT_WIDTH 1200
#define FLAME_MIN_WIDTH 400

/* Zeroed fields take their defaults. Lengths are pixels. */
struct flame_svg_style {
    int width; /* by default the graph follows the browser's window */
    int row_height, font_size;
};

/* The part of the graph's width that a pixel is. */
double flame_svg_pixel_share(struct flame_svg_style style);
void flame_write_svg(const struct flame *flame, struct flame_svg_style style, FILE *out);

/* A drawing as a file of its own. The same drawing gives the same bytes. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "report/chart/drawing.h"

/* On paper a label of 12 pixels is set in 7.8 points. */
#define POINTS_PER_PIXEL 0.65

enum picture_format { PICTURE_SVG, PICTURE_PDF, PICTURE_PNG };

/* "svg", "pdf" or "png", in any case. */
bool picture_format_from_name(struct str name, enum picture_format *format);
bool picture_write(const struct drawing *drawing, enum picture_format format, const char *title,
                   FILE *out, struct error *err);

/* A PDF surface that records no date. Its size is in points. */
cairo_surface_t *picture_pdf_surface(FILE *out, double width, double height, const char *title);
/* Completes the file, and destroys the context and its surface. */
bool picture_finish(cairo_t *cr, cairo_surface_t *surface, struct error *err);

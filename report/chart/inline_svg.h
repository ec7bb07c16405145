/* A chart as an <svg> element inside an HTML page. Its text is real text, its marks have tooltips,
 * and it has no id, no style attribute and no script. It scales with its container. */
#pragma once

#include "base/buffer.h"
#include "report/chart/chart.h"
#include "report/chart/drawing.h"

/* Laid out for `width` CSS pixels; the chart picks its height. */
void chart_add_inline_svg(struct buffer *out, const struct chart *chart, double width);
/* The same for any drawing, such as a still flame graph. */
void drawing_add_inline_svg(struct buffer *out, const struct drawing *drawing, const char *title);
/* The CSS that such charts need, once a page. Its colors follow the page's `color-scheme`
 * preference, unless the root element has data-theme="light" or "dark". */
void chart_add_inline_style(struct buffer *out);

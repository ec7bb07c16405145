/* A flame graph as a still drawing: for PDF, PNG, and a page whose scripts are off. */
#pragma once

#include "report/chart/drawing.h"
#include "report/flame/flame.h"

/* With `titled`, it has the graph's title and a margin. If the stacks are too deep for
 * `max_height` (0 is no limit), it leaves out frames and says so. The graph must outlive it. */
struct drawing flame_lay_out(const struct flame *flame, double width, double max_height,
                             bool titled);

/* The data behind a page's hotspots and flame graph: `Profile` in assets/scripts/profile.js. */
#pragma once

#include "analyze/query.h"
#include "base/buffer.h"

/* Of each metric that has weight, the selected one first; it is selected again afterwards. Adds
 * nothing if there is none. */
bool html_put_profile(struct buffer *out, struct query *q, struct error *err);

/* What perf's names for events and modules mean, in its text and in perf.data alike. */
#pragma once

#include "store/builder.h"

#define PERF_LOST_DETAIL "events were lost by perf, whose buffers were full"

/* The metric of an event. Unless `weighted`, samples have no period and weigh 1. `period` is the
 * nominal one, or 0. */
struct metric_id perf_metric(struct builder *b, struct str event, bool weighted, int64_t period);

/* Whether code in the module, at this recorded address, is the kernel's, a JIT's or plain. */
enum frame_kind perf_frame_kind(struct str module, uint64_t address);

/* Java agents write a method and those inlined into it as "outer->inner" in a JIT map. Removes
 * the outermost from `rest`; any other name is taken whole. */
struct str perf_next_jit_function(struct str *rest);

/* Tells a compression bomb from a trace. Even perf's text of deep, nearly equal stacks stays below
 * these ratios, while one record repeated without end passes them. */
#pragma once

#include "base/error.h"

enum { MAX_DEFLATE_RATIO = 200, MAX_ZSTD_RATIO = 1000 };
/* So little is read quickly, whatever it holds. */
#define EXPANSION_FREE_BYTES (INT64_C(32) << 20)

struct expansion {
    int64_t packed_bytes, plain_bytes;
};

static inline bool expansion_check(struct expansion so_far, int max_ratio, struct error *err)
{
    return so_far.plain_bytes <= EXPANSION_FREE_BYTES ||
           so_far.plain_bytes / max_ratio <= so_far.packed_bytes ||
           error_set(err, "it expands more than %d times, as no trace does", max_ratio);
}

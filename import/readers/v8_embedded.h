/* V8 CPU profiles inside a trace: one whole CpuProfile event, or a Profile and its ProfileChunks.
 */
#pragma once

#include "base/id_map.h"
#include "base/vec.h"
#include "import/formats/chrome/event.h"
#include "store/builder.h"

/* A zeroed one is empty. */
struct chrome_profiles {
    struct id_map by_id;
    VEC(struct embedded_profile) all;
};

void chrome_profiles_add(struct chrome_profiles *profiles, struct builder *b,
                         const struct chrome_event *event);
/* Adds the samples, and releases everything. */
void chrome_profiles_finish(struct chrome_profiles *profiles);

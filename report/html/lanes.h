/* The events of a timeline, held in bounded memory however many there are: when they outgrow a
 * budget, neighbors that are close in time merge into blocks. Events near a highlight have a budget
 * of their own, so they stay whole when the rest does not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

/* Times count from the start of the run. */
struct lane_event {
    int64_t start, end;
    uint32_t frame;
    uint32_t launch_track; /* 0 unless it is launched GPU work */
    int64_t launch_time;
};

struct lane_block {
    struct lane_event longest; /* of its events; but the times are those of the whole block */
    int64_t longest_ns, covered_ns;
    uint32_t count;
    bool highlighted;
};

struct lane {
    VEC(struct lane_block) blocks;
};

struct lane_group {
    VEC(struct lane) lanes;
};

struct stretch {
    int64_t start, end;
};

struct detail_level {
    size_t budget, blocks;
    int64_t resolution_ns; /* no merged block is longer; 0 while nothing is merged */
};

/* Set the span, the budgets and the highlights; the rest starts zeroed. */
struct lanes {
    int64_t span;
    struct detail_level plain, highlighted;
    VEC(struct stretch) highlights;
    VEC(struct lane_group) groups;
    size_t events;
};

/* A lane's events must come by their start. Groups and lanes come into being when they are used. */
void lanes_add(struct lanes *lanes, size_t group, size_t lane, struct lane_event event);
/* The first lane of a group that is free at `time`, or else the last of `limit`. */
size_t lanes_find_free(const struct lanes *lanes, size_t group, int64_t time, size_t limit);
/* Merges until about half as many blocks are left. False if no more can be merged. */
bool lanes_halve(struct lanes *lanes);
void lanes_free(struct lanes *lanes);

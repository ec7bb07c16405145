#include "report/html/lanes.h"

enum { FIRST_RESOLUTION_NS = 64 };

static struct detail_level *level_of(struct lanes *lanes, bool highlighted)
{
    return highlighted ? &lanes->highlighted : &lanes->plain;
}

static bool try_merge(struct lane_block *into, const struct lane_block *next, int64_t resolution_ns)
{
    int64_t start = into->longest.start, end = MAX(into->longest.end, next->longest.end);
    if (into->highlighted != next->highlighted || end - start >= resolution_ns)
        return false;
    if (next->longest_ns > into->longest_ns) {
        into->longest = next->longest;
        into->longest_ns = next->longest_ns;
    }
    into->longest.start = start;
    into->longest.end = end;
    into->covered_ns += MIN(next->covered_ns, end - start - into->covered_ns);
    into->count += next->count;
    return true;
}

static void merge_lane(struct lanes *lanes, struct lane *lane)
{
    size_t kept = 0;
    VEC_FOR (block, &lane->blocks) {
        struct detail_level *level = level_of(lanes, block->highlighted);
        if (kept && try_merge(&lane->blocks.items[kept - 1], block, level->resolution_ns))
            level->blocks--;
        else
            lane->blocks.items[kept++] = *block;
    }
    lane->blocks.len = kept;
}

static bool can_coarsen(const struct lanes *lanes, const struct detail_level *level)
{
    return level->resolution_ns <= lanes->span && level->resolution_ns < INT64_MAX / 2;
}

static void coarsen(struct lanes *lanes, struct detail_level *level)
{
    while (level->blocks > level->budget && can_coarsen(lanes, level)) {
        level->resolution_ns = MAX(level->resolution_ns / 2 * 3, FIRST_RESOLUTION_NS);
        VEC_FOR (group, &lanes->groups)
            VEC_FOR (lane, &group->lanes)
                merge_lane(lanes, lane);
    }
}

void lanes_add(struct lanes *lanes, size_t group, size_t lane, struct lane_event event)
{
    int64_t length = event.end - event.start;
    struct lane_block block = {event, length, length, 1};
    VEC_FOR (stretch, &lanes->highlights)
        block.highlighted |= event.start <= stretch->end && event.end >= stretch->start;
    VEC_EXTEND(&lanes->groups, group + 1);
    VEC_EXTEND(&lanes->groups.items[group].lanes, lane + 1);
    struct lane *target = &lanes->groups.items[group].lanes.items[lane];
    struct detail_level *level = level_of(lanes, block.highlighted);
    lanes->events++;
    if (target->blocks.len && try_merge(&VEC_LAST(&target->blocks), &block, level->resolution_ns))
        return;
    VEC_PUSH(&target->blocks, block);
    level->blocks++;
    coarsen(lanes, level);
}

size_t lanes_find_free(const struct lanes *lanes, size_t group, int64_t time, size_t limit)
{
    size_t index = 0;
    if (group < lanes->groups.len)
        VEC_FOR (lane, &lanes->groups.items[group].lanes) {
            if (index + 1 == limit || VEC_LAST(&lane->blocks).longest.end <= time)
                break;
            index++;
        }
    return index;
}

bool lanes_halve(struct lanes *lanes)
{
    size_t before = lanes->plain.blocks + lanes->highlighted.blocks;
    struct detail_level *levels[] = {&lanes->plain, &lanes->highlighted};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        levels[i]->budget = MIN(levels[i]->budget / 2, before / 3);
        coarsen(lanes, levels[i]);
    }
    return lanes->plain.blocks + lanes->highlighted.blocks < before;
}

void lanes_free(struct lanes *lanes)
{
    VEC_FOR (group, &lanes->groups) {
        VEC_FOR (lane, &group->lanes)
            VEC_FREE(&lane->blocks);
        VEC_FREE(&group->lanes);
    }
    VEC_FREE(&lanes->groups);
    VEC_FREE(&lanes->highlights);
}

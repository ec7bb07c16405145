#include "import/readers/call_graph/order.h"

struct grouping order_group(struct arena *arena, const uint32_t *keys, size_t count, size_t n_keys)
{
    struct grouping groups = {arena_new(arena, n_keys + 1, sizeof(uint32_t)),
                              arena_new(arena, count + 1, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++)
        groups.first[keys[i]]++;
    for (size_t key = 0; key < n_keys; key++)
        groups.first[key + 1] += groups.first[key];
    for (size_t i = count; i-- > 0;)
        groups.members[--groups.first[keys[i]]] = (uint32_t)i;
    return groups;
}

/* A depth-first search. It fills `order` from the back, as it leaves each vertex. */
struct search {
    struct grouping leaving;
    const uint32_t *to;
    uint32_t *n_followed, *path, *order, *start;
    bool *seen;
    size_t n_unplaced;
};

static struct search search_new(struct arena *arena, const struct arcs *arcs)
{
    size_t n = arcs->n_vertices;
    return (struct search){order_group(arena, arcs->from, arcs->count, n),
                           arcs->to,
                           arena_new(arena, n, sizeof(uint32_t)),
                           arena_new(arena, n, sizeof(uint32_t)),
                           arena_new(arena, n, sizeof(uint32_t)),
                           arena_new(arena, n, sizeof(uint32_t)),
                           arena_new(arena, n, sizeof(bool)),
                           n};
}

static void search_from(struct search *s, uint32_t start)
{
    if (s->seen[start])
        return;
    s->seen[start] = true;
    s->path[0] = start;
    for (size_t depth = 1; depth;) {
        uint32_t at = s->path[depth - 1], arc = s->leaving.first[at] + s->n_followed[at]++;
        if (arc == s->leaving.first[at + 1]) {
            s->order[--s->n_unplaced] = at;
            s->start[at] = start;
            depth--;
            continue;
        }
        uint32_t next = s->to[s->leaving.members[arc]];
        if (!s->seen[next]) {
            s->seen[next] = true;
            s->path[depth++] = next;
        }
    }
}

uint32_t *order_callers_first(struct arena *arena, const struct arcs *arcs)
{
    struct search search = search_new(arena, arcs);
    bool *is_entered = arena_new(arena, arcs->n_vertices, sizeof(bool));
    for (size_t i = 0; i < arcs->count; i++)
        is_entered[arcs->to[i]] |= arcs->from[i] != arcs->to[i];
    for (size_t i = 0; i < arcs->count; i++)
        if (!is_entered[arcs->from[i]])
            search_from(&search, arcs->from[i]);
    for (size_t i = 0; i < arcs->count; i++)
        search_from(&search, arcs->from[i]);
    for (uint32_t vertex = 0; vertex < arcs->n_vertices; vertex++)
        search_from(&search, vertex);
    return search.order;
}

/* Kosaraju's algorithm. */
uint32_t *order_find_cycles(struct arena *arena, const struct arcs *arcs)
{
    const uint32_t *order = order_callers_first(arena, arcs);
    struct search backwards =
        search_new(arena, &(struct arcs){arcs->to, arcs->from, arcs->count, arcs->n_vertices});
    for (size_t i = 0; i < arcs->n_vertices; i++)
        search_from(&backwards, order[i]);
    return backwards.start;
}

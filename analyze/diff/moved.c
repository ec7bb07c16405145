/* Cost that only changed its name. Code that one side lacks is set against its anchor, the nearest
 * caller that both sides have: a rename or a replacement leaves the anchor's sum as it was, and so
 * does inlining, which shifts cost between the anchor and its callees. */
#include <math.h>

#include "analyze/diff/stages.h"

/* The one-sided code under an anchor. */
struct anchor {
    double vanished, appeared;
    uint32_t largest_vanished, largest_appeared;
    bool growth_moved, fall_moved;
};

struct mover {
    struct comparison *c;
    struct metric_comparison *m;
    uint32_t *anchor_of_path;
    uint32_t *main_path;    /* by function: where most of its cost is */
    struct anchor *anchors; /* by function; 0 is the root */
    uint8_t *sides;         /* by function: where it is on any stack */
};

enum { IN_BASE = 1, IN_NEW = 2, IN_BOTH = 3 };

static bool is_one_sided(const struct mover *v, const struct change *row)
{
    return v->sides[row->function] == IN_BASE || v->sides[row->function] == IN_NEW;
}

static double path_size(const struct mover *v, uint32_t path)
{
    return v->m->paths[path].base + v->m->paths[path].new;
}

static void find_anchors(struct mover *v)
{
    const struct stack_tree *tree = &v->c->runs->paths;
    uint32_t size = stack_tree_size(tree);
    uint8_t *path_sides = NEW_ARRAY(uint8_t, size);
    for (uint32_t path = size; path-- > 1;) {
        const struct stack_node *node = &tree->nodes.items[path];
        path_sides[path] |=
            (v->m->paths[path].base > 0) * IN_BASE | (v->m->paths[path].new > 0) * IN_NEW;
        path_sides[node->parent] |= path_sides[path];
        v->sides[node->frame] |= path_sides[path];
        if (path_size(v, path) > path_size(v, v->main_path[node->frame]))
            v->main_path[node->frame] = path;
    }
    for (uint32_t path = 1; path < size; path++) {
        uint32_t parent = tree->nodes.items[path].parent;
        uint32_t caller = parent ? tree->nodes.items[parent].frame : 0;
        v->anchor_of_path[path] = v->sides[caller] == IN_BOTH ? caller : v->anchor_of_path[parent];
    }
    free(path_sides);
}

/* What the verdict would be on a function with these costs. */
static enum verdict net_verdict(const struct mover *v, double base, double new)
{
    struct change net = {.base = base, .new = new};
    net.share = fmax(base, new) / fmax(v->m->total.base, v->m->total.new);
    judge_function(v->c, v->m, &net, FUNCTIONS_TAIL * net.share);
    return net.verdict;
}

static bool is_open(const struct mover *v, const struct change *row)
{
    return !row->excuse && row->share >= v->c->budget->min_share && row->share > 0;
}

static uint32_t main_anchor(const struct mover *v, const struct change *row)
{
    return v->anchor_of_path[v->main_path[row->function]];
}

static void find_renames(struct mover *v)
{
    enum { MOST_CANDIDATES = 500 };
    VEC(struct change *) open = {0};
    for (uint32_t f = 1; f < comparison_function_count(v->c) && open.len < MOST_CANDIDATES; f++)
        if (is_one_sided(v, &v->m->rows[f]) && is_open(v, &v->m->rows[f]))
            VEC_PUSH(&open, &v->m->rows[f]);
    VEC_FOR (appeared, &open) {
        struct change *new = *appeared, *old = NULL;
        VEC_FOR (other, &open)
            if (new->new > 0 && (*other)->base > 0 && !(*other)->excuse &&
                main_anchor(v, *other) == main_anchor(v, new) &&
                (!old || fabs((*other)->base - new->new) < fabs(old->base - new->new)))
                old = *other;
        const double furthest = 0.4;
        if (!old || fabs(log_ratio(old->base, new->new)) > furthest ||
            net_verdict(v, old->base, new->new) < VERDICT_INCONCLUSIVE)
            continue;
        change_excuse(new, EXCUSE_MOVED,
                      comparison_say(v->c, "moved: takes the place of %s, at %s",
                                     comparison_name(v->c, old->function),
                                     change_text(old->base, new->new).text));
        change_excuse(old, EXCUSE_MOVED,
                      comparison_say(v->c, "moved: renamed to or replaced by %s",
                                     comparison_name(v->c, new->function)));
    }
    VEC_FREE(&open);
}

static struct change *one_sided_row(const struct mover *v, uint32_t path)
{
    struct change *row = &v->m->rows[v->c->runs->paths.nodes.items[path].frame];
    return is_one_sided(v, row) && !row->excuse && path_size(v, path) > 0 ? row : NULL;
}

static void weigh_anchors(struct mover *v)
{
    const struct change *rows = v->m->rows;
    for (uint32_t path = 1; path < stack_tree_size(&v->c->runs->paths); path++) {
        const struct change *row = one_sided_row(v, path);
        struct anchor *anchor = &v->anchors[v->anchor_of_path[path]];
        if (!row)
            continue;
        anchor->vanished += v->m->paths[path].base;
        anchor->appeared += v->m->paths[path].new;
        uint32_t *largest = row->base > 0 ? &anchor->largest_vanished : &anchor->largest_appeared;
        if (row->share > rows[*largest].share)
            *largest = row->function;
    }
    for (uint32_t f = 0; f < comparison_function_count(v->c); f++) {
        struct anchor *anchor = &v->anchors[f];
        if (anchor->vanished + anchor->appeared <= 0)
            continue;
        double own = change_amount(&rows[f]);
        double growth = anchor->appeared + fmax(own, 0), fall = anchor->vanished + fmax(-own, 0);
        enum verdict net =
            net_verdict(v, rows[f].base + anchor->vanished, rows[f].new + anchor->appeared);
        anchor->growth_moved = net != VERDICT_REGRESSED && fall >= growth / 2;
        anchor->fall_moved = net != VERDICT_IMPROVED && growth >= fall / 2;
    }
}

static const char *callee_reason(const struct mover *v, const struct change *row)
{
    uint32_t caller = main_anchor(v, row);
    const struct anchor *anchor = &v->anchors[caller];
    bool is_new = row->new > 0;
    uint32_t other = is_new ? anchor->largest_vanished : anchor->largest_appeared;
    double by_caller = change_amount(&v->m->rows[caller]) * (is_new ? -1 : 1);
    if (!other || by_caller > (is_new ? anchor->vanished : anchor->appeared))
        return comparison_say(v->c, is_new ? "moved: split out of %s" : "moved: inlined into %s",
                              caller ? comparison_name(v->c, caller) : "its callers");
    return comparison_say(v->c, is_new ? "moved: takes the place of %s" : "moved: replaced by %s",
                          comparison_name(v->c, other));
}

static void excuse_offset_code(struct mover *v)
{
    const double most = 0.7;
    uint32_t count = comparison_function_count(v->c);
    double *offset = NEW_ARRAY(double, count);
    for (uint32_t path = 1; path < stack_tree_size(&v->c->runs->paths); path++) {
        const struct change *row = one_sided_row(v, path);
        const struct anchor *anchor = &v->anchors[v->anchor_of_path[path]];
        if (row && (row->new > 0 ? anchor->growth_moved : anchor->fall_moved))
            offset[row->function] += path_size(v, path);
    }
    for (uint32_t f = 1; f < count; f++) {
        struct change *row = &v->m->rows[f];
        const struct anchor *own = &v->anchors[f];
        bool grew = change_amount(row) > 0;
        if (!is_open(v, row) || row->verdict == VERDICT_UNCHANGED)
            continue;
        if (grew ? own->growth_moved && own->largest_vanished
                 : own->fall_moved && own->largest_appeared)
            change_excuse(
                row, EXCUSE_MOVED,
                comparison_say(
                    v->c, grew ? "moved: %s was inlined here" : "moved: %s was split out",
                    comparison_name(v->c, grew ? own->largest_vanished : own->largest_appeared)));
        else if (offset[f] >= most * (row->base + row->new))
            change_excuse(row, EXCUSE_MOVED, callee_reason(v, row));
    }
    free(offset);
}

/* Inlining at only some calls: the callee remains, and its caller makes up for it. */
static void find_partial_inlining(struct mover *v)
{
    for (uint32_t f = 1; f < comparison_function_count(v->c); f++) {
        struct change *callee = &v->m->rows[f], *caller = &v->m->rows[main_anchor(v, callee)];
        if (!change_is_shown(callee) || !caller->function || !change_is_shown(caller) ||
            caller->verdict == callee->verdict || is_one_sided(v, callee) ||
            (callee->base_calls > 0 && callee->base_calls == callee->new_calls) ||
            net_verdict(v, callee->base + caller->base, callee->new + caller->new) <
                VERDICT_INCONCLUSIVE)
            continue;
        change_excuse(callee, EXCUSE_MOVED,
                      comparison_say(v->c, "moved: its caller %s makes up for it",
                                     comparison_name(v->c, caller->function)));
        change_excuse(
            caller, EXCUSE_MOVED,
            comparison_say(v->c, "moved: its callee %s makes up for it", comparison_name(v->c, f)));
    }
}

void moved_find(struct comparison *c, struct metric_comparison *m)
{
    uint32_t count = comparison_function_count(c);
    struct mover v = {c,
                      m,
                      NEW_ARRAY(uint32_t, stack_tree_size(&c->runs->paths)),
                      NEW_ARRAY(uint32_t, count),
                      NEW_ARRAY(struct anchor, count),
                      NEW_ARRAY(uint8_t, count)};
    find_anchors(&v);
    find_renames(&v);
    weigh_anchors(&v);
    excuse_offset_code(&v);
    find_partial_inlining(&v);
    free(v.anchor_of_path);
    free(v.main_path);
    free(v.anchors);
    free(v.sides);
}

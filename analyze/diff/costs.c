/* One metric's costs as series over the runs, made comparable: at one sampling rate, and for equal
 * work or as shares. */
#include <math.h>

#include "analyze/diff/stages.h"

static const struct profile *profile_of(const struct comparison *c,
                                        const struct metric_comparison *m, size_t run)
{
    return &c->series_runs.items[run]->profiles[m->place];
}

static double rate_factor(const struct comparison *c, const struct metric_comparison *m, size_t run)
{
    const struct profile *profile = profile_of(c, m, run);
    if (c->by_shares)
        return profile->total != 0 ? 100 / profile->total : 0;
    return profile->period > 0 && m->profile->period > 0 ? profile->period / m->profile->period : 1;
}

/* Adds a run's part to the mean of its side. */
static void add_to_side(const struct comparison *c, size_t run, double value, double *base,
                        double *new)
{
    if (run < c->layout.n_base)
        *base += value / (double)c->layout.n_base;
    else if (run < c->layout.n_base + c->layout.n_new)
        *new += value / (double)c->layout.n_new;
}

static void clear_those_in_steps(const struct comparison *c, const struct metric_comparison *m,
                                 bool *by_function)
{
    const struct stack_tree *tree = &c->runs->paths;
    bool *in_step = NEW_ARRAY(bool, stack_tree_size(tree));
    for (uint32_t path = 1; path < stack_tree_size(tree); path++) {
        const struct stack_node *node = &tree->nodes.items[path];
        in_step[path] =
            in_step[node->parent] || comparison_entry(c, node->frame)->kind == FRAME_STEP;
    }
    VEC_FOR (cost, &m->profile->paths)
        if (in_step[cost->path])
            by_function[tree->nodes.items[cost->path].frame] = false;
    free(in_step);
}

/* Set-up is called as often however much work follows, so it must not be scaled. free() it. */
static bool *find_one_offs(const struct comparison *c, const struct metric_comparison *m)
{
    uint32_t count = comparison_function_count(c);
    struct cost_pair *raw = NEW_ARRAY(struct cost_pair, count);
    struct cost_pair *scaled = NEW_ARRAY(struct cost_pair, count);
    bool *one_off = NEW_ARRAY(bool, count);
    for (size_t run = 0; run < run_set_count(c->runs); run++)
        VEC_FOR (cost, &profile_of(c, m, run)->functions) {
            uint32_t f = cost->function;
            add_to_side(c, run, cost->calls, &raw[f].base, &raw[f].new);
            add_to_side(c, run, cost->calls * c->work[run], &scaled[f].base, &scaled[f].new);
        }
    for (uint32_t f = 1; f < count; f++)
        one_off[f] = fabs(log_ratio(raw[f].base, raw[f].new)) <
                     fabs(log_ratio(scaled[f].base, scaled[f].new)) / 2;
    clear_those_in_steps(c, m, one_off);
    free(raw);
    free(scaled);
    return one_off;
}

static void gather_run(struct comparison *c, struct metric_comparison *m, size_t run,
                       const bool *one_off)
{
    const struct profile *profile = profile_of(c, m, run);
    size_t width = layout_width(c->layout);
    double rate = rate_factor(c, m, run), work = c->work[run];
    m->values[run] = profile->total * rate * work;
    VEC_FOR (cost, &profile->functions) {
        if (!cost->function)
            continue;
        struct change *row = &m->rows[cost->function];
        double factor = one_off[cost->function] ? 1 : work;
        m->values[cost->function * width + run] += cost->value * rate * factor;
        if (!profile->inclusive)
            m->values[run] += cost->value * rate * (factor - work);
        add_to_side(c, run, cost->calls * factor, &row->base_calls, &row->new_calls);
    }
    VEC_FOR (cost, &profile->paths) {
        struct cost_pair *path = &m->paths[cost->path];
        double factor = one_off[c->runs->paths.nodes.items[cost->path].frame] ? 1 : work;
        add_to_side(c, run, cost->value * rate * factor, &path->base, &path->new);
    }
    add_to_side(c, run, profile->grain * rate * work, &m->noise.grain[0], &m->noise.grain[1]);
}

void costs_gather(struct comparison *c, struct metric_comparison *m)
{
    uint32_t count = comparison_function_count(c);
    struct layout layout = m->noise.layout = c->layout;
    size_t width = layout_width(layout);
    m->values = arena_new(&c->arena, count * width, sizeof *m->values);
    m->rows = arena_new(&c->arena, count, sizeof *m->rows);
    m->paths = arena_new(&c->arena, stack_tree_size(&c->runs->paths), sizeof *m->paths);
    bool *one_off = find_one_offs(c, m);
    for (size_t run = 0; run < width; run++)
        gather_run(c, m, run, one_off);
    free(one_off);

    m->total = (struct cost_pair){mean_of(m->values, layout.n_base),
                                  mean_of(m->values + layout.n_base, layout.n_new)};
    double whole = fmax(fabs(m->total.base), fabs(m->total.new));
    for (uint32_t f = 1; f < count; f++) {
        struct change *row = &m->rows[f];
        row->name = comparison_entry(c, f)->name;
        row->function = f;
        row->metric = m->metric;
        row->unit = m->unit;
        row->with_callees = m->profile->inclusive;
        row->values = &m->values[f * width];
        row->base = mean_of(row->values, layout.n_base);
        row->new = mean_of(row->values + layout.n_base, layout.n_new);
        row->share = whole > 0 ? fmin(1, fmax(fabs(row->base), fabs(row->new)) / whole) : 0;
        row->verdict = VERDICT_UNCHANGED;
    }
}

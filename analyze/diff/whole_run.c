/* The rows of the run as a whole: each metric's total, and the figures of the timeline. */
#include <math.h>

#include "analyze/diff/stages.h"

static double *new_series(struct comparison *c)
{
    return arena_new(&c->arena, layout_width(c->layout), sizeof(double));
}

static struct change row_of(const struct comparison *c, const char *name, const double *values)
{
    return (struct change){str_from(name),
                           .unit = UNIT_NS,
                           .values = values,
                           .base = mean_of(values, c->layout.n_base),
                           .new = mean_of(values + c->layout.n_base, c->layout.n_new),
                           .share = 1};
}

/* A host that is slower waits less for its device, so with the waits in it the total says little.
 */
void whole_run_add_total(struct comparison *c, struct metric_comparison *m)
{
    size_t width = layout_width(c->layout);
    double *values = memcpy(new_series(c), m->values, width * sizeof *values);
    double excused = m->excused;
    bool has_waits = false;
    for (uint32_t f = 1; f < comparison_function_count(c); f++) {
        const struct change *row = &m->rows[f];
        if (!comparison_entry(c, f)->waits || row->share <= 0 || row->with_callees || c->by_shares)
            continue;
        has_waits = true;
        excused -= row->excuse == EXCUSE_BUDGET ? change_amount(row) : 0;
        for (size_t run = 0; run < width; run++)
            values[run] = fmax(0, values[run] - row->values[run]);
    }
    struct change row = row_of(
        c, comparison_say(c, "total %s%s", m->metric, has_waits ? " without waits" : ""), values);
    row.metric = m->metric;
    row.unit = m->unit;
    judge_total(c, &row, m->noise.grain, m->allowance.drift, c->by_shares ? 0 : excused);
    VEC_PUSH(&c->totals, row);
}

/* NULL unless all the compared runs recorded it. */
static double *figure_series(struct comparison *c, enum figure figure)
{
    const struct metric_comparison *device = &c->metrics[PLACE_DEVICE];
    double *values = new_series(c);
    for (size_t i = 0; i < c->series_runs.len; i++) {
        const struct run_record *run = c->series_runs.items[i];
        double factor = figure == FIGURE_STEP ? 1 : c->work[i];
        /* As the device's total was scaled: its one-off work was not. */
        if (figure == FIGURE_GPU_BUSY && device->metric && run->profiles[PLACE_DEVICE].total > 0)
            factor = device->values[i] / run->profiles[PLACE_DEVICE].total;
        if (isnan(run->figures[figure]) && i < run_set_count(c->runs))
            return NULL;
        values[i] = isnan(run->figures[figure]) ? 0 : run->figures[figure] * factor;
    }
    return values;
}

static double excused_time(const struct comparison *c)
{
    double excused = 0;
    for (const struct metric_comparison *m = c->metrics; m < c->metrics + N_PLACES; m++)
        if (m->metric && m->unit == UNIT_NS && fabs(m->excused) > fabs(excused))
            excused = m->excused;
    return excused;
}

static bool steps_differ(const struct comparison *c)
{
    bool differ = false;
    for (size_t i = 0; i < run_set_count(c->runs); i++)
        differ |= run_set_at(c->runs, i)->steps > 0 && c->work[i] != 1;
    return differ;
}

/* Why a figure cannot decide the verdict, or NULL. */
static const char *caveat_of(const struct comparison *c, enum figure figure)
{
    const struct metric_comparison *host = &c->metrics[PLACE_HOST];
    if (budget_rule_for(c->budget, str_from(figure_names[figure])))
        return NULL;
    if (figure == FIGURE_WALL && host->metric && host->profile->grain > 0 &&
        !c->metrics[PLACE_DEVICE].metric)
        return "not judged: it includes waiting for a busy machine";
    if ((figure == FIGURE_WALL || figure == FIGURE_GPU_IDLE) && steps_differ(c))
        return "not judged: it includes set-up, and the steps differ";
    return NULL;
}

static void add_figure(struct comparison *c, enum figure figure, const double *values)
{
    struct change row = row_of(c, figure_names[figure], values);
    enum place place = figure == FIGURE_GPU_BUSY ? PLACE_DEVICE : PLACE_HOST;
    double allowance = allowance_for(NULL, place, c->budget->drift).drift;
    const struct run_record *first = run_set_at(c->runs, 0);
    double excused = excused_time(c) / (figure == FIGURE_STEP ? fmax(first->steps, 1) : 1);
    /* Idle time is what is left of the span, and so has the noise of all of it. */
    double level = (row.base + row.new) / 2;
    if (figure == FIGURE_GPU_IDLE && level > 0)
        allowance *= 1 + first->figures[FIGURE_GPU_BUSY] / level / 2;
    judge_total(c, &row, (double[2]){0}, allowance, excused);
    const char *caveat = caveat_of(c, figure);
    if (caveat && row.verdict != VERDICT_UNCHANGED) {
        change_excuse(&row, EXCUSE_CONTEXT, caveat);
        row.verdict = VERDICT_INCONCLUSIVE;
    }
    if (figure == FIGURE_GPU_IDLE && !row.excuse &&
        fabs(change_amount(&row)) <= c->budget->threshold * first->figures[FIGURE_GPU_BUSY]) {
        bool looks_changed = row.verdict != VERDICT_UNCHANGED;
        change_excuse(&row, EXCUSE_NONE, looks_changed ? "little, beside the busy time" : NULL);
    }
    VEC_PUSH(&c->totals, row);
}

void whole_run_add_figures(struct comparison *c)
{
    if (c->by_shares) {
        c->totals.len = 0; /* each is 100% */
        return;
    }
    /* Whoever names a metric asks about that alone. */
    for (int figure = 0; !c->runs->metric && figure < N_FIGURES; figure++) {
        const double *values = figure_series(c, figure);
        if (values)
            add_figure(c, figure, values);
    }
}

#include "analyze/diff/trend.h"

#include <math.h>

#include "analyze/diff/noise.h"

enum { MOST_FUNCTIONS = 500, MIN_FOR_SPEED = 5 };

/* The chances of a false shift: in a series of the whole run, and in all of a metric's functions.
 */
#define TOTAL_TAIL 0.001
#define FUNCTIONS_TAIL 0.003

/* The runs that have one metric. */
struct metric_history {
    struct trend *trend;
    const struct trend_options *options;
    enum place place;
    series_list *followed; /* takes its functions */
    const struct profile *latest;
    size_t count;
    const struct run_record **runs;
    double *factors; /* to the latest run's steps and sampling rate */
    double *jitter;  /* each run's speed, apart from lasting shifts */
    index_list common_shifts;
    double *common_levels;
};

static double *new_values(struct trend *t, size_t count)
{
    return arena_new(&t->arena, count, sizeof(double));
}

static const struct run_record **new_run_list(struct trend *t)
{
    return arena_new(&t->arena, t->runs->history.len, sizeof(const struct run_record *));
}

static bool is_wanted(const struct trend_options *options, struct str name)
{
    const struct budget_rule *rule = budget_rule_for(options->budget, name);
    return options->names ? pattern_matches(options->names, name, &(struct error){0})
                          : !rule || isfinite(rule->limit);
}

/* `steady` are the series' values, perhaps with less noise. */
static void find_shifts(struct trend *t, const struct budget *budget, struct trend_series *series,
                        const double *steady, struct change_point_options options)
{
    const struct budget_rule *rule = budget_rule_for(budget, series->name);
    options.threshold = rule && isfinite(rule->limit) ? rule->limit : budget->threshold;
    series->shifts = change_points_find(steady, series->count, options);
    VEC_FOR (at, &series->shifts)
        VEC_PUSH(&series->own_shifts, *at);
    series->levels = new_values(t, series->count);
    change_points_levels(steady, series->count, &series->shifts, series->levels);
}

static double steps_factor(const struct run_record *run, const struct run_record *latest)
{
    return run->steps > 0 && latest->steps > 0 ? latest->steps / run->steps : 1;
}

static void add_figure(struct trend *t, const struct trend_options *options, enum figure figure)
{
    const run_list *history = &t->runs->history;
    struct trend_series series = {str_from(figure_names[figure]), .unit = UNIT_NS, .share = 1,
                                  .runs = new_run_list(t), .values = new_values(t, history->len)};
    VEC_FOR (run, history)
        if (!isnan(run->figures[figure]) && !run->truncated) {
            series.runs[series.count] = run;
            series.values[series.count++] =
                run->figures[figure] *
                (figure == FIGURE_STEP ? 1 : steps_factor(run, &VEC_LAST(history)));
        }
    if (!series.count || !is_wanted(options, series.name))
        return;
    enum place place = figure == FIGURE_GPU_BUSY ? PLACE_DEVICE : PLACE_HOST;
    find_shifts(t, options->budget, &series, series.values,
                (struct change_point_options){
                    .allowance = allowance_for(NULL, place, options->budget->drift).drift,
                    .tail = TOTAL_TAIL});
    VEC_PUSH(&t->series, series);
}

static void choose_runs(struct metric_history *h)
{
    const run_list *history = &h->trend->runs->history;
    const struct run_record *latest = NULL;
    VEC_FOR (run, history)
        if (run->profiles[h->place].total > 0 && !run->truncated)
            latest = run;
    if (!latest)
        return;
    h->latest = &latest->profiles[h->place];
    h->runs = new_run_list(h->trend);
    h->factors = new_values(h->trend, history->len);
    VEC_FOR (run, history) {
        const struct profile *p = &run->profiles[h->place];
        if (p->total <= 0 || run->truncated || p->unit != h->latest->unit ||
            strcmp(p->metric, h->latest->metric) != 0)
            continue;
        double rate = p->period > 0 && h->latest->period > 0 ? p->period / h->latest->period : 1;
        h->runs[h->count] = run;
        h->factors[h->count++] = rate * steps_factor(run, latest);
    }
    if (h->count < history->len)
        VEC_PUSH(&h->trend->notes,
                 arena_printf(&h->trend->arena,
                              "%zu of %zu runs are left out of %s: they lack it, or were cut short",
                              history->len - h->count, history->len, h->latest->metric));
}

static struct trend_series series_of(const struct metric_history *h, struct str name,
                                     uint32_t function, double share)
{
    return (struct trend_series){name,     function, h->latest->metric, h->latest->unit, share,
                                 h->count, h->runs};
}

static int compare_series(const void *left, const void *right)
{
    const struct trend_series *a = left, *b = right;
    return a->share != b->share ? COMPARE(b->share, a->share) : str_compare(a->name, b->name);
}

/* Those that are ever large enough to judge, or are asked for by name; the largest first. */
static series_list choose_functions(const struct metric_history *h)
{
    const struct catalog *catalog = &h->trend->runs->catalog;
    double *shares = NEW_ARRAY(double, catalog->entries.len);
    for (size_t i = 0; i < h->count; i++) {
        const struct profile *p = &h->runs[i]->profiles[h->place];
        VEC_FOR (cost, &p->functions)
            shares[cost->function] = fmax(shares[cost->function], cost->value / p->total);
    }
    series_list chosen = {0};
    for (uint32_t f = 1; f < catalog->entries.len; f++) {
        struct str name = catalog->entries.items[f].name;
        if (shares[f] > 0 && (shares[f] >= h->options->budget->min_share ||
                              (h->options->names && is_wanted(h->options, name))))
            VEC_PUSH(&chosen, series_of(h, name, f, fmin(shares[f], 1)));
    }
    free(shares);
    VEC_SORT(&chosen, compare_series);
    if (chosen.len > MOST_FUNCTIONS)
        VEC_PUSH(&h->trend->notes,
                 arena_printf(&h->trend->arena, "only the %d largest functions of %s are followed",
                              MOST_FUNCTIONS, h->latest->metric));
    chosen.len = MIN(chosen.len, MOST_FUNCTIONS);
    return chosen;
}

static void fill_functions(const struct metric_history *h, series_list *functions)
{
    double **values = NEW_ARRAY(double *, h->trend->runs->catalog.entries.len);
    VEC_FOR (series, functions)
        values[series->function] = series->values = new_values(h->trend, h->count);
    for (size_t i = 0; i < h->count; i++)
        VEC_FOR (cost, &h->runs[i]->profiles[h->place].functions)
            if (values[cost->function])
                values[cost->function][i] += cost->value * h->factors[i];
    free(values);
}

/* A run's speed is that of its typical function. Its lasting shifts are real; the rest is jitter,
 * which hides less of each function once it is taken out. */
static void find_jitter(struct metric_history *h, const series_list *functions,
                        struct change_point_options options)
{
    double *usual = NEW_ARRAY(double, functions->len), *ratios = NEW_ARRAY(double, functions->len);
    h->jitter = new_values(h->trend, h->count);
    h->common_levels = new_values(h->trend, h->count);
    for (size_t f = 0; f < functions->len; f++)
        usual[f] = median_of(functions->items[f].values, h->count);
    for (size_t i = 0; i < h->count; i++) {
        size_t n = 0;
        for (size_t f = 0; f < functions->len; f++)
            if (usual[f] > 0 && functions->items[f].values[i] > 0)
                ratios[n++] = functions->items[f].values[i] / usual[f];
        h->jitter[i] = n >= MIN_FOR_SPEED ? median_of(ratios, n) : 1;
    }
    options.threshold = h->options->budget->threshold / 2;
    h->common_shifts = change_points_find(h->jitter, h->count, options);
    change_points_levels(h->jitter, h->count, &h->common_shifts, h->common_levels);
    for (size_t i = 0; i < h->count; i++)
        h->jitter[i] /= h->common_levels[i];
    free(usual);
    free(ratios);
}

static bool follows_common_shift(const struct metric_history *h, const struct trend_series *series,
                                 size_t at)
{
    /* A small function is noisy, so its shift may be placed some runs off. */
    const size_t reach = 5 + h->count / 50;
    const double threshold = h->options->budget->threshold;
    double own = log_ratio(series->levels[at - 1], series->levels[at]);
    VEC_FOR (common, &h->common_shifts) {
        double shared = log_ratio(h->common_levels[*common - 1], h->common_levels[*common]);
        if (at <= *common + reach && *common <= at + reach && fabs(shared) > threshold &&
            fabs(own - shared) <= fmax(threshold, fabs(shared) / 4))
            return true;
    }
    return false;
}

static void add_function(const struct metric_history *h, struct trend_series series,
                         struct change_point_options options)
{
    double *steady = NEW_ARRAY(double, h->count);
    for (size_t i = 0; i < h->count; i++)
        steady[i] = series.values[i] / h->jitter[i];
    options.tail = FUNCTIONS_TAIL * series.share;
    find_shifts(h->trend, h->options->budget, &series, steady, options);
    size_t kept = 0;
    VEC_FOR (at, &series.shifts)
        if (h->options->names || !follows_common_shift(h, &series, *at))
            series.own_shifts.items[kept++] = *at;
    series.own_shifts.len = kept;
    free(steady);
    VEC_PUSH(h->followed, series);
}

static void add_total(const struct metric_history *h, struct change_point_options options)
{
    struct trend *t = h->trend;
    struct trend_series total =
        series_of(h, str_from(arena_printf(&t->arena, "total %s", h->latest->metric)), 0, 1);
    if (!is_wanted(h->options, total.name))
        return;
    total.values = new_values(t, h->count);
    for (size_t i = 0; i < h->count; i++)
        total.values[i] = h->runs[i]->profiles[h->place].total * h->factors[i];
    find_shifts(t, h->options->budget, &total, total.values, options);
    VEC_PUSH(&t->series, total);
}

static void add_metric(struct trend *t, const struct trend_options *options, enum place place,
                       series_list *followed)
{
    struct metric_history h = {t, options, place, followed};
    choose_runs(&h);
    if (!h.count)
        return;
    struct allowance allowance = allowance_for(h.latest, place, options->budget->drift);
    struct change_point_options whole = {
        .allowance = allowance.drift, .grain = h.latest->grain, .tail = TOTAL_TAIL};
    add_total(&h, whole);
    series_list functions = choose_functions(&h);
    fill_functions(&h, &functions);
    whole.grain = 0;
    find_jitter(&h, &functions, whole);
    VEC_FOR (series, &functions)
        if (is_wanted(options, series->name))
            add_function(&h, *series,
                         (struct change_point_options){.allowance = allowance.function,
                                                       .grain = h.latest->grain});
    VEC_FREE(&functions);
    VEC_FREE(&h.common_shifts);
}

struct trend *trend_new(struct query *q, const int64_t *runs, size_t count,
                        const struct trend_options *options, struct error *err)
{
    struct trend *t = NEW(struct trend);
    t->runs = run_set_new(options->metric);
    if (!run_set_read(t->runs, &t->runs->history, q, runs, count, err)) {
        trend_free(t);
        return NULL;
    }
    series_list functions = {0};
    for (int place = 0; place < N_PLACES; place++)
        add_metric(t, options, place, &functions);
    for (int figure = 0; !options->metric && figure < N_FIGURES; figure++)
        add_figure(t, options, figure);
    VEC_SORT(&functions, compare_series);
    VEC_FOR (series, &functions)
        VEC_PUSH(&t->series, *series);
    VEC_FREE(&functions);
    return t;
}

void trend_free(struct trend *trend)
{
    if (!trend)
        return;
    VEC_FOR (series, &trend->series) {
        VEC_FREE(&series->shifts);
        VEC_FREE(&series->own_shifts);
    }
    VEC_FREE(&trend->series);
    VEC_FREE(&trend->notes);
    run_set_free(trend->runs);
    arena_free(&trend->arena);
    free(trend);
}

/* Which runs take part, and how much work each holds. Costs are scaled to the work of the base. */
#include <math.h>

#include "analyze/diff/stages.h"

enum { ENOUGH_REPEATS = 6, MIN_HISTORY = 6 };

static const struct metric_comparison *main_metric(const struct comparison *c)
{
    return &c->metrics[c->metrics[PLACE_DEVICE].metric ? PLACE_DEVICE : PLACE_HOST];
}

/* A database may hold other benchmarks too: most of the cost must lie in the same functions. */
static bool resembles_base(const struct comparison *c, const struct run_record *run)
{
    const double min_overlap = 0.7;
    for (int place = 0; place < N_PLACES; place++) {
        const char *metric = run->profiles[place].metric;
        if (c->metrics[place].metric && (!metric || strcmp(metric, c->metrics[place].metric) != 0))
            return false;
    }
    const struct profile *base = main_metric(c)->profile;
    const struct profile *other = &run->profiles[main_metric(c)->place];
    if (run->truncated || base->total <= 0 || other->total <= 0)
        return false;
    double *shares = NEW_ARRAY(double, comparison_function_count(c)), overlap = 0;
    VEC_FOR (cost, &base->functions)
        shares[cost->function] += cost->value / base->total;
    VEC_FOR (cost, &other->functions) {
        double common = fmin(shares[cost->function], cost->value / other->total);
        shares[cost->function] -= common;
        overlap += common;
    }
    free(shares);
    return overlap >= min_overlap;
}

static void choose_runs(struct comparison *c)
{
    size_t compared = run_set_count(c->runs);
    for (size_t i = 0; i < compared; i++)
        VEC_PUSH(&c->series_runs, run_set_at(c->runs, i));
    if (compared < ENOUGH_REPEATS && isnan(c->budget->drift))
        VEC_FOR (run, &c->runs->history)
            if (resembles_base(c, run))
                VEC_PUSH(&c->series_runs, run);
    if (c->series_runs.len < compared + MIN_HISTORY)
        c->series_runs.len = compared;
    c->layout = (struct layout){c->runs->base.len, c->runs->new.len, c->series_runs.len - compared};
}

static bool count_steps(const struct comparison *c, double *amounts)
{
    for (size_t i = 0; i < c->series_runs.len; i++) {
        amounts[i] = c->series_runs.items[i]->steps;
        if (amounts[i] <= 0 && i < run_set_count(c->runs))
            return false;
        amounts[i] = amounts[i] > 0 ? amounts[i] : amounts[0];
    }
    return true;
}

/* The factor by which nearly all functions' calls differ from `first_calls`; 0 if there is none. */
static double common_call_factor(const struct comparison *c, const double *first_calls,
                                 const struct profile *profile)
{
    enum { MIN_CALLS = 10, MIN_FUNCTIONS = 5 };
    const double tolerance = 0.04, min_agreeing = 0.75;
    double *calls = NEW_ARRAY(double, comparison_function_count(c));
    VEC_FOR (cost, &profile->functions)
        calls[cost->function] += cost->calls;
    size_t count = 0, agreeing = 0;
    for (uint32_t f = 1; f < comparison_function_count(c); f++)
        if (first_calls[f] >= MIN_CALLS)
            calls[count++] = calls[f] / first_calls[f];
    double factor = median_of(calls, count);
    for (size_t i = 0; i < count; i++)
        agreeing += fabs(calls[i] - factor) <= tolerance * factor;
    free(calls);
    return count >= MIN_FUNCTIONS && (double)agreeing >= min_agreeing * (double)count ? factor : 0;
}

static bool count_calls(const struct comparison *c, double *amounts)
{
    const struct metric_comparison *m = main_metric(c);
    double *first_calls = NEW_ARRAY(double, comparison_function_count(c));
    VEC_FOR (cost, &m->profile->functions)
        first_calls[cost->function] += cost->calls;
    bool found = m->profile->has_calls && !m->profile->exact;
    for (size_t i = 0; found && i < c->series_runs.len; i++) {
        amounts[i] =
            common_call_factor(c, first_calls, &c->series_runs.items[i]->profiles[m->place]);
        found = amounts[i] > 0 || i >= run_set_count(c->runs);
        amounts[i] = amounts[i] > 0 ? amounts[i] : 1;
    }
    free(first_calls);
    return found;
}

static bool last_equally_long(const struct comparison *c)
{
    const double tolerance = 0.02;
    double first = run_set_at(c->runs, 0)->figures[FIGURE_WALL];
    bool equal = true;
    for (size_t i = 0; i < run_set_count(c->runs); i++)
        equal &= fabs(run_set_at(c->runs, i)->figures[FIGURE_WALL] - first) <= tolerance * first;
    return equal;
}

static double new_over_base(const struct comparison *c, const double *amounts)
{
    return mean_of(amounts + c->layout.n_base, c->layout.n_new) /
           mean_of(amounts, c->layout.n_base);
}

/* Without steps, more calls are more cost, unless the captures are windows of one length onto a
 * longer job. A summary does not tell, so there fewer calls of everything prove no gain. */
static bool measure_by_calls(struct comparison *c, double *amounts)
{
    const double least_difference = 0.03;
    if (!count_calls(c, amounts))
        return false;
    double ratio = new_over_base(c, amounts);
    bool are_windows = last_equally_long(c);
    bool is_summary = isnan(run_set_at(c->runs, 0)->figures[FIGURE_WALL]);
    if (fabs(ratio - 1) < least_difference || !(are_windows || (is_summary && ratio < 1)))
        return false;
    VEC_PUSH(&c->explanations,
             comparison_say(c,
                            "%s nearly everything is called %.0f%% %s often: the new side holds "
                            "%s work. Its costs and calls are scaled by %.3f, to equal work.",
                            are_windows ? "The captures are equally long, but"
                                        : "The length of the captures is not known, and",
                            100 * fabs(ratio - 1), ratio < 1 ? "less" : "more",
                            ratio < 1 ? "less" : "more", 1 / ratio));
    return true;
}

static bool measure_work(struct comparison *c, double *amounts)
{
    if (!count_steps(c, amounts))
        return measure_by_calls(c, amounts);
    double base_steps = mean_of(amounts, c->layout.n_base), ratio = new_over_base(c, amounts);
    if (ratio != 1)
        VEC_PUSH(&c->explanations,
                 comparison_say(c,
                                "The base has %g steps and the new side %g. What recurs in each "
                                "step is scaled to %g.",
                                base_steps, base_steps * ratio, base_steps));
    return true;
}

void work_lay_out(struct comparison *c)
{
    choose_runs(c);
    c->work = arena_new(&c->arena, c->series_runs.len, sizeof *c->work);
    bool measured = !c->by_shares && !c->problems.len && measure_work(c, c->work);
    double base = mean_of(c->work, c->layout.n_base);
    for (size_t i = 0; i < c->series_runs.len; i++)
        c->work[i] = measured ? base / c->work[i] : 1;
}

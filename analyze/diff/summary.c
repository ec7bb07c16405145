/* The verdict on the whole, in a sentence, and what it rests on. */
#include <math.h>

#include "analyze/diff/stages.h"

/* Runs that could hide a change of this size do not show that there was none. */
#define BLIND_BEYOND 0.5

typedef bool row_test(const struct change *row);

static bool is_regressed(const struct change *row)
{
    return row->verdict == VERDICT_REGRESSED;
}

static bool is_improved(const struct change *row)
{
    return row->verdict == VERDICT_IMPROVED;
}

static bool may_have_regressed(const struct change *row)
{
    return row->suspect && row->new > row->base;
}

static bool is_in_doubt(const struct change *row)
{
    return row->suspect || (!row->function && !row->excuse && row->verdict == VERDICT_INCONCLUSIVE);
}

static const char *describe(struct comparison *c, const struct change *row)
{
    const char *name = row->function ? comparison_name(c, row->function) : row->name.ptr;
    if (row->base == 0 || row->new == 0)
        return comparison_say(c, "%s %s (%.1f%% of %s)", name,
                              row->base == 0 ? "is new" : "has vanished", 100 * row->share,
                              row->metric ? row->metric : "the run");
    return comparison_say(c, "%s %s", name, change_text(row->base, row->new).text);
}

/* "parse +31.0%, read +12.2% and 3 more; step time +9.1%". NULL if no row passes the test. */
static const char *list_rows(struct comparison *c, row_test *test)
{
    enum { MOST_NAMED = 2 };
    const char *functions = NULL, *totals = NULL;
    size_t n_functions = 0, n_totals = 0;
    VEC_FOR (row, &c->functions)
        if (test(*row) && n_functions++ < MOST_NAMED)
            functions = functions ? comparison_say(c, "%s, %s", functions, describe(c, *row))
                                  : describe(c, *row);
    if (n_functions > MOST_NAMED)
        functions = comparison_say(c, "%s and %zu more", functions, n_functions - MOST_NAMED);
    VEC_FOR (row, &c->totals)
        if (test(row) && n_totals++ < MOST_NAMED)
            totals =
                totals ? comparison_say(c, "%s, %s", totals, describe(c, row)) : describe(c, row);
    if (!functions || !totals)
        return functions ? functions : totals;
    return comparison_say(c, "%s; %s", totals, functions);
}

static bool is_blind(const struct comparison *c)
{
    bool differs = false, blind = false;
    VEC_FOR (row, &c->functions)
        differs |= (*row)->base != (*row)->new;
    VEC_FOR (row, &c->totals)
        blind |= row->metric && row->detectable > fmax(BLIND_BEYOND, c->budget->threshold);
    return differs && blind;
}

/* A function or two may be renamed; beyond that, it is another program or other symbols. */
static bool shares_no_function(const struct comparison *c)
{
    enum { MOST_RENAMED_ROWS = 4 };
    bool shares = false;
    VEC_FOR (row, &c->functions)
        shares |= (*row)->base != 0 && (*row)->new != 0;
    return !shares && c->functions.len > MOST_RENAMED_ROWS;
}

static bool total_improved(const struct comparison *c)
{
    bool improved = false;
    VEC_FOR (row, &c->totals)
        improved |= is_improved(row);
    return improved;
}

static enum verdict conclude(struct comparison *c)
{
    const char *rows;
    if (c->problems.len) {
        c->headline = "the runs are not comparable.";
        return VERDICT_INCONCLUSIVE;
    }
    if ((rows = list_rows(c, is_regressed))) {
        c->headline = comparison_say(c, "%s.", rows);
        return VERDICT_REGRESSED;
    }
    if ((total_improved(c) || !list_rows(c, may_have_regressed)) &&
        (rows = list_rows(c, is_improved))) {
        c->headline = comparison_say(c, "%s.", rows);
        return VERDICT_IMPROVED;
    }
    if ((rows = list_rows(c, may_have_regressed)) || (rows = list_rows(c, is_in_doubt))) {
        c->headline = comparison_say(c, "%s, which may be noise. More runs would tell.", rows);
        return VERDICT_INCONCLUSIVE;
    }
    if (shares_no_function(c)) {
        c->headline = "the totals agree, but the two sides have no function in common.";
        return VERDICT_INCONCLUSIVE;
    }
    if (is_blind(c)) {
        c->headline = "no change shows, but the runs are too short or too noisy to rule one out.";
        return VERDICT_INCONCLUSIVE;
    }
    c->headline = comparison_say(c, "nothing changed by more than the noise and the threshold.");
    return VERDICT_UNCHANGED;
}

static const char *describe_noise(struct comparison *c, const struct metric_comparison *m)
{
    const struct noise *noise = &m->noise;
    const char *counting = noise->grain[0] > 0 ? ", plus its counting error"
                           : m->profile->exact ? "; the counts are exact"
                                               : "";
    const char *origin =
        c->layout.n_history
            ? comparison_say(c, "learned from a history of %zu runs", c->layout.n_history)
        : run_set_count(c->runs) > 2 ? "measured between the repeats"
        : noise->unwidened > 0
            ? "one run a side: an allowance, raised as the functions differ widely"
            : "an allowance, as there is one run a side";
    return comparison_say(c,
                          "Noise in %s (%s): a run drifts by %.2g%%, and a function by another "
                          "%.2g%%%s.",
                          m->metric, origin, 100 * sqrt(noise->drift.variance),
                          100 * sqrt(noise->function.variance), counting);
}

static double detectable_at(const struct comparison *c, const struct metric_comparison *m,
                            double share, double calls)
{
    double cost = share * m->total.base;
    struct change row = {
        .base = cost, .new = cost, .base_calls = calls, .new_calls = calls, .share = share};
    judge_function(c, m, &row, FUNCTIONS_TAIL * share);
    return 100 * row.detectable;
}

static void describe_method(struct comparison *c, const struct metric_comparison *m)
{
    const char *of_total = "";
    VEC_FOR (row, &c->totals)
        if (row->metric == m->metric)
            of_total = comparison_say(c, "%.0f%% in the total, ", 100 * row->detectable);
    VEC_PUSH(&c->method, describe_noise(c, m));
    VEC_PUSH(&c->method,
             comparison_say(c,
                            "The smallest change in %s that could show: %s%.0f%% in a function "
                            "with a tenth of it, %.0f%% in one with a hundredth.",
                            m->metric, of_total, detectable_at(c, m, 0.1, 0),
                            detectable_at(c, m, 0.01, 0)));
    if (m->noise.unwidened > 0 && m->profile->has_calls)
        VEC_PUSH(&c->method,
                 comparison_say(c, "In functions of %d calls or more, that is %.0f%% and %.0f%%.",
                                MANY_CALLS, detectable_at(c, m, 0.1, MANY_CALLS),
                                detectable_at(c, m, 0.01, MANY_CALLS)));
    if (m->noise.shift_is_drift && fabs(m->noise.shift) >= 0.01)
        VEC_PUSH(&c->method,
                 comparison_say(c,
                                "The typical function differs by %s in %s. That is within the "
                                "drift, so the functions' verdicts leave it out.",
                                percent_change_text(expm1(m->noise.shift)).text, m->metric));
}

/* A mistyped name would otherwise leave its function unguarded in silence. */
static void mention_idle_rules(struct comparison *c)
{
    VEC_FOR (rule, &c->budget->rules) {
        bool used = false;
        VEC_FOR (row, &c->totals)
            used = used || pattern_matches(rule->pattern, row->name, &(struct error){0});
        for (uint32_t f = 1; !used && f < comparison_function_count(c); f++)
            used = pattern_matches(rule->pattern, comparison_entry(c, f)->name, &(struct error){0});
        if (!used)
            VEC_PUSH(
                &c->method,
                comparison_say(c, "The budget's pattern \"%s\" matches nothing here.", rule->text));
    }
}

void summary_write(struct comparison *c)
{
    c->verdict = conclude(c);
    for (const struct metric_comparison *m = c->metrics; m < c->metrics + N_PLACES; m++)
        if (m->metric && m->total.base > 0 && m->total.new > 0)
            describe_method(c, m);
    mention_idle_rules(c);
}

/* From margins to verdicts. A change counts if it is beyond its margin and beyond the threshold. */
#include <math.h>

#include "analyze/diff/stages.h"

enum { MANY_FUNCTIONS = 8 };

#define TOTAL_TAIL 0.001
/* A change is suspect if it would count at this many times the chance of a false alarm. */
#define SUSPECT_ODDS 20
/* Shared by the functions once the total is known to have changed: no gate hangs on it. */
#define REMAINDER_TAIL 0.1

void change_excuse(struct change *row, enum excuse excuse, const char *why)
{
    row->verdict = VERDICT_UNCHANGED;
    row->suspect = false;
    row->excuse = excuse;
    row->why = why;
}

/* `effect` is what the test sees, and `raw` the same with any drift left in: both must be large. */
static enum verdict verdict_of(double effect, double raw, double margin, double threshold)
{
    double growth = fmin(expm1(effect), expm1(raw)), fall = -fmax(expm1(effect), expm1(raw));
    const double rounding = 1e-9;
    if (fmax(growth, fall) <= threshold + rounding)
        return VERDICT_UNCHANGED;
    if (fabs(effect) <= margin)
        return VERDICT_INCONCLUSIVE;
    return effect > 0 ? VERDICT_REGRESSED : VERDICT_IMPROVED;
}

/* The interval lies evenly about the printed change, and reaches as far as any drift that was taken
 * out. Only if that would belie the verdict does it lie about the effect, which the row then tells.
 */
static void set_interval(struct change *row, double effect, double margin, double threshold)
{
    const double widest = 7; /* a factor of a thousand says enough */
    double raw = log_ratio(row->base, row->new);
    margin = fmin(margin, widest);
    bool has_ratio = row->base > 0 && row->new > 0;
    double beyond_cap = has_ratio ? log(row->new / row->base) - raw : 0;
    double reach = margin + fabs(raw - effect), low = raw - reach, high = raw + reach;
    bool is_net = has_ratio && change_is_shown(row) && reach > fabs(raw) && raw != effect;
    if (is_net) {
        low = fmin(effect - margin, raw);
        high = fmax(effect + margin, raw);
    }
    row->net_of_drift = is_net ? expm1(effect) : 0;
    row->low = has_ratio ? expm1(low + beyond_cap) : NAN;
    row->high = has_ratio ? expm1(high + beyond_cap) : NAN;
    row->detectable = fmax(threshold, expm1(margin));
}

static double threshold_for(const struct comparison *c, const struct budget_rule *rule)
{
    return rule && isfinite(rule->limit) ? rule->limit : c->budget->threshold;
}

/* A limit bounds growth alone: a gain still counts from the usual threshold. */
static double threshold_toward(const struct comparison *c, const struct budget_rule *rule,
                               double effect)
{
    return effect > 0 ? threshold_for(c, rule) : fmin(threshold_for(c, rule), c->budget->threshold);
}

static void apply_rule(const struct comparison *c, const struct budget_rule *rule,
                       struct change *row)
{
    if (rule && isinf(rule->limit))
        change_excuse(row, EXCUSE_BUDGET, "ignored by the budget");
    else if (rule && row->verdict == VERDICT_UNCHANGED &&
             row->new > row->base *(1 + c->budget->threshold) &&
             row->new <= row->base *(1 + rule->limit))
        change_excuse(row, EXCUSE_BUDGET, "within its limit in the budget");
}

void judge_function(const struct comparison *c, const struct metric_comparison *m,
                    struct change *row, double tail)
{
    const double least_tail = 1e-9, most_tail = 0.05;
    const struct noise own = noise_at_calls(&m->noise, fmin(row->base_calls, row->new_calls));
    const struct noise *noise = &own;
    const struct budget_rule *rule = row->name.len ? budget_rule_for(c->budget, row->name) : NULL;
    double raw = log_ratio(row->base, row->new), threshold = threshold_toward(c, rule, raw);
    tail = fmin(fmax(tail, least_tail), most_tail);
    struct margins margins = noise_margins(noise, row->values, row->base, row->new, tail);

    enum verdict absolute = verdict_of(raw, raw, margins.absolute, threshold);
    /* Where many functions vouch for the drift, it may hide half of the threshold. */
    double unaided = noise->n_judged >= MANY_FUNCTIONS ? 2 * raw : raw;
    enum verdict relative = verdict_of(raw - noise->shift, unaided, margins.relative, threshold);
    bool by_relative =
        isfinite(margins.relative) && (absolute >= VERDICT_INCONCLUSIVE || absolute == relative);
    double effect = by_relative ? raw - noise->shift : raw;
    row->verdict = by_relative ? relative : absolute;
    set_interval(row, effect, by_relative ? margins.relative : margins.absolute,
                 threshold_for(c, rule));

    /* What the budget names is judged however small it is. */
    bool matters = row->share >= c->budget->min_share || rule;
    if (!matters && change_is_shown(row))
        row->verdict = VERDICT_INCONCLUSIVE;
    row->suspect = false;
    if (matters && row->verdict == VERDICT_INCONCLUSIVE) {
        margins = noise_margins(noise, row->values, row->base, row->new,
                                fmin(tail * SUSPECT_ODDS, most_tail));
        row->suspect = fabs(effect) > (by_relative ? margins.relative : margins.absolute);
    }
    apply_rule(c, rule, row);
}

void judge_total(const struct comparison *c, struct change *row, const double grain[2],
                 double allowance, double excused)
{
    const struct budget_rule *rule = budget_rule_for(c->budget, row->name);
    double raw = log_ratio(row->base, row->new), effect = log_ratio(row->base, row->new - excused);
    double margin = noise_margin_alone(c->layout, row->values, grain, allowance, TOTAL_TAIL);
    double threshold = threshold_toward(c, rule, raw);
    row->verdict = verdict_of(effect, raw, margin, threshold);
    set_interval(row, raw, margin, threshold_for(c, rule));
    row->suspect = row->verdict == VERDICT_INCONCLUSIVE &&
                   fabs(effect) > noise_margin_alone(c->layout, row->values, grain, allowance,
                                                     TOTAL_TAIL * SUSPECT_ODDS);
    if (row->verdict == VERDICT_UNCHANGED &&
        verdict_of(raw, raw, margin, threshold) != VERDICT_UNCHANGED)
        change_excuse(row, EXCUSE_BUDGET, "the change is in functions that the budget lets pass");
    apply_rule(c, rule, row);
}

/* Shares sum to 100%, so one function's change shifts those of all its neighbours. */
static void excuse_displaced_share(const struct comparison *c, const struct metric_comparison *m,
                                   struct change *row)
{
    double totals[2] = {0};
    for (size_t run = 0; run < run_set_count(c->runs); run++) {
        bool is_new = run >= c->layout.n_base;
        totals[is_new] += run_set_at(c->runs, run)->profiles[m->place].total /
                          (double)(is_new ? c->layout.n_new : c->layout.n_base);
    }
    double absolute = log_ratio(row->base * totals[0], row->new *totals[1]);
    if (row->verdict != VERDICT_UNCHANGED && fabs(expm1(absolute)) <= c->budget->threshold &&
        fabs(absolute) < fabs(log_ratio(row->base, row->new)) / 2)
        change_excuse(row, EXCUSE_CONTEXT, "it costs what it did: its share follows the others");
}

void judge_functions(struct comparison *c, struct metric_comparison *m)
{
    const double least_telling_share = 0.002;
    uint32_t count = comparison_function_count(c);
    VEC(const double *) telling = {0};
    for (uint32_t f = 1; f < count; f++)
        if (m->rows[f].share >= least_telling_share && !comparison_entry(c, f)->waits)
            VEC_PUSH(&telling, m->rows[f].values);
    noise_learn(&m->noise, telling.items, telling.len, m->allowance);
    VEC_FREE(&telling);
    /* Shares have no common speed left in them. */
    if (c->by_shares) {
        m->noise.drift.variance = 0;
        m->noise.shift_is_drift = false;
    }
    for (struct change *row = m->rows + 1; row < m->rows + count; row++) {
        if (row->base == 0 && row->new == 0)
            continue;
        judge_function(c, m, row, FUNCTIONS_TAIL * row->share);
        if (c->by_shares)
            excuse_displaced_share(c, m, row);
        if (row->excuse == EXCUSE_BUDGET)
            m->excused += change_amount(row);
    }
}

void judge_remainder(struct comparison *c, struct metric_comparison *m, const struct change *total)
{
    const double enough_explained = 0.75;
    if (!change_is_shown(total))
        return;
    struct change *rows = m->rows + 1, *end = m->rows + comparison_function_count(c);
    m->is_broad = m->noise.n_judged >= MANY_FUNCTIONS && !m->noise.shift_is_drift &&
                  m->noise.shift * change_amount(total) > 0;
    double explained = 0;
    for (const struct change *row = rows; row < end; row++)
        if (row->verdict == total->verdict && !comparison_entry(c, row->function)->waits)
            explained += change_amount(row);
    if (explained / change_amount(total) >= enough_explained)
        return;
    /* The total is sure, so the drift that these functions share is part of the change. */
    struct metric_comparison absolute = *m;
    absolute.noise.shift_is_drift = false;
    for (struct change *row = rows; row < end; row++) {
        if (change_is_shown(row) || row->excuse || change_amount(row) * change_amount(total) <= 0)
            continue;
        struct change again = *row;
        judge_function(c, &absolute, &again, REMAINDER_TAIL * row->share);
        if (again.verdict == total->verdict)
            *row = again;
    }
}

/* Tells a job that died from one that got much faster. A death cuts all that recurs by one factor,
 * takes the later stages whole, and brings no new work. An optimization keeps the calls, gains
 * unevenly, or puts other code in the place of the old. */
#include <math.h>

#include "analyze/diff/stages.h"

enum { MIN_FUNCTIONS = 3 };

/* What became of the base's larger functions. */
struct remains {
    size_t judged, collapsed, vanished;
    double least_kept, most_kept; /* of its cost, by a collapsed function; beyond counting error */
    double new_code;
};

static void add_collapsed(struct remains *remains, const struct change *row, double grain)
{
    remains->collapsed++;
    remains->vanished += row->new == 0;
    if (row->new == 0)
        return;
    double error = 3 * sqrt(row->new *grain) + 3 * grain;
    remains->least_kept = fmin(remains->least_kept, (row->new + error) / row->base);
    remains->most_kept = fmax(remains->most_kept, (row->new - error) / row->base);
}

static struct remains remains_of(const struct comparison *c, const struct metric_comparison *m)
{
    struct remains remains = {.least_kept = INFINITY};
    for (const struct change *row = m->rows + 1; row < m->rows + comparison_function_count(c);
         row++) {
        remains.new_code += row->base == 0 ? row->new : 0;
        if (row->base <= 0 || row->base < c->budget->min_share * m->total.base)
            continue;
        remains.judged++;
        bool kept_calls = row->base_calls > 0 && row->new_calls >= row->base_calls;
        if (row->new < COLLAPSED_SHARE * row->base && !kept_calls && row->excuse != EXCUSE_MOVED)
            add_collapsed(&remains, row, m->noise.grain[1]);
    }
    return remains;
}

static bool looks_dead(const struct metric_comparison *m, const struct remains *remains)
{
    const double uneven = 2.5, trifle = 0.01, handful = 20;
    if (m->total.new < trifle * m->total.base && m->total.new < handful * m->noise.grain[1])
        return true;
    bool is_replaced = remains->new_code > fmax(m->total.new / 3, trifle * m->total.base);
    if (remains->judged < MIN_FUNCTIONS || is_replaced)
        return false;
    if (remains->vanished >= MIN_FUNCTIONS && 3 * remains->vanished >= 2 * remains->judged)
        return m->total.new < m->total.base / 2;
    bool gains_unevenly = !remains->vanished && remains->most_kept > uneven * remains->least_kept;
    return m->total.new < COLLAPSED_SHARE * m->total.base &&
           3 * remains->collapsed >= 2 * remains->judged && !gains_unevenly;
}

static void withdraw_verdict(struct change *row)
{
    if (change_is_shown(row)) {
        row->verdict = VERDICT_INCONCLUSIVE;
        row->suspect = true;
    }
}

void collapse_check(struct comparison *c)
{
    struct metric_comparison *end = c->metrics + N_PLACES;
    for (const struct metric_comparison *m = c->metrics; m < end && !c->problems.len; m++) {
        if (!m->metric)
            continue;
        struct remains remains = remains_of(c, m);
        if (looks_dead(m, &remains))
            VEC_PUSH(&c->problems,
                     comparison_say(c,
                                    "The new side has %.1f%% of the base's %s, and %zu of %zu "
                                    "functions have all but gone: the job may have ended early.",
                                    100 * m->total.new / m->total.base, m->metric,
                                    remains.collapsed, remains.judged));
    }
    if (!c->problems.len)
        return;
    VEC_FOR (row, &c->totals)
        withdraw_verdict(row);
    for (struct metric_comparison *m = c->metrics; m < end; m++)
        for (uint32_t f = 1; m->metric && f < comparison_function_count(c); f++)
            withdraw_verdict(&m->rows[f]);
}

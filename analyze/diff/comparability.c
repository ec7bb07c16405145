/* Whether the runs can be compared at all, and what differs between them besides their costs. */
#include <math.h>

#include "analyze/diff/stages.h"

#define MOST_LOST_SHARE 0.05

static const char *run_title(struct comparison *c, size_t index)
{
    return comparison_say(c, "%s run \"%s\"", index < c->runs->base.len ? "base" : "new",
                          run_set_at(c->runs, index)->name);
}

static bool has_weight(const struct profile *profile)
{
    return profile->metric && (profile->total != 0 || profile->functions.len);
}

static bool is_empty(const struct run_record *run)
{
    return !has_weight(&run->profiles[PLACE_HOST]) && !has_weight(&run->profiles[PLACE_DEVICE]);
}

static bool has_kernels(const struct run_record *run)
{
    return has_weight(&run->profiles[PLACE_DEVICE]) && run->kernels != 0;
}

/* "cycles:P" is "cycles": perf's p and P only say how precisely an event is placed. */
static struct str without_precision(const char *metric)
{
    struct str name = str_from(metric), rest = name;
    while (str_cut_suffix(&rest, "p") || str_cut_suffix(&rest, "P"))
        continue;
    return str_cut_suffix(&rest, ":") || str_ends(rest, ":u") || str_ends(rest, ":k") ? rest : name;
}

/* Time is time, whatever a collector calls it; and shares have no unit. */
static bool can_pair(const struct comparison *c, const struct profile *a, const struct profile *b)
{
    return a->inclusive == b->inclusive &&
           (c->by_shares || (a->unit == b->unit &&
                             (a->unit == UNIT_NS || str_equal(without_precision(a->metric),
                                                              without_precision(b->metric)))));
}

/* Runs that have nothing are problems already: they count as costing nothing. */
static void pair_metric(struct comparison *c, enum place place, const char **mismatch)
{
    const struct profile *first = NULL, *other = NULL;
    for (size_t i = 0; i < run_set_count(c->runs); i++) {
        const struct run_record *run = run_set_at(c->runs, i);
        const struct profile *profile = &run->profiles[place];
        if (!has_weight(profile)) {
            if (place == PLACE_HOST && !is_empty(run))
                return;
        } else if (!first) {
            first = profile;
        } else if (!can_pair(c, first, profile)) {
            *mismatch = comparison_say(c, "the %s has %s (%s) where the first has %s (%s)",
                                       run_title(c, i), profile->metric, unit_name(profile->unit),
                                       first->metric, unit_name(first->unit));
            return;
        } else if (strcmp(first->metric, profile->metric) != 0) {
            other = profile;
        }
    }
    if (!first)
        return;
    c->metrics[place] =
        (struct metric_comparison){first->metric, c->by_shares ? UNIT_PERCENT : first->unit, place,
                                   first, allowance_for(first, place, c->budget->drift)};
    if (other)
        VEC_PUSH(&c->differences,
                 comparison_say(c, "metric: %s → %s", first->metric, other->metric));
}

static double run_size(const struct run_record *run)
{
    const struct profile *host = &run->profiles[PLACE_HOST];
    double total =
        host->metric ? host->total * fmax(host->period, 1) : run->profiles[PLACE_DEVICE].total;
    return total / fmax(run->steps, 1);
}

static double usual_size(const run_list *side)
{
    double *sizes = NEW_ARRAY(double, side->len);
    for (size_t i = 0; i < side->len; i++)
        sizes[i] = run_size(&side->items[i]);
    double usual = median_of(sizes, side->len);
    free(sizes);
    return usual;
}

static double event_count(const struct run_record *run)
{
    double count = 0;
    for (const struct profile *p = run->profiles; p < run->profiles + N_PLACES; p++) {
        count += p->grain > 0 ? p->total / p->grain : 0;
        VEC_FOR (cost, &p->functions)
            count += cost->calls;
    }
    return count;
}

/* NULL for a sound run. */
static const char *fault_of(struct comparison *c, const struct run_record *run, double usual,
                            bool any_kernels)
{
    double ranks = c->runs->base.items[0].ranks;
    if (is_empty(run))
        return c->runs->metric ? comparison_say(c, "has no %s", c->runs->metric) : "is empty";
    if (run->truncated)
        return "was cut short";
    if (any_kernels && !has_kernels(run))
        return "has no kernels, while others have";
    if (run->lost > MOST_LOST_SHARE * (run->lost + event_count(run)))
        return comparison_say(c, "lost %.0f%% of its samples or events",
                              100 * run->lost / (run->lost + event_count(run)));
    if (run->ranks && ranks && run->ranks != ranks)
        return comparison_say(c, "has %.0f of the first run's %.0f ranks", run->ranks, ranks);
    if (!c->by_shares && run_size(run) < COLLAPSED_SHARE * usual)
        return comparison_say(c, "costs %.0f%% of what its repeats do: it may have ended early",
                              100 * run_size(run) / usual);
    return NULL;
}

static void find_problems(struct comparison *c)
{
    const struct run_set *runs = c->runs;
    const double usual[] = {usual_size(&runs->base), usual_size(&runs->new)};
    bool any_kernels = false;
    for (size_t i = 0; i < run_set_count(runs); i++)
        any_kernels |= has_kernels(run_set_at(runs, i));
    for (size_t i = 0; i < run_set_count(runs); i++) {
        const struct run_record *run = run_set_at(runs, i);
        const char *fault = fault_of(c, run, usual[i >= runs->base.len], any_kernels);
        if (fault)
            VEC_PUSH(&c->problems, comparison_say(c, "The %s %s.", run_title(c, i), fault));
        if (run->sums_repeats)
            VEC_PUSH(&c->method,
                     comparison_say(c, "The %s is the sum of several captures.", run_title(c, i)));
    }
}

static const char *fact_of(const struct run_record *run, const char *name)
{
    VEC_FOR (fact, &run->facts)
        if (strcmp(fact->name, name) == 0)
            return fact->value;
    return NULL;
}

/* The first value on the new side that no run of the base has. */
static const char *changed_fact(const struct run_set *runs, const char *name)
{
    VEC_FOR (new, &runs->new) {
        const char *value = fact_of(new, name);
        VEC_FOR (base, &runs->base)
            if (value && fact_of(base, name) && strcmp(fact_of(base, name), value) == 0)
                value = NULL;
        if (value)
            return value;
    }
    return NULL;
}

static void find_differences(struct comparison *c)
{
    enum { MOST_BUILDS = 5 };
    size_t builds = 0;
    VEC_FOR (fact, &c->runs->base.items[0].facts) {
        const char *value = changed_fact(c->runs, fact->name);
        if (value && (!str_starts(str_from(fact->name), "build of") || ++builds <= MOST_BUILDS))
            VEC_PUSH(&c->differences,
                     comparison_say(c, "%s: %.200s → %.200s", fact->name, fact->value, value));
    }
    if (builds > MOST_BUILDS)
        VEC_PUSH(&c->differences,
                 comparison_say(c, "the builds of %zu more modules", builds - MOST_BUILDS));
}

static bool all_have(const struct comparison *c, enum place place)
{
    bool all = c->metrics[place].metric != NULL;
    for (size_t i = 0; i < run_set_count(c->runs); i++)
        all &= has_weight(&run_set_at(c->runs, i)->profiles[place]);
    return all;
}

bool comparability_check(struct comparison *c, struct error *err)
{
    const char *mismatch = NULL;
    for (int place = 0; place < N_PLACES; place++)
        pair_metric(c, place, &mismatch);
    if (mismatch && !all_have(c, PLACE_HOST) && !all_have(c, PLACE_DEVICE))
        return error_set(err,
                         "the runs have no metric in common: %s\n"
                         "name one with --metric, or compare their shares with --shares",
                         mismatch);
    if (mismatch)
        VEC_PUSH(&c->method, comparison_say(c, "One metric was left out: %s.", mismatch));
    if (!c->metrics[PLACE_HOST].metric && !c->metrics[PLACE_DEVICE].metric)
        return c->runs->metric
                   ? error_set(err,
                               "no run has any \"%s\"; `tracelite analyze metrics` lists theirs",
                               c->runs->metric)
                   : error_set(err, "there is nothing to compare: no run has any cost in view");
    find_problems(c);
    find_differences(c);
    return true;
}

/* Compares two sets of runs: what changed, how surely, and why. docs/regressions.md has the method.
 */
#pragma once

#include "analyze/diff/budget.h"
#include "analyze/diff/noise.h"

/* In the order in which rows are listed. */
enum verdict {
    VERDICT_REGRESSED,
    VERDICT_IMPROVED,
    VERDICT_INCONCLUSIVE,
    VERDICT_UNCHANGED,
    N_VERDICTS
};

extern const char *const verdict_names[N_VERDICTS];

/* Why a change, however large, does not count. */
enum excuse {
    EXCUSE_NONE,
    EXCUSE_MOVED,   /* the cost went to or came from another name */
    EXCUSE_WAITING, /* the host waits for a change that is listed */
    EXCUSE_BUDGET,  /* the budget ignores or allows it */
    EXCUSE_CONTEXT, /* it depends on more than the program, and is only shown */
};

/* A function, or a quantity of the whole run. Costs are means over a side's runs. */
struct change {
    struct str name;
    uint32_t function; /* 0 for the whole run */
    const char *metric;
    enum unit unit;
    bool with_callees;
    double base, new;
    double base_calls, new_calls; /* 0 if not recorded */
    const double *values;         /* by run, as the layout says */
    double share;                 /* the larger of its two costs, over the larger total */

    /* As fractions of the base. */
    double low, high;    /* the interval of the change */
    double net_of_drift; /* the change that the interval is about, if not the plain one; or 0 */
    double detectable;   /* the smallest growth that would have been a regression */

    enum verdict verdict;
    enum excuse excuse;
    bool suspect;    /* inconclusive, but unlikely to be chance */
    const char *why; /* NULL if there is nothing to say; printable, as all text below */
    const char *path;
};

/* Mean costs of the base and of the new side. */
struct cost_pair {
    double base, new;
};

/* The comparison of one metric. */
struct metric_comparison {
    const char *metric; /* NULL if the runs have none in common for this place */
    enum unit unit;
    enum place place;
    const struct profile *profile; /* the first run's */
    struct allowance allowance;
    struct noise noise;
    struct cost_pair total;
    double *values;          /* a series for each function of the catalog; the 0th is the total */
    struct change *rows;     /* by function of the catalog */
    struct cost_pair *paths; /* self cost, by path of the run set */
    bool is_broad;           /* most functions changed, by more than drift */
    double excused;          /* the change in cost that the budget lets pass */
};

typedef VEC(const char *) sentences;
typedef VEC(const struct change *) change_list;

struct comparison {
    const struct run_set *runs;
    const struct budget *budget;
    bool by_shares;
    struct layout layout;
    VEC(const struct run_record *) series_runs; /* in the order of the layout */
    double *work;                               /* by run: what its costs are multiplied by */
    struct metric_comparison metrics[N_PLACES];

    enum verdict verdict;
    const char *headline; /* follows the verdict's word */
    VEC(struct change) totals;
    change_list functions;  /* by verdict; the largest change first */
    sentences problems;     /* why the runs are not comparable */
    sentences explanations; /* of the runs as a whole */
    sentences differences;  /* in the machine or the build */
    sentences method;       /* what the verdict rests on */
    struct arena arena;
};

/* Borrows the runs and the budget. NULL if there is nothing to compare. */
struct comparison *comparison_new(const struct run_set *runs, const struct budget *budget,
                                  bool by_shares, struct error *err);
/* Accepts NULL. */
void comparison_free(struct comparison *comparison);

static inline double change_amount(const struct change *change)
{
    return change->new - change->base;
}

/* Regressed or improved. */
static inline bool change_is_shown(const struct change *change)
{
    return change->verdict == VERDICT_REGRESSED || change->verdict == VERDICT_IMPROVED;
}

/* "+12.5%", for a fraction. The text lasts to the end of the calling expression. */
struct quantity_text percent_change_text(double fraction);
/* The same, or "new" or "vanished". */
struct quantity_text change_text(double base, double new);

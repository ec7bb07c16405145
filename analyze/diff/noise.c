#include "analyze/diff/noise.h"

#include <math.h>

enum { MIN_FOR_SHIFT = 3, MIN_FOR_CROSS_SPREAD = 8 };

/* A shift that chance gives less often than this is no drift. */
#define SHIFT_TAIL 0.001
#define FULL_SAY_SHARE 0.01
#define LEAST_NOISE 1e-4
/* A doubling shows through the first, and through the second even in a small function. */
#define MOST_WIDENED_NOISE 0.12
#define MOST_NOISE_OF_MANY_CALLS 0.08

struct allowance allowance_for(const struct profile *profile, enum place place, double drift)
{
    struct allowance usual = profile && profile->exact ? (struct allowance){0.0025, 0.005}
                             : place == PLACE_DEVICE   ? (struct allowance){0.02, 0.025}
                                                       : (struct allowance){0.04, 0.035};
    if (isnan(drift))
        return usual;
    drift = fmax(drift, LEAST_NOISE);
    return (struct allowance){drift, drift * usual.function / usual.drift};
}

double log_ratio(double base, double new)
{
    double least = fmax(base, new) / 100;
    return least > 0 ? log(fmax(new, least) / fmax(base, least)) : 0;
}

static double per_run_to_difference(struct layout layout)
{
    return 1 / (double)layout.n_base + 1 / (double)layout.n_new;
}

/* Of log_ratio(). It is scaled so that, alone, it makes the score test of two Poisson counts,
 * which holds down to a count of 0. */
static double counting_variance(struct layout layout, const double grain[2], double base,
                                double new)
{
    double mean = (fabs(base) + fabs(new)) / 2, effect = log_ratio(base, new);
    double level = fabs(effect) > 1e-9 ? (new - base) / effect : mean;
    double grains = grain[0] / (double)layout.n_base + grain[1] / (double)layout.n_new;
    return mean > 0 ? mean * grains / squared(level) : 0;
}

/* How a series varies, and how much of that counting explains. */
struct scatter {
    struct spread spread;
    double counting;
};

static struct scatter scatter_in_history(struct layout layout, const double *values,
                                         const double *speeds, double grain)
{
    size_t first = layout.n_base + layout.n_new;
    double *steady = NEW_ARRAY(double, layout.n_history);
    for (size_t i = 0; i < layout.n_history; i++)
        steady[i] = values[first + i] / (speeds ? speeds[first + i] : 1);
    double mean = mean_of(steady, layout.n_history);
    struct scatter scatter = {spread_of_history(steady, layout.n_history),
                              mean > 0 ? grain / mean : 0};
    free(steady);
    return scatter;
}

/* `speeds` may be NULL. */
static struct scatter scatter_of(struct layout layout, const double *values, const double *speeds,
                                 const double grain[2])
{
    if (layout.n_history)
        return scatter_in_history(layout, values, speeds, grain[0]);
    const size_t ends[] = {0, layout.n_base, layout.n_base + layout.n_new};
    double squares = 0, level = 0, counting = 0, df = 0;
    for (int side = 0; side < 2; side++) {
        double n = (double)(ends[side + 1] - ends[side]), mean = 0;
        for (size_t run = ends[side]; run < ends[side + 1]; run++)
            mean += values[run] / (speeds ? speeds[run] : 1) / n;
        if (mean <= 0)
            continue;
        for (size_t run = ends[side]; run < ends[side + 1]; run++)
            squares += squared(values[run] / (speeds ? speeds[run] : 1) / mean - 1) * mean;
        level += (n - 1) * mean;
        counting += (n - 1) * grain[side];
        df += n - 1;
    }
    return df ? (struct scatter){{squares / level, df}, counting / level} : (struct scatter){0};
}

static void find_speeds(struct noise *noise, const double *const *series, size_t count,
                        size_t first, size_t n_runs, double grain, double allowance)
{
    struct weighted_value *ratios = NEW_ARRAY(struct weighted_value, count);
    double *means = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++)
        means[i] = mean_of(series[i] + first, n_runs);
    for (size_t run = first; run < first + n_runs; run++) {
        size_t n = 0;
        for (size_t i = 0; i < count; i++)
            if (means[i] > 0)
                ratios[n++] = (struct weighted_value){log_ratio(means[i], series[i][run]),
                                                      1 / (squared(allowance) + grain / means[i])};
        noise->speeds[run] = exp(weighted_median(ratios, n));
    }
    free(means);
    free(ratios);
}

/* The most that a function with the pooled variance would show by chance. */
static double plausible_variance(const struct scatter *s, double pooled)
{
    return (pooled + s->counting) * (1 + 4 * sqrt(2 / fmax(s->spread.df, 1)));
}

/* The variance beyond counting that most functions have. While the wild ones are the fewer, they
 * are left to their own runs, so that they do not blur the steady ones; else they count so far. */
static struct spread pool_functions(const struct noise *noise, const double *const *series,
                                    size_t count, double allowance)
{
    struct scatter *scatters = NEW_ARRAY(struct scatter, count);
    struct spread pooled = {squared(allowance)};
    for (size_t i = 0; count > 1 && i < count; i++) {
        scatters[i] = scatter_of(noise->layout, series[i], noise->speeds, noise->grain);
        /* The speeds took up one function's worth of it. */
        scatters[i].spread.variance *= (double)count / (double)(count - 1);
        pooled.df += scatters[i].spread.df * (double)(count - 1) / (double)count;
    }
    for (int round = 0; pooled.df > 0 && round < 12; round++) {
        double sum = 0, weights = 0;
        size_t n_wild = 0, n_seen = 0;
        for (const struct scatter *s = scatters; s < scatters + count; s++) {
            n_seen += s->spread.df > 0;
            n_wild += s->spread.variance > plausible_variance(s, pooled.variance);
        }
        for (const struct scatter *s = scatters; s < scatters + count; s++) {
            double weight = s->spread.df / squared(pooled.variance + s->counting);
            double most = plausible_variance(s, pooled.variance);
            if (s->spread.variance > most && n_wild * 2 <= n_seen)
                continue;
            sum += weight * (fmin(s->spread.variance, most) - s->counting);
            weights += weight;
        }
        pooled.variance = fmax(sum / weights, squared(allowance / 8));
    }
    free(scatters);
    return spread_temper(pooled, allowance);
}

struct difference {
    double effect, counting;
    double say; /* up to 1: a crowd of tiny functions must not outvote the large ones */
};

/* The typical difference: a median, so that the functions that did change do not move it. */
static void find_shift(struct noise *noise, const struct difference *differences, size_t count)
{
    struct weighted_value *effects = NEW_ARRAY(struct weighted_value, count);
    double own = noise->function.variance * per_run_to_difference(noise->layout);
    double weights = 0, weighted_variances = 0;
    for (size_t i = 0; i < count; i++) {
        const struct difference *d = &differences[i];
        effects[i] = (struct weighted_value){d->effect, d->say / (own + d->counting)};
        weights += effects[i].weight;
        weighted_variances += effects[i].weight * d->say;
    }
    noise->shift = weighted_median(effects, count);
    noise->shift_variance = count ? M_PI / 2 * weighted_variances / squared(weights) : 0;
    free(effects);
}

/* How far a function strays once in a great many runs. */
static double far_reach(struct spread spread)
{
    return sqrt(fmax(spread.variance, 0)) * student_quantile(1e-4, spread.df);
}

static struct spread at_most(struct spread spread, double variance)
{
    struct spread most = {variance, INFINITY};
    return far_reach(spread) > far_reach(most) ? most : spread;
}

/* With one run a side, most functions did not change, so how they differ is a measure of noise.
 * Only so far: were it unbounded, many real changes would hide each other. */
static void widen_by_cross_spread(struct noise *noise, const struct difference *differences,
                                  size_t count)
{
    const double median_of_square = 0.455;
    struct weighted_value *excess = NEW_ARRAY(struct weighted_value, count);
    double scale = per_run_to_difference(noise->layout);
    for (size_t i = 0; i < count; i++)
        excess[i] = (struct weighted_value){
            squared(differences[i].effect - noise->shift) / median_of_square -
                differences[i].counting,
            differences[i].say / (noise->function.variance * scale + differences[i].counting)};
    struct spread seen = {weighted_median(excess, count) / scale, (double)count};
    seen = at_most(seen, squared(MOST_WIDENED_NOISE));
    if (far_reach(seen) > far_reach(noise->function)) {
        noise->unwidened = noise->function.variance;
        noise->function = seen;
    }
    free(excess);
}

static void learn_shift(struct noise *noise, const double *const *series, size_t count)
{
    struct layout layout = noise->layout;
    struct difference *differences = NEW_ARRAY(struct difference, count);
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += fabs(mean_of(series[i], layout.n_base));
    size_t n = 0;
    for (size_t i = 0; i < count; i++) {
        double base = mean_of(series[i], layout.n_base);
        double new = mean_of(series[i] + layout.n_base, layout.n_new);
        if (base > 0 && new > 0)
            differences[n++] = (struct difference){
                log_ratio(base, new), counting_variance(layout, noise->grain, base, new),
                fmin(1, base / whole / FULL_SAY_SHARE)};
    }
    find_shift(noise, differences, n);
    if (isinf(noise->function.df) && n >= MIN_FOR_CROSS_SPREAD) {
        widen_by_cross_spread(noise, differences, n);
        find_shift(noise, differences, n);
    }
    free(differences);
    noise->n_judged = n;
    double reach = student_quantile(SHIFT_TAIL, noise->drift.df) *
                   sqrt(noise->drift.variance * per_run_to_difference(layout) +
                        noise->shift_variance / (double)MAX(n, 1));
    noise->shift_is_drift = n >= MIN_FOR_SHIFT && fabs(noise->shift) <= reach;
}

void noise_learn(struct noise *noise, const double *const *series, size_t count,
                 struct allowance allowance)
{
    struct layout l = noise->layout;
    noise->speeds = NEW_ARRAY(double, layout_width(l));
    find_speeds(noise, series, count, 0, l.n_base, noise->grain[0], allowance.function);
    find_speeds(noise, series, count, l.n_base, l.n_new, noise->grain[1], allowance.function);
    find_speeds(noise, series, count, l.n_base + l.n_new, l.n_history, noise->grain[0],
                allowance.function);
    noise->drift =
        spread_temper(scatter_of(l, noise->speeds, NULL, (double[2]){0}).spread, allowance.drift);
    noise->function = pool_functions(noise, series, count, allowance.function);
    learn_shift(noise, series, count);
}

void noise_free(struct noise *noise)
{
    free(noise->speeds);
}

/* Where functions differ widely, it is mostly those of a few calls, or it is no noise at all. */
struct noise noise_at_calls(const struct noise *noise, double calls)
{
    struct noise own = *noise;
    if (noise->unwidened > 0 && calls >= MANY_CALLS) {
        double most = fmax(noise->unwidened, squared(MOST_NOISE_OF_MANY_CALLS));
        own.function = at_most(noise->function, most);
        own.shift_variance *= fmin(1, own.function.variance / noise->function.variance);
    }
    return own;
}

/* The factor by which a function is noisier than most. The further it is from them, the less they
 * say about it, and the more it rests on its own few runs. */
static struct spread own_excess(const struct noise *noise, const double *values)
{
    struct scatter own = values ? scatter_of(noise->layout, values, noise->speeds, noise->grain)
                                : (struct scatter){0};
    if (own.spread.df <= 0)
        return (struct spread){1, noise->function.df};
    double excess = fmax(1, own.spread.variance / (noise->function.variance + own.counting));
    double borrowed_df = 3 + 80 / (excess * squared(excess)), df = borrowed_df + own.spread.df;
    return (struct spread){(borrowed_df + own.spread.df * excess) / df,
                           fmin(df, noise->function.df)};
}

struct margins noise_margins(const struct noise *noise, const double *values, double base,
                             double new, double tail)
{
    double scale = per_run_to_difference(noise->layout);
    struct spread excess = own_excess(noise, values);
    double own = excess.variance * (noise->function.variance * scale +
                                    counting_variance(noise->layout, noise->grain, base, new));
    double t = student_quantile(tail, excess.df);
    /* The two tests share the chance of a false alarm; the relative one, the keener, gets more. */
    double drift =
        student_quantile(tail / 3, noise->drift.df) * sqrt(noise->drift.variance * scale);
    return (struct margins){
        hypot(drift, t * sqrt(own)),
        noise->shift_is_drift ? t * sqrt(own + noise->shift_variance) : INFINITY,
    };
}

double noise_margin_alone(struct layout layout, const double *values, const double grain[2],
                          double allowance, double tail)
{
    struct scatter seen = scatter_of(layout, values, NULL, grain);
    seen.spread.variance = fmax(0, seen.spread.variance - seen.counting);
    struct spread spread = spread_temper(seen.spread, allowance);
    double counting = counting_variance(layout, grain, mean_of(values, layout.n_base),
                                        mean_of(values + layout.n_base, layout.n_new));
    return student_quantile(tail, spread.df) *
           sqrt(spread.variance * per_run_to_difference(layout) + counting);
}

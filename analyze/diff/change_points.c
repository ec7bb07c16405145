/* Binary segmentation of the logarithms. Each cut is the best over windows of every size, so that a
 * short bump in a long history is found too. */
#include "analyze/diff/change_points.h"

#include <math.h>
#include <stdint.h>

enum { SHORTEST_LEVEL = 2 };

struct span {
    size_t start, end;
};

/* `score` is the difference of the two means, in standard errors of a noise of 1. */
struct cut {
    size_t at;
    double score;
};

/* `sums[i]` is of the first i values. */
static double score_of(const double *sums, struct span span, size_t at)
{
    double left = (double)(at - span.start), right = (double)(span.end - at);
    return fabs((sums[span.end] - sums[at]) / right - (sums[at] - sums[span.start]) / left) /
           sqrt(1 / left + 1 / right);
}

static struct cut best_cut(const double *sums, struct span span, struct cut best)
{
    for (size_t at = span.start + SHORTEST_LEVEL; at + SHORTEST_LEVEL <= span.end; at++) {
        double score = score_of(sums, span, at);
        if (score > best.score)
            best = (struct cut){at, score};
    }
    return best;
}

static struct cut best_cut_in_windows(const double *sums, struct span span)
{
    struct cut best = {0};
    for (size_t width = span.end - span.start; width >= 2 * SHORTEST_LEVEL; width /= 2)
        for (size_t start = span.start; start + width / 2 < span.end; start += width / 2)
            best = best_cut(sums, (struct span){start, MIN(start + width, span.end)}, best);
    return best;
}

static int compare_indexes(const void *left, const void *right)
{
    return COMPARE(*(const size_t *)left, *(const size_t *)right);
}

static index_list split(const double *sums, size_t count, double least_score)
{
    index_list points = {0};
    VEC(struct span) pending = {0};
    VEC_PUSH(&pending, (struct span){0, count});
    while (pending.len) {
        struct span span = pending.items[--pending.len];
        struct cut cut = best_cut_in_windows(sums, span);
        if (cut.score <= least_score)
            continue;
        VEC_PUSH(&points, cut.at);
        VEC_PUSH(&pending, (struct span){span.start, cut.at});
        VEC_PUSH(&pending, (struct span){cut.at, span.end});
    }
    VEC_FREE(&pending);
    VEC_SORT(&points, compare_indexes);
    return points;
}

static struct span around(const index_list *points, size_t i, size_t count)
{
    return (struct span){i ? points->items[i - 1] : 0,
                         i + 1 < points->len ? points->items[i + 1] : count};
}

static bool holds(const double *values, const double *sums, struct span span, size_t at,
                  double least_score, double threshold)
{
    double before = median_of(values + span.start, at - span.start);
    double after = median_of(values + at, span.end - at);
    return score_of(sums, span, at) > least_score && fabs(after - before) > threshold * before;
}

/* Places each point between its neighbours, and drops the weakest that fails until all hold. */
static void settle(index_list *points, const double *values, const double *sums, size_t count,
                   double least_score, double threshold)
{
    for (;;) {
        struct cut weakest = {SIZE_MAX, INFINITY};
        for (size_t i = 0; i < points->len; i++) {
            struct span span = around(points, i, count);
            struct cut cut = best_cut(sums, span, (struct cut){points->items[i]});
            points->items[i] = cut.at;
            if (cut.score < weakest.score &&
                !holds(values, sums, span, cut.at, least_score, threshold))
                weakest = (struct cut){i, cut.score};
        }
        if (weakest.at == SIZE_MAX)
            return;
        points->len--;
        memmove(&points->items[weakest.at], &points->items[weakest.at + 1],
                (points->len - weakest.at) * sizeof *points->items);
    }
}

/* A value far from both its neighbours, on the same side of them, gives way to the nearer. At an
 * end, the two values next to it stand for them. */
static double without_spike(const double *logs, size_t count, size_t i, double reach)
{
    double a = logs[i ? i - 1 : 2], b = logs[i + 1 < count ? i + 1 : count - 3];
    double nearest = fmin(fmax(logs[i], fmin(a, b)), fmax(a, b));
    return fabs(logs[i] - nearest) > reach ? nearest : logs[i];
}

static double usual_level(const double *values, size_t count)
{
    double sum = 0, present = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fmax(values[i], 0);
        present += values[i] > 0;
    }
    return present ? sum / present : 0;
}

index_list change_points_find(const double *values, size_t count,
                              struct change_point_options options)
{
    const double spike_deviations = 3, cuts_tried_per_value = 4;
    double level = usual_level(values, count);
    if (count < 2 * SHORTEST_LEVEL || level <= 0)
        return (index_list){0};
    struct spread noise = spread_temper(spread_of_history(values, count), options.allowance);
    double deviation = sqrt(fmax(noise.variance, options.grain / level));
    double least_score =
        deviation *
        student_quantile(options.tail / (cuts_tried_per_value * (double)count), noise.df);

    double *logs = NEW_ARRAY(double, count), *sums = NEW_ARRAY(double, count + 1);
    for (size_t i = 0; i < count; i++)
        logs[i] = log(fmax(values[i], fmax(level / 100, options.grain / 2)));
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + without_spike(logs, count, i, spike_deviations * deviation);
    index_list points = split(sums, count, least_score);
    settle(&points, values, sums, count, least_score, options.threshold);
    free(logs);
    free(sums);
    return points;
}

void change_points_levels(const double *values, size_t count, const index_list *points,
                          double *levels)
{
    for (size_t i = 0, start = 0; i <= points->len; i++) {
        size_t end = i < points->len ? points->items[i] : count;
        double level = median_of(values + start, end - start);
        while (start < end)
            levels[start++] = level;
    }
}

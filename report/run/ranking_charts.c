/* Ranked bars: the first rows of an analyzer, each with its value and its share. */
#include "report/chart/scale.h"
#include "report/document.h"
#include "report/run/charts.h"

struct ranking {
    const char *title, *analyzer;
    const char *value, *share; /* columns; ”share” may be NULL */
    const char *name_column;
    /* In place of `name_column`. */
    const char *(*name)(struct arena *arena, const struct table *table, size_t row);
    enum ink ink;
};

const char *metric_heading(struct arena *arena, const char *metric)
{
    /* Other names, such as cycles:u, are the collector's own, and users know them so. */
    return metric && str_ends(str_from(metric), "_time")
               ? document_heading(arena, str_from(metric))
               : arena_printf(arena, "%s", metric ? metric : "Cost");
}

static struct chart *ranking_chart(struct results *results, size_t rows, struct ranking ranking)
{
    const struct table *table = results_top(results, ranking.analyzer);
    struct chart *chart = chart_new(ranking.title);
    struct arena *arena = &chart->arena;
    chart->x.unit = table_unit(table, ranking.value);
    struct chart_series *bars = chart_add_series(chart, NULL, SERIES_BARS, ranking.ink);
    for (size_t row = 0; row < table->n_rows && bars->points.len < rows; row++) {
        double value = table_real(table, row, ranking.value);
        if (value <= 0)
            continue;
        struct str name = ranking.name ? str_from(ranking.name(arena, table, row))
                                       : table_str(table, row, ranking.name_column);
        struct chart_point bar = {value, chart_add_name(chart, &chart->y, name)};
        if (ranking.share && table_has(table, row, ranking.share))
            bar.label = arena_printf(
                arena, "%s · %s", axis_value_text(&chart->x, value).text,
                unit_format(table_real(table, row, ranking.share), table_unit(table, ranking.share))
                    .text);
        chart_add_point(bars, bar);
    }
    return chart;
}

static struct chart *metric_ranking_chart(struct results *results, size_t rows,
                                          struct ranking ranking, const char *measure)
{
    struct query_metric metric = query_metric(results->query);
    ranking.ink = metric.on_device ? INK_GREEN : INK_BLUE;
    struct chart *chart = ranking_chart(results, rows, ranking);
    const char *title =
        arena_printf(&chart->arena, "%s%s", metric_heading(&chart->arena, metric.name), measure);
    chart->x.title = chart_text(chart, str_from(title));
    return chart;
}

struct chart *hotspots_chart(struct results *results, size_t rows)
{
    /* An inclusive metric has no self. */
    if (!table_has(results_top(results, "hotspots"), 0, "self"))
        return metric_ranking_chart(
            results, rows,
            (struct ranking){"Top functions", "hotspots", "total", "total_pct", "function"},
            ", callees included");
    return metric_ranking_chart(
        results, rows,
        (struct ranking){"Top functions", "hotspots", "self", "self_pct", "function"},
        ", callees excluded");
}

struct chart *modules_chart(struct results *results, size_t rows)
{
    return metric_ranking_chart(
        results, rows, (struct ranking){"Modules", "modules", "self", "self_pct", "module"},
        ", in the module's own code");
}

static const char *thread_name(struct arena *arena, const struct table *table, size_t row)
{
    bool several_ranks = false;
    for (size_t i = 0; i < table->n_rows; i++)
        several_ranks |= table_integer(table, i, "rank") != table_integer(table, row, "rank");
    struct str name = table_str(table, row, table_has(table, row, "thread") ? "thread" : "process");
    const char *label = arena_printf(arena, "%.*s", STR_ARG(name.len ? name : STR("thread")));
    const char *tid = arena_printf(arena, "%lld", (long long)table_integer(table, row, "tid"));
    if (table_has(table, row, "tid") && !strstr(label, tid))
        label = arena_printf(arena, "%s %s", label, tid);
    return several_ranks ? arena_printf(arena, "Rank %lld, %s",
                                        (long long)table_integer(table, row, "rank"), label)
                         : label;
}

struct chart *threads_chart(struct results *results, size_t rows)
{
    const char *title =
        query_metric(results->query).on_device ? "Busiest queues" : "Busiest threads";
    return metric_ranking_chart(
        results, rows,
        (struct ranking){title, "threads", "total", "total_pct", .name = thread_name}, "");
}

struct chart *kernels_chart(struct results *results, size_t rows)
{
    struct chart *chart =
        ranking_chart(results, rows,
                      (struct ranking){"Top kernels", "kernel-families", "total_ns", "total_pct",
                                       "name", .ink = INK_GREEN});
    chart->x.title = "GPU time, a template's instances together";
    return chart;
}

struct chart *operators_chart(struct results *results, size_t rows)
{
    struct chart *chart =
        ranking_chart(results, rows,
                      (struct ranking){"GPU time by operator", "operators", "gpu_self_ns",
                                       "gpu_pct", "name", .ink = INK_GREEN});
    chart->x.title = "GPU time that the operator itself launched";
    return chart;
}

struct chart *api_chart(struct results *results, size_t rows)
{
    struct chart *chart =
        ranking_chart(results, rows,
                      (struct ranking){"Calls to the GPU runtime", "api", "total_ns", "total_pct",
                                       "name", .ink = INK_PURPLE});
    chart->x.title = "Time on the host";
    return chart;
}

static const char *copy_name(struct arena *arena, const struct table *table, size_t row)
{
    struct str direction = table_str(table, row, "direction");
    struct str source = table_str(table, row, "source"), target = table_str(table, row, "target");
    if (!source.len || !target.len)
        return arena_printf(arena, "%.*s", STR_ARG(direction));
    return arena_printf(arena, "%.*s, %.*s to %.*s", STR_ARG(direction), STR_ARG(source),
                        STR_ARG(target));
}

struct chart *copies_chart(struct results *results, size_t rows)
{
    struct chart *chart =
        ranking_chart(results, rows,
                      (struct ranking){"Time in copies", "copies", "total_ns", "bandwidth",
                                       .name = copy_name, .ink = INK_ORANGE});
    chart->x.title = "GPU time";
    return chart;
}

#include "cli/analysis.h"
#include "cli/exporting.h"

static enum exit_status run(const struct invocation *call, struct error *err)
{
    const struct exporter *format = exporting_format(call, err);
    struct analysis analysis = {0};
    bool ok = format &&
              analysis_open_keeping(&analysis, call, call_operands(call), format->needs, err) &&
              exporting_write(call, format, analysis.query, err);
    analysis_close(&analysis);
    return exit_status_of(ok);
}

static const struct option options[] = {
    {"format", "FORMAT", "What to write; else the output's extension tells."},
    {"output", "FILE", "Write here instead of to standard output.", 'o'},
    {0},
};

const struct command export_command = {
    .name = "export",
    .usage = "SOURCE... --format FORMAT [-o OUT]",
    .summary = "Write a run in another tool's format.",
    .description = "folded has a line for each stack of one metric. The lines are sorted and the "
                   "same each time, so that a profile can live in version control.",
    .examples = "tracelite export perf.data --format folded -o cpu.folded\n"
                "tracelite export trace.json --metric gpu_time --step 3 -o step3.folded",
    .options = options,
    .groups = {&filter_options, &source_options},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};

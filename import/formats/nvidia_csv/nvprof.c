/* `nvprof --csv` (CUDA 8 to 12): the summary, `--print-gpu-trace`, `--print-api-trace`, and the
 * summaries of `--metrics` and `--events`.
 *
 * A row of units follows each header; sizes are powers of 1024. Times count from the start of the
 * process. Unified-memory counters are left out, and so is what the NVTX part repeats. */
#include "import/formats/nvidia_csv/trace.h"
#include "import/readers/gpu_names.h"
#include "import/readers/kernel_figures.h"
#include "import/readers/timing_table.h"

struct output {
    struct builder *b;
    struct intern devices;
    struct kernel_figures figures;
    bool lists_calls, lists_ranges; /* as the last title said */
};

static void read_title(void *context, struct delimited *table, struct str line)
{
    (void)table;
    struct output *output = context;
    if (str_contains(line, "Profiling result"))
        output->lists_calls = output->lists_ranges = false;
    output->lists_calls |= str_contains(line, "API calls:");
    output->lists_ranges |= str_contains(line, "NVTX result");
}

/* Up to CUDA 8 a kernel's name ends in its correlation: "name [1183]". */
static struct maybe take_correlation(struct delimited *table, struct str *name)
{
    struct str rest = *name, before, digits;
    int64_t number;
    if (!str_cut_suffix(&rest, "]") || !str_split_last(rest, '[', &before, &digits) ||
        !str_cut_suffix(&before, " ") || !number_parse_integer(digits, &number))
        return delimited_integer(table, TRACE_CORRELATION);
    *name = before;
    return known(number);
}

static void read_call(void *context, struct delimited *table)
{
    const struct output *output = context;
    struct str name = delimited_text(table, TRACE_NAME);
    if (str_starts(name, "[")) {
        delimited_note(table, NOTE_SKIPPED, "markers and unified-memory counters were left out");
        return;
    }
    /* A launch reads "cudaLaunchKernel (kernel [12])". */
    struct frame frame = gpu_api_frame(str_next_word(&name), STR(""));
    str_cut_suffix(&name, ")");
    trace_add_host_row(output->b, table, &frame, (struct args){0}, take_correlation(table, &name));
}

static void read_trace_row(void *context, struct delimited *table)
{
    struct output *output = context;
    struct str name = delimited_text(table, TRACE_NAME);
    bool is_on_host = delimited_text(table, TRACE_DEVICE).len < 2 &&
                      !delimited_integer(table, TRACE_STREAM).known;
    if (is_on_host || str_starts(name, "[Unified Memory")) {
        read_call(context, table);
        return;
    }
    struct maybe correlation = take_correlation(table, &name);
    trace_add_gpu_row(output->b, table, &output->devices, name, correlation);
}

enum { TYPE = TIMING_COLUMNS, AVERAGE };

static const struct delimited_column summary_columns[] = {
    TIMING_TABLE("Name", "Time", "Calls", NULL), [TYPE] = {.names = "Type"},
    [AVERAGE] = {"Avg", MEASURE_TIME, COLUMN_IN_HEADER, NULL}};

static void read_summary_row(void *context, struct delimited *table)
{
    struct output *output = context;
    struct str name = delimited_text(table, TIMING_NAME), type = delimited_text(table, TYPE);
    struct timing_row row = {0};
    enum copy_direction direction;
    if (type.len)
        output->lists_calls = !str_starts_nocase(type, "GPU");
    if (str_starts_nocase(type, "Range")) {
        row.frame = gpu_range_frame(name, STR(""));
    } else if (output->lists_ranges) {
        delimited_note(table, NOTE_SKIPPED,
                       "kernels and calls that are listed again by range were left out");
        return;
    } else {
        row.frame =
            output->lists_calls ? gpu_api_frame(name, STR("")) : gpu_work_frame(name, &direction);
    }
    timing_table_add(output->b, table, &row);
}

enum { KERNEL, COUNTER_NAME, COUNTER_AVERAGE };

static const struct delimited_column counter_columns[] = {
    [KERNEL] = {"Kernel", MEASURE_TEXT, COLUMN_IN_ROWS, NULL},
    [COUNTER_NAME] = {"Metric Name|Event Name", MEASURE_TEXT, COLUMN_IN_ROWS, NULL},
    [COUNTER_AVERAGE] = {"Avg", MEASURE_NUMBER, COLUMN_IN_HEADER, NULL},
};

static void read_counter_row(void *context, struct delimited *table)
{
    struct output *output = context;
    struct frame kernel = gpu_kernel_frame(delimited_text(table, KERNEL));
    struct str value = delimited_text(table, COUNTER_AVERAGE);
    size_t digits_end = value.len;
    while (digits_end && !char_is_digit(value.ptr[digits_end - 1]))
        digits_end--;
    struct kernel_counter counter = {.frame = builder_frame(output->b, &kernel),
                                     .name = delimited_text(table, COUNTER_NAME),
                                     .unit = str_skip(value, digits_end)};
    if (delimited_real(table, value, &counter.value))
        kernel_figures_add(&output->figures, output->b, &counter);
}

static const struct delimited_column gpu_trace_columns[] = {GPU_TRACE_COLUMNS(NULL, "Stream")};
static const struct delimited_column api_trace_columns[] = {
    HOST_TRACE_COLUMNS(NULL, COLUMN_OPTIONAL, COLUMN_OPTIONAL),
    {"Correlation_ID", MEASURE_NUMBER, COLUMN_IN_HEADER, NULL}};

static const struct delimited_layout layouts[] = {
    {DELIMITED_COLUMNS(gpu_trace_columns), .row = read_trace_row},
    {DELIMITED_COLUMNS(api_trace_columns), .row = read_call},
    {DELIMITED_COLUMNS(summary_columns), .row = read_summary_row},
    {DELIMITED_COLUMNS(counter_columns), .row = read_counter_row},
};

static const struct delimited_format format = {
    DELIMITED_LAYOUTS(layouts), .remark_starts = "==|No kernels were|No API activities",
    .remark = read_title, .binary_sizes = true};

static enum match probe(struct str head)
{
    return delimited_probe(head, &format);
}

static bool read_output(struct input *in, struct builder *b, const struct import_options *options,
                        struct error *err)
{
    (void)options;
    struct output output = {.b = b};
    builder_account(b, ACCOUNT_EXPORT);
    bool ok = delimited_read(in, b, &format, &output, err);
    kernel_figures_end(&output.figures, b);
    intern_free(&output.devices);
    return ok;
}

const struct importer nvprof_csv_importer = {
    .name = "nvprof-csv",
    .summary = "NVIDIA nvprof summaries, traces and metrics, CSV",
    .collector = "nvprof",
    .probe = probe,
    .read = read_output,
};

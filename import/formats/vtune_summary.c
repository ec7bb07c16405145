/* Intel VTune's summary: `vtune -report summary`, as text, CSV (seen from 2019 to 2025) or XML.
 *
 * It gives the elapsed time, facts about the machine, the CPU time, and the few top hotspots; the
 * CPU time that those leave goes to [Others]. Ratios and advice are left out. The layout of the
 * XML is not published and no sample was seen: any element that names one of the same entries, in
 * an attribute, is read, with its value from another or from its text. */
#include "base/buffer.h"
#include "import/formats/vtune_frame.h"
#include "import/readers/delimited.h"
#include "import/readers/xml.h"

struct summary_report {
    struct builder *b;
    struct maybe cpu_time_ns;
    int64_t listed_ns; /* of the hotspots */
    bool has_entries, is_under_cpu;
    size_t time_place;       /* in the rows of a table of hotspots within the CSV; 0 outside one */
    struct buffer open_name; /* of the XML element whose text is awaited */
};

static void add_time(struct summary_report *report, struct stack_id stack, int64_t ns)
{
    struct metric metric = {.name = STR("cpu_time"), .unit = UNIT_NS};
    builder_sample(report->b, &(struct sample){.metric = builder_metric(report->b, &metric),
                                               .stack = stack,
                                               .value = ns});
}

static struct stack_id stack_of(struct builder *b, struct str function, struct str module)
{
    return builder_stack(b, NO_STACK, vtune_frame(b, (struct frame){.name = function}, module));
}

static void add_hotspot(struct summary_report *report, struct str function, struct str module,
                        struct maybe ns)
{
    if (ns.value <= 0 || ns.value > INT64_MAX - report->listed_ns)
        return;
    report->listed_ns += ns.value;
    add_time(report, stack_of(report->b, function, str_is(module, "N/A") ? STR("") : module),
             ns.value);
}

static bool is_time_entry(struct str name)
{
    return str_is_nocase(name, "Elapsed Time") || str_is_nocase(name, "CPU Time");
}

/* `ns` is the value of an entry that is a time. Later entries of the same name are parts. */
static void read_entry(struct summary_report *report, struct str name, struct str value,
                       struct maybe ns)
{
    static const struct {
        const char *name;
        enum fact fact;
    } facts[] = {{"Operating System", FACT_OS},
                 {"Computer Name", FACT_HOST},
                 {"Logical CPU Count", FACT_CPU_COUNT},
                 {"Application Command Line", FACT_COMMAND_LINE}};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (str_is_nocase(name, facts[i].name))
            builder_fact(report->b, facts[i].fact, value);
    if (report->is_under_cpu && str_is_nocase(name, "Name"))
        builder_fact(report->b, FACT_CPU, value);
    report->is_under_cpu = str_is_nocase(name, "CPU");
    if (!ns.known || ns.value < 0)
        return;
    if (str_is_nocase(name, "CPU Time") && !report->cpu_time_ns.known)
        report->cpu_time_ns = ns;
    else if (!report->has_entries)
        builder_elapsed(report->b, ns.value);
    report->has_entries = true;
}

static void read_table_entry(struct summary_report *report, struct delimited *table,
                             struct str name, struct str value)
{
    read_entry(report, name, value,
               is_time_entry(name) ? delimited_convert(table, value, MEASURE_TIME, STR("s"))
                                   : (struct maybe){0});
}

static void read_text_line(void *context, struct delimited *table, struct str line)
{
    /* The first entry may follow a progress message on its line. */
    size_t first = str_find(line, "Elapsed Time: ");
    if (first != STR_NOT_FOUND && str_contains(line, "Generating a report"))
        line = str_skip(line, first);
    struct str name = str_trim(str_next_field(&line, ':'));
    read_table_entry(context, table, name, str_trim(line));
}

enum { FUNCTION, CPU_TIME, MODULE };

static const struct delimited_column hotspot_columns[] = {
    [FUNCTION] = {"Function", MEASURE_TEXT, COLUMN_IN_ROWS, NULL},
    [CPU_TIME] = {"CPU Time", MEASURE_TIME, COLUMN_IN_ROWS, "s"},
    [MODULE] = {.names = "Module"},
};

static void read_text_hotspot(void *context, struct delimited *table)
{
    add_hotspot(context, delimited_text(table, FUNCTION), delimited_text(table, MODULE),
                delimited_integer(table, CPU_TIME));
}

enum { ENTRY_NAME, ENTRY_VALUE };

static const struct delimited_column entry_columns[] = {
    [ENTRY_NAME] = {"Metric Name", MEASURE_TEXT, COLUMN_IN_HEADER, NULL},
    [ENTRY_VALUE] = {"Metric Value", MEASURE_NUMBER, COLUMN_IN_HEADER, NULL},
    {"Hierarchy Level", MEASURE_NUMBER, COLUMN_IN_HEADER, NULL},
};

/* A table within the CSV is a row of headings and then its rows, each behind a level. */
static void read_csv_row(void *context, struct delimited *table)
{
    struct summary_report *report = context;
    struct str name = delimited_text(table, ENTRY_NAME), value = delimited_text(table, ENTRY_VALUE);
    struct str time = delimited_cell(table, report->time_place);
    if (report->time_place && time.len && char_is_digit(time.ptr[0])) {
        add_hotspot(report, name, value, delimited_convert(table, time, MEASURE_TIME, STR("s")));
        return;
    }
    report->time_place = 0;
    for (size_t place = 3; str_is_nocase(name, "Function") && delimited_cell(table, place).len;
         place++)
        if (str_is_nocase(delimited_cell(table, place), "CPU Time"))
            report->time_place = place;
    read_table_entry(report, table, name, value);
}

static const struct delimited_layout layouts[] = {
    {DELIMITED_COLUMNS(entry_columns), .row = read_csv_row, .has_longer_rows = true},
    {DELIMITED_COLUMNS(hotspot_columns), .row = read_text_hotspot},
};

static const struct delimited_format format = {DELIMITED_LAYOUTS(layouts), .remark = read_text_line,
                                               .may_lack_tables = true,
                                               .remark_starts = "vtune: |amplxe: |war:"};

static struct str first_attribute(const struct xml_attributes *attributes, const char *const *names)
{
    for (; *names; names++)
        if (xml_attribute(attributes, *names).len)
            return xml_attribute(attributes, *names);
    return (struct str){0};
}

static void read_xml_entry(struct summary_report *report, struct str name, struct str value)
{
    struct maybe ns = {0};
    struct str seconds = value;
    str_cut_suffix(&seconds, "s");
    ns.known = is_time_entry(name) && number_parse_scaled(seconds, 9, &ns.value);
    read_entry(report, name, value, ns);
}

static void start_element(void *context, struct str element,
                          const struct xml_attributes *attributes)
{
    (void)element;
    struct summary_report *report = context;
    struct str name =
        first_attribute(attributes, (const char *const[]){"displayName", "title", "name", NULL});
    struct str value =
        first_attribute(attributes, (const char *const[]){"value", "formattedValue", NULL});
    if (!name.len)
        return;
    buffer_clear(&report->open_name);
    if (value.len || str_is(name, "CPU"))
        read_xml_entry(report, name, value);
    else
        buffer_add(&report->open_name, name);
}

static void end_element(void *context, struct str element, struct str text)
{
    (void)element;
    struct summary_report *report = context;
    if (report->open_name.len && text.len)
        read_xml_entry(report, buffer_str(&report->open_name), text);
    buffer_clear(&report->open_name);
}

static enum match probe(struct str head)
{
    if (delimited_first_layout(head, &format) == &layouts[0])
        return MATCH_DIALECT; /* its table of hotspots looks like a report of its own */
    bool is_xml = xml_root_name(head).len > 0;
    if (!str_contains(head, is_xml ? "\"Elapsed Time\"" : "Elapsed Time: "))
        return MATCH_NO;
    bool is_vtune = str_contains(head, "Collection and Platform Info") ||
                    str_contains(head, "Paused Time") || str_contains(head, "Top Hotspots");
    return is_vtune ? MATCH_DIALECT : MATCH_NO;
}

static bool read_summary(struct input *in, struct builder *b, const struct import_options *options,
                         struct error *err)
{
    (void)options;
    struct summary_report report = {.b = b};
    bool ok = xml_root_name(input_peek(in, IMPORTER_HEAD_BYTES)).len
                  ? xml_read(in, &(struct xml_handler){start_element, end_element, &report}, err)
                  : delimited_read(in, b, &format, &report, err);
    buffer_free(&report.open_name);
    if (report.cpu_time_ns.value > report.listed_ns)
        add_time(&report, stack_of(b, STR("[Others]"), STR("")),
                 report.cpu_time_ns.value - report.listed_ns);
    return ok && (report.has_entries || error_in(err, input_path(in),
                                                 "found neither the elapsed time nor the CPU time "
                                                 "of a VTune summary; export it with -format csv"));
}

const struct importer vtune_summary_importer = {
    .name = "vtune-summary",
    .summary = "Intel VTune summary reports, text, CSV or XML",
    .probe = probe,
    .read = read_summary,
};

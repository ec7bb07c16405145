#include "report/diff/tables.h"

#include <math.h>

#include "base/text.h"

static const char *const excuse_names[] = {NULL, "moved", "waiting", "budget", "context"};

struct cell diff_number_cell(double value)
{
    int64_t whole;
    if (!isfinite(value))
        return (struct cell){CELL_NULL};
    return number_round(value, &whole) && (double)whole == value ? cell_integer(whole)
                                                                 : cell_real(value);
}

struct cell diff_percent_cell(double fraction)
{
    return diff_number_cell(round(fraction * 1e5) / 1e3);
}

struct cell diff_text_cell(const char *text)
{
    return text && *text ? cell_text(str_from(text)) : (struct cell){CELL_NULL};
}

static const struct column exact_columns[] = {
    {"function"},   {"base"},           {"new"},    {"verdict"}, {"change_pct"}, {"low_pct"},
    {"high_pct"},   {"detectable_pct"}, {"level"},  {"metric"},  {"unit"},       {"module"},
    {"base_calls"}, {"new_calls"},      {"excuse"}, {"why"},     {"path"},
};

static void add_exact_row(struct table *table, const struct comparison *c, const struct change *row)
{
    bool has_calls = row->base_calls > 0 || row->new_calls > 0;
    table_add_row(table,
                  (struct cell[]){
                      cell_text(row->name),
                      diff_number_cell(row->base),
                      diff_number_cell(row->new),
                      diff_text_cell(verdict_names[row->verdict]),
                      diff_percent_cell(change_amount(row) / fabs(row->base)),
                      diff_percent_cell(row->low),
                      diff_percent_cell(row->high),
                      diff_percent_cell(row->detectable),
                      diff_text_cell(!row->function      ? "run"
                                     : row->with_callees ? "total"
                                                         : "self"),
                      diff_text_cell(row->metric),
                      diff_text_cell(unit_name(row->unit)),
                      diff_text_cell(c->runs->catalog.entries.items[row->function].module.ptr),
                      diff_number_cell(has_calls ? row->base_calls : NAN),
                      diff_number_cell(has_calls ? row->new_calls : NAN),
                      diff_text_cell(excuse_names[row->excuse]),
                      diff_text_cell(row->why),
                      diff_text_cell(row->path),
                  });
}

struct table *diff_exact_table(const struct comparison *c, bool with_totals, bool with_functions,
                               size_t limit)
{
    struct table *table = table_new(exact_columns, COUNT_OF(exact_columns));
    for (size_t i = 0; with_totals && i < c->totals.len; i++)
        add_exact_row(table, c, &c->totals.items[i]);
    for (size_t i = 0; with_functions && i < c->functions.len && (!limit || i < limit); i++)
        add_exact_row(table, c, c->functions.items[i]);
    return table;
}

bool diff_is_notable(const struct comparison *c, const struct change *row)
{
    bool is_one_sided = row->base == 0 || row->new == 0;
    bool is_large = fabs(log_ratio(row->base, row->new)) > c->budget->threshold;
    return change_is_shown(row) || row->suspect ||
           (row->share >= c->budget->min_share && (is_one_sided || (row->excuse && is_large)));
}

const char *diff_interval_text(const struct change *row, struct arena *arena)
{
    if (isnan(row->low))
        return "";
    return arena_printf(arena, "%s to %s", percent_change_text(row->low).text,
                        percent_change_text(row->high).text);
}

const char *diff_reason_text(const struct change *row, struct arena *arena)
{
    if (!row->path)
        return row->why;
    return arena_printf(arena, "%s%sin %s", row->why ? row->why : "", row->why ? "; " : "",
                        row->path);
}

static struct table *people_table(const char *heading)
{
    const struct column columns[] = {
        {heading, "What is compared."},
        {"verdict"},
        {"base", .unit_by_row = true},
        {"new", .unit_by_row = true},
        {"change"},
        {"interval", "Of the change.", .minor = true},
        {"metric", "If there are two.", .minor = true},
        {"why", "And along which call path.", .prose = true},
        {"unit", .hidden = true},
    };
    return table_new(columns, COUNT_OF(columns));
}

/* A mean of counts has more digits than meaning. */
static struct cell people_cost(double value, enum unit unit)
{
    const double least_rounded = 10;
    return cell_real(unit != UNIT_PERCENT && fabs(value) >= least_rounded ? round(value) : value);
}

static void add_people_row(struct table *table, const struct comparison *c,
                           const struct change *row)
{
    bool has_both = c->metrics[PLACE_HOST].metric && c->metrics[PLACE_DEVICE].metric;
    struct str name = row->name;
    if (row->with_callees)
        name = str_from(arena_printf(&table->arena, "%.*s and callees", STR_ARG(name)));
    table_add_row(table, (struct cell[]){
                             cell_text(name),
                             diff_text_cell(verdict_names[row->verdict]),
                             people_cost(row->base, row->unit),
                             people_cost(row->new, row->unit),
                             diff_text_cell(change_text(row->base, row->new).text),
                             diff_text_cell(diff_interval_text(row, &table->arena)),
                             diff_text_cell(has_both && row->function ? row->metric : NULL),
                             diff_text_cell(diff_reason_text(row, &table->arena)),
                             diff_text_cell(unit_name(row->unit)),
                         });
}

struct table *diff_totals_table(const struct comparison *c)
{
    struct table *table = people_table("whole_run");
    VEC_FOR (row, &c->totals)
        add_people_row(table, c, row);
    return table;
}

struct table *diff_notable_table(const struct comparison *c, size_t limit, size_t *left_out)
{
    struct table *table = people_table("function");
    *left_out = 0;
    VEC_FOR (row, &c->functions) {
        if (!diff_is_notable(c, *row))
            continue;
        if (limit && table->n_rows == limit)
            ++*left_out;
        else
            add_people_row(table, c, *row);
    }
    return table;
}

static int compare_shares(const void *left, const void *right)
{
    const struct change *a = *(const struct change *const *)left;
    const struct change *b = *(const struct change *const *)right;
    return a->share != b->share ? COMPARE(b->share, a->share) : str_compare(a->name, b->name);
}

change_list diff_by_share(const struct comparison *c)
{
    change_list rows = {0};
    VEC_FOR (row, &c->functions)
        VEC_PUSH(&rows, *row);
    VEC_SORT(&rows, compare_shares);
    return rows;
}

struct table *diff_costliest_table(const struct comparison *c, size_t limit)
{
    struct table *table = people_table("function");
    change_list rows = diff_by_share(c);
    for (size_t i = 0; i < MIN(limit, rows.len); i++)
        add_people_row(table, c, rows.items[i]);
    VEC_FREE(&rows);
    return table;
}

const char *diff_verdict_text(const struct comparison *c, struct arena *arena)
{
    const char *word = verdict_names[c->verdict];
    return arena_printf(arena, "%c%s: %s", word[0] - 'a' + 'A', word + 1, c->headline);
}

static const char *side_text(const run_list *side, struct arena *arena)
{
    const char *name = text_printable(arena, str_from(side->items[0].name)).ptr;
    return side->len > 1 ? arena_printf(arena, "%s and %zu more", name, side->len - 1) : name;
}

const char *diff_subject_text(const struct comparison *c, struct arena *arena)
{
    return arena_printf(arena, "Base: %s. New: %s.%s", side_text(&c->runs->base, arena),
                        side_text(&c->runs->new, arena),
                        c->by_shares ? " Compared as shares of each run." : "");
}

const char *diff_rest_text(const struct comparison *c, size_t left_out, struct arena *arena)
{
    size_t quiet = 0;
    VEC_FOR (row, &c->functions)
        quiet += !diff_is_notable(c, *row);
    const char *more =
        left_out
            ? arena_printf(arena, "%zu more changed or may have; --limit 0 lists them.", left_out)
            : NULL;
    if (!quiet)
        return more;
    return arena_printf(arena, "%s%sNo change shows in %zu%s function%s.", more ? more : "",
                        more ? " " : "", quiet, quiet < c->functions.len ? " other" : "",
                        quiet == 1 ? "" : "s");
}

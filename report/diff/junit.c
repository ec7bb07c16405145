/* JUnit XML. A regression is a failure, runs that are not comparable an error, and what is in doubt
 * is skipped. */
#include "base/text.h"
#include "report/diff/tables.h"
#include "report/diff/writers.h"

enum outcome { PASSED, FAILED, IN_ERROR, SKIPPED, N_OUTCOMES };

struct suite {
    struct buffer cases;
    size_t counts[N_OUTCOMES];
    struct arena arena;
};

static void add_case(struct suite *suite, const char *group, struct str name, enum outcome outcome,
                     const char *message)
{
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    struct buffer *xml = &suite->cases;
    buffer_add_text(xml, "    <testcase classname=\"tracelite.");
    text_add_markup(xml, str_from(group));
    buffer_add_text(xml, "\" name=\"");
    text_add_markup(xml, name);
    buffer_printf(xml, "\"><%s", elements[outcome]);
    if (outcome != PASSED) {
        buffer_add_text(xml, " message=\"");
        text_add_markup(xml, str_from(message));
        buffer_add_char(xml, '"');
    }
    buffer_add_char(xml, '>');
    text_add_markup(xml, str_from(message));
    buffer_printf(xml, "</%s></testcase>\n", elements[outcome]);
    suite->counts[outcome]++;
}

static void add_row(struct suite *suite, const struct comparison *c, const struct change *row)
{
    const char *reason = diff_reason_text(row, &suite->arena);
    const char *message = arena_printf(
        &suite->arena, "%s: %s → %s (%s)%s%s", verdict_names[row->verdict],
        unit_format(row->base, row->unit).text, unit_format(row->new, row->unit).text,
        change_text(row->base, row->new).text, reason ? "; " : "", reason ? reason : "");
    enum outcome outcome = c->problems.len || row->verdict == VERDICT_INCONCLUSIVE ? SKIPPED
                           : row->verdict == VERDICT_REGRESSED                     ? FAILED
                                                                                   : PASSED;
    add_case(suite, row->function ? row->metric : "run", row->name, outcome, message);
}

void diff_write_junit(const struct comparison *c, FILE *out)
{
    struct suite suite = {0};
    struct buffer problems = {0};
    VEC_FOR (problem, &c->problems)
        buffer_printf(&problems, "%s%s", problems.len ? " " : "", *problem);
    add_case(&suite, "run", STR("comparable"), problems.len ? IN_ERROR : PASSED,
             problems.len ? buffer_text(&problems) : diff_verdict_text(c, &suite.arena));
    VEC_FOR (row, &c->totals)
        add_row(&suite, c, row);
    VEC_FOR (row, &c->functions)
        if ((*row)->share >= c->budget->min_share || change_is_shown(*row))
            add_row(&suite, c, *row);
    const size_t *n = suite.counts;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"tracelite diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
            n[PASSED] + n[FAILED] + n[IN_ERROR] + n[SKIPPED], n[FAILED], n[IN_ERROR], n[SKIPPED],
            buffer_text(&suite.cases));
    buffer_free(&problems);
    buffer_free(&suite.cases);
    arena_free(&suite.arena);
}

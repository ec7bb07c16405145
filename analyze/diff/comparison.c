#include <math.h>
#include <stdio.h>

#include "analyze/diff/stages.h"
#include "base/text.h"

const char *const verdict_names[N_VERDICTS] = {"regressed", "improved", "inconclusive",
                                               "unchanged"};

const char *comparison_say(struct comparison *c, const char *format, ...)
{
    struct error sentence = {0};
    va_list args;
    va_start(args, format);
    error_at_v(&sentence, NULL, (struct position){0}, format, args);
    va_end(args);
    return text_printable(&c->arena, str_from(sentence.cause)).ptr;
}

struct quantity_text percent_change_text(double fraction)
{
    struct quantity_text out = {"0.0%"};
    double percent = 100 * fraction;
    if (fabs(percent) >= 0.05)
        snprintf(out.text, sizeof out.text, "%+.*f%%", fabs(percent) < 99.95, percent);
    return out;
}

struct quantity_text change_text(double base, double new)
{
    if (base != 0 && new != 0)
        return percent_change_text((new - base) / fabs(base));
    return base != 0  ? (struct quantity_text){"vanished"}
           : new != 0 ? (struct quantity_text){"new"}
                      : percent_change_text(0);
}

static int compare_rows(const void *left, const void *right)
{
    const struct change *a = *(const struct change *const *)left;
    const struct change *b = *(const struct change *const *)right;
    if (a->verdict != b->verdict)
        return COMPARE(a->verdict, b->verdict);
    if (a->suspect != b->suspect)
        return COMPARE(b->suspect, a->suspect);
    /* As parts of their totals, so that the host's rows and the device's can be mixed. */
    double size_a = a->share * fabs(change_amount(a)) / fmax(fabs(a->base), fabs(a->new));
    double size_b = b->share * fabs(change_amount(b)) / fmax(fabs(b->base), fabs(b->new));
    if (size_a != size_b)
        return COMPARE(size_b, size_a);
    if (a->share != b->share)
        return COMPARE(b->share, a->share);
    int by_name = str_compare(a->name, b->name);
    return by_name ? by_name : COMPARE(a->function, b->function);
}

static void list_functions(struct comparison *c)
{
    for (const struct metric_comparison *m = c->metrics; m < c->metrics + N_PLACES; m++)
        for (uint32_t f = 1; m->metric && f < comparison_function_count(c); f++)
            if (m->rows[f].base != 0 || m->rows[f].new != 0)
                VEC_PUSH(&c->functions, &m->rows[f]);
    VEC_SORT(&c->functions, compare_rows);
}

static void compare_metric(struct comparison *c, struct metric_comparison *m)
{
    costs_gather(c, m);
    judge_functions(c, m);
    moved_find(c, m);
    callees_judge(c, m);
    whole_run_add_total(c, m);
    judge_remainder(c, m, &VEC_LAST(&c->totals));
    explain_rows(c, m);
}

struct comparison *comparison_new(const struct run_set *runs, const struct budget *budget,
                                  bool by_shares, struct error *err)
{
    struct comparison *c = NEW(struct comparison);
    *c = (struct comparison){runs, budget, by_shares};
    if (!comparability_check(c, err)) {
        comparison_free(c);
        return NULL;
    }
    work_lay_out(c);
    for (int place = 0; place < N_PLACES; place++)
        if (c->metrics[place].metric)
            compare_metric(c, &c->metrics[place]);
    whole_run_add_figures(c);
    explain_waiting(c);
    collapse_check(c);
    list_functions(c);
    summary_write(c);
    return c;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    for (int place = 0; place < N_PLACES; place++)
        noise_free(&comparison->metrics[place].noise);
    VEC_FREE(&comparison->series_runs);
    VEC_FREE(&comparison->totals);
    VEC_FREE(&comparison->functions);
    VEC_FREE(&comparison->problems);
    VEC_FREE(&comparison->explanations);
    VEC_FREE(&comparison->differences);
    VEC_FREE(&comparison->method);
    arena_free(&comparison->arena);
    free(comparison);
}

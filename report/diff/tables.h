/* A comparison's rows as tables: exact for programs, or worded for people. */
#pragma once

#include "analyze/diff/comparison.h"

/* `limit` is of functions; 0 is all. */
struct table *diff_exact_table(const struct comparison *c, bool with_totals, bool with_functions,
                               size_t limit);

/* Whether a person needs to see it: it changed, may have, or seems to and is explained. */
bool diff_is_notable(const struct comparison *c, const struct change *row);
/* In a terminal the reasons are wrapped under their rows. */
struct table *diff_totals_table(const struct comparison *c);
/* The notable functions. `left_out` tells how many more are notable. */
struct table *diff_notable_table(const struct comparison *c, size_t limit, size_t *left_out);
/* The costliest functions first, whatever their verdict. */
change_list diff_by_share(const struct comparison *c);
struct table *diff_costliest_table(const struct comparison *c, size_t limit);

/* These last as long as the arena. */
const char *diff_interval_text(const struct change *row, struct arena *arena);
/* The reason and the path; NULL if it has neither. */
const char *diff_reason_text(const struct change *row, struct arena *arena);
/* "Regressed: parse +31.0%." */
const char *diff_verdict_text(const struct comparison *c, struct arena *arena);
/* "base-0 and 4 more against new-0 and 4 more" */
const char *diff_subject_text(const struct comparison *c, struct arena *arena);
/* What the functions that are not listed amount to; NULL if there are none. */
const char *diff_rest_text(const struct comparison *c, size_t left_out, struct arena *arena);

/* Each gives NULL for what is not finite, or is empty. A number is an integer where it can be. */
struct cell diff_number_cell(double value);
struct cell diff_percent_cell(double fraction);
struct cell diff_text_cell(const char *text);

/* Table-valued SQL functions whose results are integers, without the virtual table's plumbing. */
#pragma once

#include "analyze/functions/packed.h"

enum { TABLE_FUNCTION_MAX_ARGUMENTS = 3 };

/* One evaluation: its arguments, and the rows that it has given so far. */
struct table_call;

struct table_function {
    const char *name;
    const char *columns;   /* their names, parted by commas; at most 31 */
    const char *arguments; /* likewise; those that a query leaves out are NULL */
    /* False after table_call_fail(). */
    bool (*compute)(struct table_call *call);
};

/* The description must outlive the connection. */
int table_function_register(sqlite3 *db, const struct table_function *function);

bool table_call_has(const struct table_call *call, int argument);
int64_t table_call_integer(const struct table_call *call, int argument, int64_t otherwise);
/* Fails unless the argument came from pack(), with at least that many columns. */
bool table_call_packed(struct table_call *call, int argument, size_t min_columns,
                       struct packed *table);
/* Whether the query reads the column, so that a costly one need not be computed. */
bool table_call_wants(const struct table_call *call, int column);
/* A cell for every column. Fails once the result is too large to be meant. */
bool table_call_emit(struct table_call *call, const int64_t *row);
/* Returns false. The cause must be a constant. */
bool table_call_fail(struct table_call *call, const char *cause);

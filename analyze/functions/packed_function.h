/* Table-valued SQL functions from packed rows to rows of integers. They may give a row for every
 * event, so only the columns that the query reads are kept. */
#pragma once

#include "analyze/functions/packed.h"

enum { PACKED_FUNCTION_MAX_ARGUMENTS = 3 };

/* One evaluation: its arguments, and the rows that it has given so far. */
struct packed_call;

struct packed_function {
    const char *name;
    const char *columns;   /* their names, parted by commas; at most 31 */
    const char *arguments; /* likewise; those that a query leaves out are NULL */
    /* False after packed_call_fail(). */
    bool (*compute)(struct packed_call *call);
};

/* The description must outlive the connection. */
void packed_function_register(sqlite3 *db, const struct packed_function *function);

bool packed_call_has(const struct packed_call *call, int argument);
int64_t packed_call_integer(const struct packed_call *call, int argument, int64_t otherwise);
/* Fails unless the argument came from pack(), with at least that many columns. */
bool packed_call_rows(struct packed_call *call, int argument, size_t min_columns,
                      struct packed *table);
/* Whether the query reads the column, so that a costly one need not be computed. */
bool packed_call_wants(const struct packed_call *call, int column);
/* A cell for every column. Fails once the result is too large to be meant. */
bool packed_call_emit(struct packed_call *call, const int64_t *row);
/* Returns false. The cause must be a constant. */
bool packed_call_fail(struct packed_call *call, const char *cause);

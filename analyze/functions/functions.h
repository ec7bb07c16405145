/* The C functions that analyzers call. A file adds its own with a line in functions.def. */
#pragma once

#include <sqlite3.h>

#include "analyze/table.h"

struct scope;

#define SQL_FUNCTIONS(name) void name##_functions_register(sqlite3 *db, struct scope *scope);
#include "analyze/functions/functions.def"
#undef SQL_FUNCTIONS

struct cells {
    VEC(struct cell) all;
};

/* A table-valued function whose rows are all made at once. */
struct table_function {
    const char *name;
    const char *columns;   /* "ts_ns, dur_ns" */
    const char *arguments; /* "direction, min_pct", all required; NULL for none */
    /* Pushes whole rows of cells. Their text is borrowed, and must outlive the statement. */
    bool (*fill)(struct scope *scope, sqlite3_value **arguments, struct cells *rows,
                 struct error *err);
};

/* `function` must outlive the connection. */
void table_function_register(sqlite3 *db, struct scope *scope,
                             const struct table_function *function);

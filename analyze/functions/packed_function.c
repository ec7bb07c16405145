#include "analyze/functions/packed_function.h"

#include "base/vec.h"

/* A gigabyte, as for SQLite's own blobs. */
#define MAX_RESULT_CELLS ((size_t)1 << 27)

struct function_table {
    sqlite3_vtab base;
    const struct packed_function *function;
    int n_columns;
};

struct packed_call {
    sqlite3_vtab_cursor base;
    sqlite3_value *arguments[PACKED_FUNCTION_MAX_ARGUMENTS]; /* only while computing */
    const char *failure;
    uint32_t wanted;    /* a bit for each column that the query reads; only those are kept */
    size_t width;       /* how many those are */
    uint8_t place[32];  /* of each of those in a kept row */
    VEC(int64_t) cells; /* row after row */
    size_t n_rows, row;
};

bool packed_call_has(const struct packed_call *call, int argument)
{
    return call->arguments[argument] != NULL;
}

int64_t packed_call_integer(const struct packed_call *call, int argument, int64_t otherwise)
{
    sqlite3_value *value = call->arguments[argument];
    return value && sqlite3_value_type(value) != SQLITE_NULL ? sqlite3_value_int64(value)
                                                             : otherwise;
}

bool packed_call_rows(struct packed_call *call, int argument, size_t min_columns,
                      struct packed *table)
{
    if (!call->arguments[argument] || !packed_from_value(call->arguments[argument], table))
        return packed_call_fail(call, "expected rows, as in (SELECT pack(a, b) FROM t)");
    if (table->n_rows && table->n_columns < min_columns)
        return packed_call_fail(call, "the packed rows have too few columns");
    return true;
}

bool packed_call_wants(const struct packed_call *call, int column)
{
    return call->wanted >> column & 1;
}

bool packed_call_emit(struct packed_call *call, const int64_t *row)
{
    if (MAX(call->cells.len, call->n_rows) > MAX_RESULT_CELLS)
        return packed_call_fail(call, "the result is too large; narrow it with a filter");
    VEC_RESERVE(&call->cells, call->cells.len + call->width);
    for (uint32_t rest = call->wanted; rest; rest &= rest - 1)
        call->cells.items[call->cells.len++] = row[__builtin_ctz(rest)];
    call->n_rows++;
    return true;
}

bool packed_call_fail(struct packed_call *call, const char *cause)
{
    call->failure = cause;
    return false;
}

static int connect_table(sqlite3 *db, void *description, int argc, const char *const *argv,
                         sqlite3_vtab **vtab, char **message)
{
    (void)argc, (void)argv, (void)message;
    const struct packed_function *function = description;
    sqlite3_str *schema = sqlite3_str_new(db);
    sqlite3_str_appendf(schema, "CREATE TABLE x(%s, ", function->columns);
    for (const char *c = function->arguments; *c; c++) {
        if (*c == ',')
            sqlite3_str_appendall(schema, " HIDDEN");
        sqlite3_str_appendchar(schema, 1, *c);
    }
    sqlite3_str_appendall(schema, " HIDDEN)");
    char *text = sqlite3_str_finish(schema);
    int status = text ? sqlite3_declare_vtab(db, text) : SQLITE_NOMEM;
    sqlite3_free(text);
    if (status != SQLITE_OK)
        return status;

    struct function_table *table = NEW(struct function_table);
    table->function = function;
    table->n_columns = 1;
    for (const char *c = function->columns; *c; c++)
        table->n_columns += *c == ',';
    *vtab = &table->base;
    return sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS);
}

static int disconnect_table(sqlite3_vtab *vtab)
{
    free(vtab);
    return SQLITE_OK;
}

static int plan_call(sqlite3_vtab *vtab, sqlite3_index_info *plan)
{
    const struct function_table *table = (struct function_table *)vtab;
    unsigned given = 0;
    for (int i = 0; i < plan->nConstraint; i++) {
        int argument = plan->aConstraint[i].iColumn - table->n_columns;
        if (argument < 0 || plan->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ ||
            given >> argument & 1)
            continue;
        if (!plan->aConstraint[i].usable)
            return SQLITE_CONSTRAINT;
        given |= 1U << argument;
        plan->aConstraintUsage[i].argvIndex = argument + 1;
        plan->aConstraintUsage[i].omit = 1;
    }
    plan->idxNum = (int)(plan->colUsed & ((1U << table->n_columns) - 1));
    /* Each scan computes everything anew, so the planner must make it the outermost loop. */
    plan->estimatedCost = 1e15;
    plan->estimatedRows = 1000;
    return SQLITE_OK;
}

static int open_call(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
    (void)vtab;
    *cursor = &NEW(struct packed_call)->base;
    return SQLITE_OK;
}

static int close_call(sqlite3_vtab_cursor *cursor)
{
    struct packed_call *call = (struct packed_call *)cursor;
    VEC_FREE(&call->cells);
    free(call);
    return SQLITE_OK;
}

static int evaluate_call(sqlite3_vtab_cursor *cursor, int wanted, const char *unused, int argc,
                         sqlite3_value **argv)
{
    (void)unused;
    struct packed_call *call = (struct packed_call *)cursor;
    struct function_table *table = (struct function_table *)cursor->pVtab;
    for (int i = 0; i < PACKED_FUNCTION_MAX_ARGUMENTS; i++)
        call->arguments[i] = i < argc ? argv[i] : NULL;
    call->wanted = (uint32_t)wanted;
    call->width = call->cells.len = call->n_rows = call->row = 0;
    for (int column = 0; column < table->n_columns; column++)
        if (packed_call_wants(call, column))
            call->place[column] = (uint8_t)call->width++;
    if (table->function->compute(call))
        return SQLITE_OK;
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg = sqlite3_mprintf("%s(): %s", table->function->name, call->failure);
    return SQLITE_ERROR;
}

static int next_row(sqlite3_vtab_cursor *cursor)
{
    ((struct packed_call *)cursor)->row++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
    const struct packed_call *call = (struct packed_call *)cursor;
    return call->row >= call->n_rows;
}

static int read_cell(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
    const struct packed_call *call = (struct packed_call *)cursor;
    if (column < 31 && packed_call_wants(call, column)) {
        int64_t cell = call->cells.items[call->row * call->width + call->place[column]];
        if (cell != PACKED_NULL)
            sqlite3_result_int64(context, cell);
    }
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = (sqlite3_int64)((struct packed_call *)cursor)->row;
    return SQLITE_OK;
}

void packed_function_register(sqlite3 *db, const struct packed_function *function)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_call,
        .xDisconnect = disconnect_table,
        .xOpen = open_call,
        .xClose = close_call,
        .xFilter = evaluate_call,
        .xNext = next_row,
        .xEof = is_at_end,
        .xColumn = read_cell,
        .xRowid = read_rowid,
    };
    sqlite3_create_module(db, function->name, &module, (void *)function);
}

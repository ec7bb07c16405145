#include "analyze/functions/packed.h"

#include "analyze/functions/packed_function.h"

/* The blob is the number of columns, then the cells row after row, all in native byte order. */
struct packing {
    VEC(int64_t) words;
};

static void pack_step(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct packing *packing = sqlite3_aggregate_context(context, sizeof *packing);
    if (!packing) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (!packing->words.len)
        VEC_PUSH(&packing->words, argc);
    VEC_RESERVE(&packing->words, packing->words.len + (size_t)argc);
    for (int i = 0; i < argc; i++) {
        int64_t cell = sqlite3_value_int64(argv[i]);
        bool is_null = !cell && sqlite3_value_type(argv[i]) == SQLITE_NULL;
        packing->words.items[packing->words.len++] = is_null ? PACKED_NULL : cell;
    }
}

static void pack_final(sqlite3_context *context)
{
    struct packing *packing = sqlite3_aggregate_context(context, 0);
    if (packing && packing->words.len)
        sqlite3_result_blob64(context, packing->words.items, packing->words.len * sizeof(int64_t),
                              free);
}

bool packed_from_value(sqlite3_value *value, struct packed *table)
{
    *table = (struct packed){0};
    if (sqlite3_value_type(value) != SQLITE_BLOB)
        return sqlite3_value_type(value) == SQLITE_NULL;
    const unsigned char *bytes = sqlite3_value_blob(value);
    size_t size = (size_t)sqlite3_value_bytes(value);
    uint64_t n_columns;
    if (size < sizeof n_columns || size % sizeof(int64_t))
        return false;
    memcpy(&n_columns, bytes, sizeof n_columns);
    size_t n_cells = size / sizeof(int64_t) - 1;
    if (!n_columns || n_cells % n_columns)
        return false;
    *table = (struct packed){bytes + sizeof n_columns, n_cells / n_columns, n_columns};
    return true;
}

static bool compute_unpack(struct packed_call *call)
{
    struct packed table;
    bool ok = packed_call_rows(call, 0, 1, &table);
    for (size_t row = 0; ok && row < table.n_rows; row++) {
        int64_t cells[6];
        for (size_t column = 0; column < COUNT_OF(cells); column++)
            cells[column] = packed_cell(&table, row, column);
        ok = packed_call_emit(call, cells);
    }
    return ok;
}

void packed_functions_register(sqlite3 *db, struct scope *scope)
{
    static const struct packed_function unpack = PACKED_FUNCTION(
        "unpack", "value1, value2, value3, value4, value5, value6", "rows", 0, compute_unpack);
    table_function_register(db, scope, &unpack.table);
    sqlite3_create_function(db, "pack", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, NULL,
                            pack_step, pack_final);
}

#include "store/runs.h"

static void add_label_test(sqlite3_str *query, struct label label)
{
    sqlite3_str_appendf(query,
                        " AND EXISTS (SELECT 1 FROM main.label AS l WHERE l.key BETWEEN r.base AND "
                        "r.base + %lld AND l.name = '%.*q' AND l.value = '%.*q')",
                        (long long)RUN_LAST_ID, STR_ARG(label.name), STR_ARG(label.value));
}

/* A comma parts two labels only if another name and "=" follow it. */
static struct label next_label(struct str *rest)
{
    struct label label = {str_next_field(rest, '=')};
    size_t comma = str_find_last_char(str_take(*rest, str_find_char(*rest, '=')), ',');
    bool is_last = comma == STR_NOT_FOUND || !str_contains(*rest, "=");
    label.value = is_last ? *rest : str_take(*rest, comma);
    *rest = str_skip(*rest, label.value.len + 1);
    return label;
}

static sqlite3_stmt *prepare_built(sqlite3 *db, sqlite3_str *query, struct error *err)
{
    char *text = sqlite3_str_finish(query);
    sqlite3_stmt *statement = sql_prepare(db, err, "%s ORDER BY id", text);
    sqlite3_free(text);
    return statement;
}

sqlite3_stmt *runs_select(sqlite3 *db, const char *selector, struct error *err)
{
    sqlite3_str *query = sqlite3_str_new(db);
    sqlite3_str_appendall(query, "SELECT id FROM main.run AS r");
    if (selector)
        sqlite3_str_appendf(
            query,
            " WHERE name = %Q OR (CAST(id AS TEXT) = %Q AND %Q NOT IN (SELECT name FROM main.run))",
            selector, selector, selector);
    if (str_contains(str_from(selector), "=")) {
        sqlite3_str_appendall(query, " OR 1");
        for (struct str rest = str_from(selector); rest.len;)
            add_label_test(query, next_label(&rest));
    }
    return prepare_built(db, query, err);
}

bool runs_find_repeat(sqlite3 *db, const char *fingerprint, const struct run_identity *identity,
                      int64_t *run, struct error *err)
{
    sqlite3_str *query = sqlite3_str_new(db);
    sqlite3_str_appendf(
        query, "SELECT id FROM main.run AS r WHERE fingerprint = %Q AND name = coalesce(%Q, name)",
        fingerprint, identity->name);
    for (size_t i = 0; i < identity->n_labels; i++)
        add_label_test(query, identity->labels[i]);
    sqlite3_stmt *repeats = prepare_built(db, query, err);
    *run = sql_next(repeats) ? sqlite3_column_int64(repeats, 0) : 0;
    return sql_finish(repeats, err);
}

/* `text REGEXP pattern`, which SQLite turns into regexp(pattern, text). */
#include "analyze/functions/functions.h"
#include "analyze/scope/state.h"

static void free_pattern(void *pattern)
{
    pattern_free(pattern);
}

static void regexp(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    struct str text = value_str(arguments[0]), subject = value_str(arguments[1]);
    if (!text.ptr || !subject.ptr)
        return;
    struct error err;
    err.cause[0] = '\0';
    struct pattern *cached = sqlite3_get_auxdata(call, 0);
    struct pattern *pattern = cached ? cached : pattern_new(text, &err);
    if (pattern)
        sqlite3_result_int(call, pattern_matches(pattern, subject, &err));
    if (error_is_set(&err))
        sqlite3_result_error(call, err.cause, -1);
    if (pattern && !cached)
        sqlite3_set_auxdata(call, 0, pattern, free_pattern);
}

void regexp_functions_register(sqlite3 *db, struct scope *scope)
{
    (void)scope;
    sqlite3_create_function(db, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, regexp, NULL,
                            NULL);
}

#include "cli/source.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "cli/traces.h"
#include "store/database.h"
#include "store/runs.h"

char *source_path_of(const char *operand)
{
    char *path = str_dup(str_from(operand));
    for (char *colon; access(path, F_OK) != 0 && (colon = strrchr(path, ':'));)
        *colon = '\0';
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return str_dup(str_from(operand));
}

/* Leaves `db` NULL if the file is something else. A pipe is never looked at: that would use it up.
 */
static bool open_if_stored(const char *path, sqlite3 **db, struct error *err)
{
    enum { HEADER_BYTES = 100 };
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    struct input *in = input_open(path, err);
    bool ok = in != NULL;
    if (ok && database_recognize(input_peek(in, HEADER_BYTES))) {
        const char *plain = input_as_file(in);
        ok = plain ? (*db = database_open(plain, err)) != NULL : !input_failed(in, err);
    }
    input_close(in);
    return ok;
}

static bool pick_runs(struct source *source, const char *path, const char *selector,
                      struct error *err)
{
    sqlite3_stmt *runs = runs_select(source->db, selector, err);
    while (sql_next(runs))
        VEC_PUSH(&source->runs, sqlite3_column_int64(runs, 0));
    source->picked = selector != NULL;
    if (!sql_finish(runs, err))
        return false;
    if (!source->runs.len && selector)
        return error_in(err, path,
                        "no run has the name, id or labels \"%s\"; `tracelite runs` lists them",
                        selector);
    return source->runs.len || error_in(err, path, "it holds no runs");
}

static bool import_to_scratch(struct source *source, const struct invocation *call,
                              struct words paths, enum keep needs, struct error *err)
{
    struct builder *b = traces_read(call, paths, needs, err);
    char *name = traces_default_name(paths.items[0]);
    int64_t run = 0;
    bool ok = b && (source->db = database_open_scratch(err)) && sql_run(source->db, err, "BEGIN") &&
              traces_write(call, b, source->db, &(struct run_identity){name}, &run, err) &&
              sql_run(source->db, err, "COMMIT") && traces_show_notes(call, source->db, run, err);
    VEC_PUSH(&source->runs, run);
    source->imported = true;
    builder_free(b);
    free(name);
    return ok;
}

bool source_open(struct source *source, const struct invocation *call, struct words operands,
                 enum keep needs, struct error *err)
{
    *source = (struct source){0};
    char *path = source_path_of(operands.items[0]);
    const char *selector =
        operands.items[0][strlen(path)] ? operands.items[0] + strlen(path) + 1 : NULL;
    bool ok = open_if_stored(path, &source->db, err);
    if (ok && source->db && operands.len > 1)
        ok = error_in(err, path, "a database must be the only source, but \"%s\" follows it",
                      operands.items[1]);
    else if (ok)
        ok = source->db ? pick_runs(source, path, selector, err)
                        : import_to_scratch(source, call, operands, needs, err);
    free(path);
    if (!ok)
        source_close(source);
    return ok;
}

void source_close(struct source *source)
{
    sqlite3_close(source->db);
    VEC_FREE(&source->runs);
    *source = (struct source){0};
}

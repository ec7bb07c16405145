/* The targets that take a trace. */
#include "base/buffer.h"
#include "import/import.h"
#include "import/registry.h"
#include "report/html/run_page.h"
#include "tests/fuzz/targets.h"

sqlite3 *fuzz_import(const struct importer *format, struct str bytes)
{
    struct error err = {0};
    struct input *in = input_open_memory("fuzzed", bytes, &err);
    struct builder *b = builder_new(&(struct builder_options){KEEP_ALL, true});
    /* With the machine's own binaries, an input would be slow, and replay differently elsewhere. */
    struct import_options options = {.sysroot = "/nonexistent"};
    bool ok = import_input(b, in, format, &options, &err);
    input_close(in);
    sqlite3 *db = ok ? fuzz_empty_database() : NULL;
    int64_t run;
    ok = ok && builder_write(b, db, &(struct run_identity){"fuzzed"}, &run, &err);
    builder_free(b);
    if (!ok && !error_is_set(&err))
        abort(); /* the user would get no reason */
    return ok ? db : NULL;
}

void fuzz_detect(struct str bytes)
{
    struct error err = {0};
    struct input *in = input_open_memory("fuzzed", bytes, &err);
    importer_detect(in, &err);
    input_close(in);
}

/* The bytes, as events, lie across the ends of blocks that threads parse side by side. */
void fuzz_json_blocks(struct str bytes)
{
    enum { BLOCK_BYTES = 256 << 10, FIRST_SHARED_BLOCK = 5, BLOCKS = 8 };
    struct buffer trace = {0};
    buffer_add_text(&trace, "{\"traceEvents\":[");
    for (size_t block = 1; block < BLOCKS; block++) {
        size_t end = block * BLOCK_BYTES - MIN(bytes.len * block / BLOCKS, BLOCK_BYTES);
        size_t blanks = end > trace.len ? end - trace.len : 0;
        memset(buffer_room(&trace, blanks), ' ', blanks);
        buffer_resize(&trace, trace.len + blanks);
        if (block >= FIRST_SHARED_BLOCK)
            buffer_add(&trace, bytes);
        buffer_add_text(&trace, "{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":1},\n{},\n");
    }
    fuzz_import(&kineto_importer, buffer_str(&trace));
    buffer_free(&trace);
}

void fuzz_write_report(sqlite3 *db)
{
    struct error err = {0};
    struct query *q = query_open(db, FUZZ_RUN, NULL, &err);
    FILE *nowhere = fopen("/dev/null", "w");
    if (q && nowhere && query_select_metric(q, NULL, &err))
        html_write_run(q, &(struct run_page_options){0}, nowhere, &err);
    if (nowhere)
        fclose(nowhere);
    query_close(q);
}

void fuzz_report(struct str bytes)
{
    sqlite3 *db = fuzz_import(NULL, bytes);
    if (db)
        fuzz_write_report(db);
}

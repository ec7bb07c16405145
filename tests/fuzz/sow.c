/* `sow FOLDER FILE...` turns traces into seeds, in FOLDER/TARGET/. */
#include <glib.h>

#include "import/registry.h"
#include "store/archive/chunk.h"
#include "store/archive/writer.h"
#include "tests/fuzz/targets.h"

/* Short seeds run fast. Text can be cut, but most binary formats need their end. */
enum { TEXT_BYTES = 6 << 10, BINARY_BYTES = 64 << 10, SMALL_BYTES = 4 << 10 };

struct seeds {
    const char *folder;
    int number;
};

static char *seed_path(struct seeds seeds, const char *target)
{
    char *path = g_strdup_printf("%s/%s/seed-%d", seeds.folder, target, seeds.number);
    char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    g_free(folder);
    return path;
}

static void save(struct seeds seeds, const char *target, struct str bytes)
{
    char *path = seed_path(seeds, target);
    g_file_set_contents_full(path, bytes.ptr, (gssize)bytes.len, 0, 0666, NULL);
    g_free(path);
}

static bool keep_packing(struct chunk_sink *sink, struct error *err)
{
    (void)sink;
    (void)err;
    return true;
}

static void sow_archives(struct seeds seeds, sqlite3 *db)
{
    struct error err = {0};
    struct run_tables tables;
    struct buffer chunks = {0};
    fuzz_require(run_tables_load(&tables, &err), &err);
    VEC_FOR (table, &tables.list) {
        struct chunk_sink sink = {.flush = keep_packing};
        fuzz_require(chunks_pack(&tables, table, db, FUZZ_RUN, &sink, &err), &err);
        buffer_add(&chunks, buffer_str(&sink.packed.bytes));
        buffer_free(&sink.packed.bytes);
        VEC_FREE(&sink.packed.breaks);
    }
    save(seeds, "archive-chunks", buffer_str(&chunks));
    save(seeds, "archive-report", buffer_str(&chunks));
    buffer_free(&chunks);
    run_tables_free(&tables);

    char *path = seed_path(seeds, "archive");
    struct archive_writer *writer = archive_writer_open(path, &(struct archive){0}, &err);
    fuzz_require(writer && archive_writer_add(writer, db, FUZZ_RUN, false, &err) &&
                     archive_writer_commit(writer, &err),
                 &err);
    archive_writer_close(writer);
    g_free(path);
}

static void sow(struct seeds seeds, const struct importer *format, struct str content)
{
    bool is_binary = memchr(content.ptr, '\0', MIN(content.len, TEXT_BYTES));
    struct str seed = str_take(content, is_binary ? BINARY_BYTES : TEXT_BYTES);
    save(seeds, format->name, seed);
    save(seeds, "detect", str_take(seed, SMALL_BYTES));
    size_t first_event = str_find(seed, "{\"ph\"");
    if (first_event != STR_NOT_FOUND)
        save(seeds, "json-blocks", str_take(str_skip(seed, first_event), SMALL_BYTES));
    sqlite3 *db =
        seed.len == content.len && seed.len <= TEXT_BYTES ? fuzz_import(format, seed) : NULL;
    if (db) {
        save(seeds, "report", seed);
        sow_archives(seeds, db);
    }
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        struct error err = {0};
        struct input *in = input_open(argv[i], &err);
        fuzz_require(in, &err);
        const struct importer *format = importer_detect(in, &err);
        if (format)
            sow((struct seeds){argv[1], i}, format, input_peek(in, BINARY_BYTES + 1));
        input_close(in);
    }
    return 0;
}

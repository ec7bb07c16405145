/* The targets that take a file of symbols. */
#include <glib.h>
#include <unistd.h>

#include "base/memory.h"
#include "import/symbols/symbols.h"
#include "tests/fuzz/targets.h"

enum { FIRST_ADDRESS = 0x1000 };

static void resolve_with(const char *folder, const char *file, struct module module,
                         struct str bytes)
{
    char *path = g_build_filename(folder, file, NULL);
    g_file_set_contents_full(path, bytes.ptr, (gssize)bytes.len, 0, 0600, NULL);
    struct import_options options = {&folder, 1, folder};
    struct symbolizer *symbolizer = symbolizer_new(&options);
    struct module_symbols *symbols =
        symbolizer_open(symbolizer, &module, &(struct module_origin){0});
    for (uint64_t offset = 1; offset; offset *= 2)
        module_symbols_resolve(symbols, FIRST_ADDRESS + offset);
    symbolizer_free(symbolizer);
    unlink(path);
    g_free(path);
}

void fuzz_symbol_listings(struct str bytes)
{
    char *folder = g_dir_make_tmp(NULL, NULL);
    fuzz_require(folder, &(struct error){.cause = "there is no temporary folder"});
    resolve_with(folder, "app.symbols.txt", (struct module){STR("app")}, bytes);
    resolve_with(folder, "perf-0.map", (struct module){STR("perf-0.map")}, bytes);
    resolve_with(folder, "kallsyms",
                 (struct module){STR(SYMBOLS_KERNEL), .debug_name = STR("_text@1000")}, bytes);
    rmdir(folder);
    g_free(folder);
}

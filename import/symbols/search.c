#include "import/symbols/search.h"

#include <glib.h>

void symbol_places_free(struct symbol_places *places)
{
    arena_free(&places->arena);
    VEC_FREE(&places->files);
}

__attribute__((format(printf, 2, 0))) static const char *
keep_formatted(struct symbol_search *search, const char *format, va_list args)
{
    char *text = g_strdup_vprintf(format, args);
    const char *kept = arena_copy(&search->places->arena, str_from(text)).ptr;
    g_free(text);
    return kept;
}

void search_add(struct symbol_search *search, bool from_user, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *path = keep_formatted(search, format, args);
    va_end(args);
    VEC_FOR (known_one, &search->candidates) {
        if (strcmp(known_one->path, path) == 0) {
            known_one->from_user |= from_user;
            return;
        }
    }
    VEC_PUSH(&search->candidates, (struct symbol_candidate){path, from_user});
}

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

void search_add_in_folders(struct symbol_search *search, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *relative = keep_formatted(search, format, args);
    va_end(args);
    const struct import_options *options = search->places->options;
    for (size_t i = 0; i < options->n_symbol_folders && !strstr(relative, "../"); i++) {
        struct str folder = str_from(options->symbol_folders[i]);
        /* The user may name a file in place of its folder. */
        if (!is_folder(folder.ptr) && str_is(str_file_name(folder), relative)) {
            search_add(search, true, "%s", folder.ptr);
        } else if (is_folder(folder.ptr)) {
            str_cut_suffix(&folder, "/");
            search_add(search, true, "%.*s/%s", STR_ARG(folder), relative);
        }
    }
}

static void add_at_any_depth(struct symbol_search *search, struct str name)
{
    struct symbol_places *places = search->places;
    for (size_t i = 0; i < places->options->n_symbol_folders && !places->is_listed; i++)
        folder_list_files(places->options->symbol_folders[i], &places->arena, &places->files);
    places->is_listed = true;
    const char *wanted = arena_printf(&places->arena, "/%.*s", STR_ARG(name));
    VEC_FOR (path, &places->files)
        if (str_ends_nocase(str_from(*path), wanted))
            search_add(search, false, "%s", *path);
}

void search_add_by_name(struct symbol_search *search, struct str name, struct str id)
{
    search_add_in_folders(search, "%.*s", STR_ARG(name));
    if (!id.len)
        return;
    search_add_in_folders(search, "%.*s/%.*s/%.*s", STR_ARG(name), STR_ARG(id), STR_ARG(name));
    const struct import_options *options = search->places->options;
    for (size_t i = 0; i < options->n_symbol_folders; i++)
        if (!is_folder(options->symbol_folders[i]))
            search_add(search, false, "%s", options->symbol_folders[i]);
    if (search->origin->folder)
        search_add(search, false, "%s/%.*s", search->origin->folder, STR_ARG(name));
    add_at_any_depth(search, name);
}

void search_add_by_build_id(struct symbol_search *search, struct str id, const char *suffix)
{
    if (id.len < 4)
        return;
    const char *sysroot = search->places->options->sysroot, *home = getenv("HOME");
    const char *relative = arena_printf(&search->places->arena, ".build-id/%.2s/%.*s%s", id.ptr,
                                        STR_ARG(str_skip(id, 2)), suffix);
    search_add_in_folders(search, "%s", relative);
    /* perf's cache has a folder an id; the system's has a file. */
    if (suffix[0] != '/')
        search_add(search, false, "%s/usr/lib/debug/%s", sysroot ? sysroot : "", relative);
    else if (home)
        search_add(search, false, "%s/.debug/%s", home, relative);
}

bool search_next(struct symbol_search *search)
{
    while (search->n_tried < search->candidates.len) {
        search->current = search->candidates.items[search->n_tried++];
        VEC_PUSH(&search->report->attempts, (struct symbol_attempt){search->current.path});
        if (stat(search->current.path, &search->status) != 0 || S_ISDIR(search->status.st_mode))
            continue;
        if (S_ISREG(search->status.st_mode))
            return true;
        search_reject(search, "it is not a regular file");
    }
    return false;
}

bool search_reject(struct symbol_search *search, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    VEC_LAST(&search->report->attempts).reason = keep_formatted(search, format, args);
    va_end(args);
    VEC_LAST(&search->report->attempts).outcome = ATTEMPT_REJECTED;
    return false;
}

void search_accept(struct symbol_search *search)
{
    VEC_LAST(&search->report->attempts).outcome = ATTEMPT_USED;
}

struct str search_recorded_id(const struct symbol_search *search)
{
    struct str id = search->module->build_id;
    for (size_t i = 0; i < id.len; i++)
        if (!g_ascii_isxdigit(id.ptr[i]))
            return STR("");
    return id;
}

bool module_is_for_windows(const struct module *module)
{
    static const char *const endings[] = {".exe", ".dll", ".sys", ".pyd", ".pdb"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends_nocase(module->path, endings[i]))
            return true;
    return str_ends_nocase(module->debug_name, ".pdb");
}

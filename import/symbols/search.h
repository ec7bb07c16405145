/* Where a backend looks for a module's symbols, and the record of what it found there:
 *
 *     search_add_by_name(search, name, id);
 *     while (search_next(search))
 *         ... read search->current.path, then search_reject() or search_accept() ...
 */
#pragma once

#include <sys/stat.h>

#include "base/folder.h"
#include "import/symbols/symbols.h"

/* What all searches share. All but `options` starts zeroed. */
struct symbol_places {
    const struct import_options *options;
    struct arena arena; /* for paths and reasons */
    bool is_listed;
    path_list files; /* below the user's folders, once is_listed */
};

void symbol_places_free(struct symbol_places *places);

struct symbol_candidate {
    const char *path;
    bool from_user; /* in a folder that the user named, so its name may stand in for an id */
};

struct symbol_search {
    const struct module *module;
    const struct module_origin *origin;
    struct symbol_report *report;
    struct symbol_places *places;

    VEC(struct symbol_candidate) candidates;
    size_t n_tried;
    struct symbol_candidate current; /* a regular file */
    struct stat status;              /* of that file */
};

/* These add candidates, which may be done while trying others. One added twice is tried once. */
void search_add(struct symbol_search *search, bool from_user, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A relative path within each of the user's folders. */
void search_add_in_folders(struct symbol_search *search, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The file `name` in each of the user's folders. Given an id, which the caller must then check,
 * also in a symbol store (NAME/ID/NAME), beside the recording, and at any depth of the folders. */
void search_add_by_name(struct symbol_search *search, struct str name, struct str id);
/* .build-id/xx/rest followed by `suffix`, in the user's folders, the system's and perf's cache. */
void search_add_by_build_id(struct symbol_search *search, struct str id, const char *suffix);

/* Moves to the next candidate that is a regular file; false if there is none. */
bool search_next(struct symbol_search *search);
/* The reason completes "rejected: ...". Returns false. */
bool search_reject(struct symbol_search *search, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void search_accept(struct symbol_search *search);

/* The recorded id if it is in hex, as it must be before it is made part of a path; else empty. */
struct str search_recorded_id(const struct symbol_search *search);
bool module_is_for_windows(const struct module *module);

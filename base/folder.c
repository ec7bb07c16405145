#include "base/folder.h"

#include <dirent.h>
#include <sys/stat.h>

enum { MAX_ENTRIES = 200000 };

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_folder(const struct dirent *entry, const char *path)
{
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

void folder_list_files(const char *folder, struct arena *arena, path_list *files)
{
    path_list folders = {0};
    VEC_PUSH(&folders, folder);
    size_t first = files->len;
    for (size_t i = 0; i < folders.len && folders.len + files->len - first < MAX_ENTRIES; i++) {
        struct str parent = str_from(folders.items[i]);
        DIR *entries = opendir(parent.ptr);
        if (!entries)
            continue;
        str_cut_suffix(&parent, "/");
        for (const struct dirent *entry; (entry = readdir(entries));) {
            if (entry->d_name[0] == '.')
                continue;
            const char *path = arena_printf(arena, "%.*s/%s", STR_ARG(parent), entry->d_name);
            path_list *list = is_folder(entry, path) ? &folders : files;
            VEC_PUSH(list, path);
        }
        closedir(entries);
    }
    if (files->len > first)
        qsort(files->items + first, files->len - first, sizeof(*files->items), compare_paths);
    VEC_FREE(&folders);
}

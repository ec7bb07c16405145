#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"

/* Fixed slots, claimed atomically, so that a signal handler can walk them. */
static char *_Atomic live_paths[256];

static void exchange_path(char *old, char *new)
{
    for (size_t i = 0; i < COUNT_OF(live_paths); i++) {
        char *expected = old;
        if (atomic_compare_exchange_strong(&live_paths[i], &expected, new))
            return;
    }
}

bool temporary_create(struct temporary *file, const char *beside, struct error *err)
{
    char *folder = beside ? g_path_get_dirname(beside) : g_strdup(g_get_tmp_dir());
    char *path = g_build_filename(folder, ".tracelite-XXXXXX", NULL);
    /* Registered first: a signal may come as soon as the file exists. */
    exchange_path(NULL, path);
    *file =
        (struct temporary){path, g_mkstemp_full(path, O_RDWR | O_CLOEXEC, beside ? 0666 : 0600)};
    if (file->fd < 0) {
        error_errno(err, beside ? beside : folder,
                    beside ? "create it" : "create a temporary file");
        exchange_path(path, NULL);
        g_free(path);
        file->path = NULL;
    }
    g_free(folder);
    return file->path != NULL;
}

bool temporary_append(struct temporary *file, struct str bytes, struct error *err)
{
    while (bytes.len) {
        ssize_t written = write(file->fd, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return error_errno(err, file->path, "write this temporary file");
        bytes = str_skip(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

void temporary_release(struct temporary *file)
{
    if (!file->path)
        return;
    close(file->fd);
    unlink(file->path);
    exchange_path(file->path, NULL);
    g_free(file->path);
    file->path = NULL;
}

void temporary_remove_all(void)
{
    for (size_t i = 0; i < COUNT_OF(live_paths); i++) {
        const char *path = live_paths[i];
        if (path)
            unlink(path);
    }
}

/* The project's .sql files and report assets, built into the program by tools/embed.c. */
#pragma once

#include "base/str.h"

struct embedded_file {
    const char *path;   /* from the project's root: "schemas/views.sql" */
    struct str content; /* followed by a NUL */
};

/* Sorted by path. */
extern const struct embedded_file embedded_files[];
extern const size_t embedded_file_count;

/* NULL if there is no such file. */
const struct embedded_file *embedded_find(const char *path);
/* The files whose path begins with `prefix`, in order. */
const struct embedded_file *embedded_under(const char *prefix, size_t *count);

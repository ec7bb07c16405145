#include "base/embedded.h"

const struct embedded_file *embedded_under(const char *prefix, size_t *count)
{
    size_t first = 0;
    while (first < embedded_file_count && !str_starts(str_from(embedded_files[first].path), prefix))
        first++;
    size_t end = first;
    while (end < embedded_file_count && str_starts(str_from(embedded_files[end].path), prefix))
        end++;
    *count = end - first;
    return embedded_files + first;
}

const struct embedded_file *embedded_find(const char *path)
{
    size_t count;
    const struct embedded_file *file = embedded_under(path, &count);
    return count && strcmp(file->path, path) == 0 ? file : NULL;
}

/* Explains a table that would be known but for one column. */
#include "import/readers/delimited/header.h"

enum { MAX_LINES = 40, MIN_KNOWN_COLUMNS = 3 };

void delimited_seek_near_miss(struct str head, const struct delimited_format *format,
                              struct delimited_near_miss *best)
{
    struct header header = {.format = format};
    for (int64_t number = 1; number <= MAX_LINES && head.len; number++) {
        struct str line = str_next_line(&head);
        for (const char *separator = "\t;,|"; *separator; separator++) {
            struct delimited_near_miss found = header_near_miss(&header, line, *separator);
            found.line = number;
            if (found.n_known >= MIN_KNOWN_COLUMNS && found.n_known > best->n_known)
                *best = found;
        }
    }
    header_free(&header);
}

bool delimited_explain(const struct delimited_near_miss *miss, const char *path, const char *format,
                       struct error *err)
{
    struct str names = str_from(miss->names), name = str_next_field(&names, '|');
    str_cut_suffix(&name, "*");
    return error_at(err, path, (struct position){.line = miss->line},
                    "this looks like a table of %s, but it has no column \"%.*s\"; export it again "
                    "with that column",
                    format, STR_ARG(name));
}

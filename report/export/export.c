#include "report/export/export.h"

enum { DRAIN_BYTES = 64 << 10 };

static const struct exporter *const exporters[] = {
#define EXPORTER(name) &name##_exporter,
#include "report/export/exporters.def"
#undef EXPORTER
};

static const struct exporter *by_extension(struct str path)
{
    const struct exporter *found = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        for (struct str rest = str_from(exporters[i]->extensions); rest.len;) {
            char *extension = str_dup(str_next_word(&rest));
            if (strlen(extension) > longest && str_ends_nocase(path, extension)) {
                found = exporters[i];
                longest = strlen(extension);
            }
            free(extension);
        }
    return found;
}

const struct exporter *exporter_find(const char *name, const char *path, struct error *err)
{
    const struct exporter *found = name ? NULL : by_extension(str_from(path));
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        if (name && strcmp(name, exporters[i]->name) == 0)
            found = exporters[i];
        buffer_printf(&names, "%s%s", i ? ", " : "", exporters[i]->name);
    }
    if (!found && name)
        error_set(err, "there is no format \"%s\" to write; there are %s", name, names.ptr);
    else if (!found)
        error_set(err, "the output's name does not tell its format; add --format with one of %s",
                  names.ptr);
    buffer_free(&names);
    return found;
}

void export_drain(struct buffer *text, FILE *out)
{
    if (text->len < DRAIN_BYTES)
        return;
    fwrite(text->ptr, 1, text->len, out);
    buffer_clear(text);
}

void export_finish(struct buffer *text, FILE *out)
{
    fwrite(buffer_text(text), 1, text->len, out);
    buffer_free(text);
}

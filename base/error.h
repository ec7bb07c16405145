/* An error says where and why, and owns its text. Only cli/ prints one. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* A place in a file. Lines count from 1, and 0 is unknown; then the offset, in decompressed
 * bytes, stands in for it. A zeroed position means the file as a whole. */
struct position {
    int64_t line, offset;
};

struct error {
    char file[1024]; /* empty if no file is to blame */
    struct position at;
    char cause[1024]; /* empty until something fails */
};

/* Each of these replaces what `err` held and returns false, for `return error_set(...)`.
 * Their arguments may point into `err`. */
bool error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool error_in(struct error *err, const char *file, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool error_at(struct error *err, const char *file, struct position at, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool error_at_v(struct error *err, const char *file, struct position at, const char *format,
                va_list args) __attribute__((format(printf, 4, 0)));
/* "cannot <action>: <what errno says>" */
bool error_errno(struct error *err, const char *file, const char *action);

static inline bool error_is_set(const struct error *err)
{
    return err->cause[0] != '\0';
}

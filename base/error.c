#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool error_at_v(struct error *err, const char *file, struct position at, const char *format,
                va_list args)
{
    struct error made = {.at = at};
    snprintf(made.file, sizeof made.file, "%s", file ? file : "");
    vsnprintf(made.cause, sizeof made.cause, format, args);
    *err = made;
    return false;
}

bool error_at(struct error *err, const char *file, struct position at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_at_v(err, file, at, format, args);
    va_end(args);
    return false;
}

bool error_in(struct error *err, const char *file, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_at_v(err, file, (struct position){0}, format, args);
    va_end(args);
    return false;
}

bool error_set(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_at_v(err, NULL, (struct position){0}, format, args);
    va_end(args);
    return false;
}

bool error_errno(struct error *err, const char *file, const char *action)
{
    return error_in(err, file, "cannot %s: %s", action, strerror(errno));
}

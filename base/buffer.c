#include "base/buffer.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/vec.h"

char *buffer_room(struct buffer *buffer, size_t count)
{
    buffer->ptr = vec_with_room(buffer->ptr, &buffer->capacity, buffer->len + count + 1, 1);
    return buffer->ptr + buffer->len;
}

void buffer_resize(struct buffer *buffer, size_t len)
{
    buffer->len = len;
    if (buffer->ptr)
        buffer->ptr[len] = '\0';
}

void buffer_clear(struct buffer *buffer)
{
    buffer_resize(buffer, 0);
}

void buffer_add(struct buffer *buffer, struct str s)
{
    if (!s.len)
        return;
    memcpy(buffer_room(buffer, s.len), s.ptr, s.len);
    buffer_resize(buffer, buffer->len + s.len);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, str_from(text));
}

void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_room(buffer, 1) = c;
    buffer_resize(buffer, buffer->len + 1);
}

void buffer_add_integer(struct buffer *buffer, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--start] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--start] = '-';
    buffer_add(buffer, (struct str){digits + start, sizeof digits - start});
}

void buffer_add_scaled(struct buffer *buffer, int64_t value, int64_t scale)
{
    if (value < 0 && value > -scale)
        buffer_add_char(buffer, '-');
    buffer_add_integer(buffer, value / scale);
    char fraction[20] = ".";
    size_t len = 1;
    for (int64_t rest = llabs(value % scale); rest && (scale /= 10); rest %= scale)
        fraction[len++] = (char)('0' + rest / scale % 10);
    if (len > 1)
        buffer_add(buffer, (struct str){fraction, len});
}

void buffer_add_real(struct buffer *buffer, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    buffer_add_text(buffer, text);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list args;
        va_start(args, format);
        int printed = vsnprintf(buffer_room(buffer, room), room + 1, format, args);
        va_end(args);
        size_t len = printed > 0 ? (size_t)printed : 0;
        if (len <= room) {
            buffer_resize(buffer, buffer->len + len);
            return;
        }
        room = len;
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->ptr);
    *buffer = (struct buffer){0};
}

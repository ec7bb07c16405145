/* A growable run of bytes, always followed by a NUL. A zeroed one is empty. */
#pragma once

#include "base/str.h"

struct buffer {
    char *ptr;
    size_t len, capacity;
};

/* Room for `count` more bytes, at the end; commit what was written with buffer_resize(). */
char *buffer_room(struct buffer *buffer, size_t count);
/* Sets the length, within the bytes written so far. */
void buffer_resize(struct buffer *buffer, size_t len);
void buffer_clear(struct buffer *buffer);
void buffer_add(struct buffer *buffer, struct str s);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_add_integer(struct buffer *buffer, int64_t value);
/* `value` / `scale`, exactly and without trailing zeros. The scale is a power of ten. */
void buffer_add_scaled(struct buffer *buffer, int64_t value, int64_t scale);
/* The shortest text that reads back as `value`. */
void buffer_add_real(struct buffer *buffer, double value);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_free(struct buffer *buffer);

/* The contents so far; valid until the next change. */
static inline struct str buffer_str(const struct buffer *buffer)
{
    return (struct str){buffer->ptr ? buffer->ptr : "", buffer->len};
}

static inline const char *buffer_text(const struct buffer *buffer)
{
    return buffer_str(buffer).ptr;
}

/* Seven bits a byte, the lowest first, as in protobuf and in our archives. */
static inline void buffer_add_varint(struct buffer *out, uint64_t value)
{
    char *room = buffer_room(out, 10);
    size_t len = 0;
    for (; value >= 0x80; value >>= 7)
        room[len++] = (char)(value | 0x80);
    room[len++] = (char)value;
    buffer_resize(out, out->len + len);
}

/* Appends protobuf fields to a buffer. */
#pragma once

#include "base/buffer.h"

static inline void wire_add_varint(struct buffer *out, uint64_t value)
{
    char *start = buffer_room(out, 10), *at = start;
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buffer_resize(out, out->len + (size_t)(at - start));
}

/* Zero is a field's default, and is left out. */
static inline void wire_add_integer(struct buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    wire_add_varint(out, field << 3);
    wire_add_varint(out, value);
}

static inline void wire_add_bytes(struct buffer *out, unsigned field, struct str bytes)
{
    wire_add_varint(out, field << 3 | 2);
    wire_add_varint(out, bytes.len);
    buffer_add(out, bytes);
}

/* A message or a packed list, whose buffer is then cleared for the next. */
static inline void wire_move(struct buffer *out, unsigned field, struct buffer *content)
{
    wire_add_bytes(out, field, buffer_str(content));
    buffer_clear(content);
}

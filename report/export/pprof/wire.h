/* Appends protobuf fields to a buffer. */
#pragma once

#include "base/buffer.h"

/* Zero is a field's default, and is left out. */
static inline void wire_add_integer(struct buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    buffer_add_varint(out, field << 3);
    buffer_add_varint(out, value);
}

static inline void wire_add_bytes(struct buffer *out, unsigned field, struct str bytes)
{
    buffer_add_varint(out, field << 3 | 2);
    buffer_add_varint(out, bytes.len);
    buffer_add(out, bytes);
}

/* A message or a packed list, whose buffer is then cleared for the next. */
static inline void wire_move(struct buffer *out, unsigned field, struct buffer *content)
{
    wire_add_bytes(out, field, buffer_str(content));
    buffer_clear(content);
}

/* The archive's primitives, written to a buffer and read with a byte cursor. */
#pragma once

#include "base/buffer.h"
#include "base/bytes.h"

static inline uint64_t wire_varint(struct bytes *from)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = bytes_number_at(bytes_take(from, 1), 0, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static inline void wire_put_text(struct buffer *out, struct str text)
{
    buffer_add_varint(out, text.len);
    buffer_add(out, text);
}

static inline struct str wire_text(struct bytes *from)
{
    return bytes_take(from, wire_varint(from));
}

static inline void wire_put_u64(struct buffer *out, uint64_t value)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        buffer_add_char(out, (char)(value >> shift));
}

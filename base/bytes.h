/* A cursor over little-endian binary data. A read past the end gives zeroes or nothing, and sets
 * `overrun` for good, so a parser reads straight on and checks once. */
#pragma once

#include "base/str.h"

struct bytes {
    struct str rest;
    bool overrun;
};

static inline struct str bytes_take(struct bytes *from, uint64_t count)
{
    bool fits = count <= from->rest.len;
    struct str taken = str_take(from->rest, fits ? (size_t)count : 0);
    from->rest = str_skip(from->rest, fits ? taken.len : from->rest.len);
    from->overrun |= !fits;
    return taken;
}

/* `count` items of `size` bytes, where the count comes from the file. */
static inline struct str bytes_take_array(struct bytes *from, uint64_t count, size_t size)
{
    uint64_t total;
    return bytes_take(from, __builtin_mul_overflow(count, size, &total) ? UINT64_MAX : total);
}

/* The unsigned number of `size` bytes, at most 8, at an offset; 0 if it does not lie within. */
static inline uint64_t bytes_number_at(struct str data, uint64_t offset, size_t size)
{
    uint64_t value = 0;
    if (offset > data.len || size > data.len - offset || !size)
        return 0;
    memcpy(&value, data.ptr + offset, size);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return value;
}

static inline uint16_t bytes_u16(struct bytes *from)
{
    return (uint16_t)bytes_number_at(bytes_take(from, 2), 0, 2);
}

static inline uint32_t bytes_u32(struct bytes *from)
{
    return (uint32_t)bytes_number_at(bytes_take(from, 4), 0, 4);
}

static inline uint64_t bytes_u64(struct bytes *from)
{
    return bytes_number_at(bytes_take(from, 8), 0, 8);
}

/* The text before the first NUL, or all of it. */
static inline struct str bytes_until_nul(struct str data)
{
    return str_take(data, str_find_char(data, '\0'));
}

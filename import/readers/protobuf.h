/* The one protobuf reader: a cursor over the fields of a message, with no schema.
 *
 *     for (struct protobuf field = protobuf_open(message); protobuf_next(&field);)
 *         if (field.number == EVENT_NAME)
 *             name = field.bytes;
 *
 * A field of an unexpected wire type reads as 0 or as empty. */
#pragma once

#include "base/bytes.h"
#include "base/input.h"

enum protobuf_wire { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32 = 5 };

struct protobuf {
    uint32_t number;
    enum protobuf_wire wire;
    uint64_t value;   /* of a varint or a fixed-size field */
    struct str bytes; /* of text, a message or a packed list */
    struct str rest;  /* not empty after the last field if the message is broken or cut */
};

static inline struct protobuf protobuf_open(struct str message)
{
    return (struct protobuf){.rest = message};
}

/* Takes a varint from the start of `bytes`. */
static inline bool protobuf_varint(struct str *bytes, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes->len && i < 10; i++) {
        uint8_t byte = (uint8_t)bytes->ptr[i];
        sum |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *bytes = (struct str){bytes->ptr + i + 1, bytes->len - i - 1};
            *value = sum;
            return true;
        }
    }
    return false;
}

/* Takes a little-endian integer of at most 8 bytes from the start of `bytes`. */
static inline bool protobuf_fixed(struct str *bytes, size_t size, uint64_t *value)
{
    if (bytes->len < size)
        return false;
    *value = bytes_number_at(*bytes, 0, size);
    *bytes = str_skip(*bytes, size);
    return true;
}

/* Takes a field's tag, and its value or, for WIRE_BYTES, its length. */
static inline bool protobuf_header(struct str *bytes, struct protobuf *field)
{
    uint64_t tag;
    if (!protobuf_varint(bytes, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    field->number = (uint32_t)(tag >> 3);
    field->wire = (enum protobuf_wire)(tag & 7);
    field->bytes = (struct str){0};
    if (field->wire == WIRE_VARINT || field->wire == WIRE_BYTES)
        return protobuf_varint(bytes, &field->value);
    return (field->wire == WIRE_FIXED64 || field->wire == WIRE_FIXED32) &&
           protobuf_fixed(bytes, field->wire == WIRE_FIXED64 ? 8 : 4, &field->value);
}

static inline bool protobuf_step(struct protobuf *field, bool may_clip)
{
    struct str rest = field->rest;
    if (!protobuf_header(&rest, field))
        return false;
    if (field->wire == WIRE_BYTES) {
        if (field->value > rest.len && !may_clip)
            return false;
        field->bytes = str_take(rest, field->value);
        rest = str_skip(rest, field->value);
        field->value = 0;
    }
    field->rest = rest;
    return true;
}

static inline bool protobuf_next(struct protobuf *field)
{
    return protobuf_step(field, false);
}

/* For probes, which see only a file's head: a last field that is cut short is given too. */
static inline bool protobuf_next_clipped(struct protobuf *field)
{
    return protobuf_step(field, true);
}

/* Takes the next integer of a repeated field, whether it is packed or stands alone. */
static inline bool protobuf_next_integer(struct protobuf *field, uint64_t *value)
{
    if (field->wire == WIRE_BYTES)
        return protobuf_varint(&field->bytes, value);
    field->wire = WIRE_BYTES;
    *value = field->value;
    return true;
}

static inline double protobuf_real(const struct protobuf *field)
{
    double real;
    memcpy(&real, &field->value, sizeof real);
    return real;
}

/* The first field with this number; a zeroed one if there is none. */
struct protobuf protobuf_find(struct str message, uint32_t number);
/* Fills `values[n]` from field n, for each n below `count`: a message of plain integers. */
void protobuf_integers(struct str message, uint64_t *values, size_t count);

/* Streams a file that is one long message: the next field, valid until the next read. False at
 * the end, and at a cut or a fault, where input_peek() still has bytes. */
bool protobuf_read(struct input *in, struct protobuf *field);

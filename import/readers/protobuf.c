#include "import/readers/protobuf.h"

enum { MAX_HEADER_BYTES = 20 };

struct protobuf protobuf_find(struct str message, uint32_t number)
{
    for (struct protobuf field = protobuf_open(message); protobuf_next(&field);)
        if (field.number == number)
            return field;
    return (struct protobuf){0};
}

void protobuf_integers(struct str message, uint64_t *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    for (struct protobuf field = protobuf_open(message); protobuf_next(&field);)
        if (field.number < count)
            values[field.number] = field.value;
}

bool protobuf_read(struct input *in, struct protobuf *field)
{
    struct str window = input_peek(in, MAX_HEADER_BYTES);
    *field = protobuf_open(window);
    if (!protobuf_next(field)) {
        if (!protobuf_header(&window, field) ||
            field->value > INPUT_MAX_WINDOW_BYTES - MAX_HEADER_BYTES)
            return false;
        window = input_peek(in, MAX_HEADER_BYTES + field->value);
        *field = protobuf_open(window);
        if (!protobuf_next(field))
            return false;
    }
    input_advance(in, window.len - field->rest.len);
    return true;
}

#include "store/archive/record.h"

#include <xxhash.h>

#include "store/archive/wire.h"

uint64_t record_checksum(struct str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

void record_write_header(struct buffer *out, const struct record *record)
{
    size_t start = out->len;
    buffer_add(out, STR(RECORD_MAGIC));
    wire_put_u64(out, record->version);
    wire_put_u64(out, record->schema);
    wire_put_u64(out, record->run);
    for (size_t i = 0; i < N_PARTS; i++) {
        wire_put_u64(out, record->parts[i].size);
        wire_put_u64(out, record->parts[i].checksum);
    }
    wire_put_u64(out, record_checksum(str_skip(buffer_str(out), start)));
}

bool record_read_header(struct str bytes, struct record *record)
{
    struct bytes from = {bytes};
    if (!str_is(bytes_take(&from, 8), RECORD_MAGIC))
        return false;
    record->version = bytes_u64(&from);
    record->schema = bytes_u64(&from);
    record->run = bytes_u64(&from);
    for (size_t i = 0; i < N_PARTS; i++) {
        record->parts[i].size = bytes_u64(&from);
        record->parts[i].checksum = bytes_u64(&from);
    }
    return bytes_u64(&from) == record_checksum(str_take(bytes, RECORD_HEADER_BYTES - 8)) &&
           !from.overrun;
}

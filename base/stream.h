/* The layers under base/input.h. Each wraps another stream, and closes it with itself. */
#pragma once

#include "base/input.h"

/* Shared by the layers of one input; read it only after the stream has ended. */
struct stream_outcome {
    struct error failure;
    bool was_cut;
};

struct stream {
    /* Some bytes, or 0 at the end and after a failure. */
    size_t (*read)(struct stream *stream, char *into, size_t size);
    void (*close)(struct stream *stream);
    struct stream_outcome *outcome;
};

/* Fewer than `size` bytes only at the end. */
size_t stream_read_fully(struct stream *stream, char *into, size_t size);

/* Leaves the descriptor open. `done` counts the bytes read, and must outlive the stream. */
struct stream *stream_of_file(int fd, _Atomic int64_t *done, struct stream_outcome *outcome);
struct stream *stream_of_memory(struct str bytes, struct stream_outcome *outcome);
/* Gives back up to 8 bytes that were read from `inner`, then goes on with it. */
struct stream *stream_unread(struct stream *inner, struct str bytes);
struct stream *stream_from_utf16(struct stream *inner, bool big_endian);
struct stream *stream_gunzip(struct stream *inner);
struct stream *stream_unzstd(struct stream *inner);
/* Reads `inner` on a thread of its own. */
struct stream *stream_read_ahead(struct stream *inner);

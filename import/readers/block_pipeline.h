/* Parses a stream of records on several threads, and hands the results over in file order.
 *
 * A worker reads a block that ends at a guessed boundary, parses it, waits for its turn and commits
 * it. The guess is verified: if parse() stops short of a block's end, what it left is joined to the
 * next block, which is parsed again. A short stream stays on the calling thread. */
#pragma once

#include "base/buffer.h"
#include "base/input.h"

#define BLOCK_PIPELINE_MAX_RECORD_BYTES ((size_t)512 << 20)

/* Its text is followed by INPUT_PADDING_BYTES readable bytes, and lasts until it is committed. */
struct block {
    struct str text;
    int64_t offset; /* in the input */
    bool is_last;
};

struct block_pipeline {
    void *context;
    /* Where the last record of `text` probably starts; 0 if there is no telling. */
    size_t (*last_boundary)(struct str text);
    /* A thread's own state: its results for one block, and any caches. */
    void *(*new_worker)(void *context);
    void (*free_worker)(void *worker);
    /* Replaces the worker's results, and gives the bytes that its whole records took. It runs
     * beside other calls, and may be given text that starts in the middle of a record. */
    size_t (*parse)(void *worker, struct block block);
    /* One call at a time, in file order, for blocks that began at a record. False stops it all. */
    bool (*commit)(void *context, void *worker, struct block block);
};

/* Bytes that were taken from the input but not parsed, and where they start. */
struct unparsed {
    struct buffer bytes;
    int64_t offset;
};

/* `rest` comes before the input's unread bytes, and may be empty; afterwards it holds what was read
 * beyond the last committed record. False, with `err` set, only if a record passes the limit. */
bool block_pipeline_run(const struct block_pipeline *pipeline, struct input *in,
                        struct unparsed *rest, struct error *err);

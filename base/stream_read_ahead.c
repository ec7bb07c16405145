/* Decompresses on one core while another parses. */
#include "base/channel.h"
#include "base/memory.h"
#include "base/stream.h"

struct block {
    struct str unread;
    char bytes[512 << 10];
};

struct read_ahead {
    struct stream stream;
    struct stream *inner;
    pthread_t thread;
    struct channel blocks;
    struct block *current;
};

static void *produce_blocks(void *context)
{
    struct read_ahead *ahead = context;
    for (bool more = true; more;) {
        struct block *block = memory_resize(NULL, 1, sizeof *block);
        size_t len = stream_read_fully(ahead->inner, block->bytes, sizeof block->bytes);
        block->unread = (struct str){block->bytes, len};
        more = len && channel_send(&ahead->blocks, block);
        if (!more)
            free(block);
    }
    channel_close(&ahead->blocks);
    return NULL;
}

static size_t read_produced(struct stream *stream, char *into, size_t size)
{
    struct read_ahead *ahead = (struct read_ahead *)stream;
    if (!ahead->current || !ahead->current->unread.len) {
        free(ahead->current);
        ahead->current = channel_receive(&ahead->blocks);
    }
    if (!ahead->current)
        return 0;
    struct str part = str_take(ahead->current->unread, size);
    memcpy(into, part.ptr, part.len);
    ahead->current->unread = str_skip(ahead->current->unread, part.len);
    return part.len;
}

static void close_read_ahead(struct stream *stream)
{
    struct read_ahead *ahead = (struct read_ahead *)stream;
    channel_close(&ahead->blocks);
    pthread_join(ahead->thread, NULL);
    do
        free(ahead->current);
    while ((ahead->current = channel_receive(&ahead->blocks)));
    ahead->inner->close(ahead->inner);
    free(ahead);
}

struct stream *stream_read_ahead(struct stream *inner)
{
    struct read_ahead *ahead = NEW(struct read_ahead);
    ahead->stream = (struct stream){read_produced, close_read_ahead, inner->outcome};
    ahead->inner = inner;
    ahead->blocks = CHANNEL_OF(8);
    if (pthread_create(&ahead->thread, NULL, produce_blocks, ahead) == 0)
        return &ahead->stream;
    free(ahead);
    return inner;
}

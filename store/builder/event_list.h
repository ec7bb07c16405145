/* Events of one kind on one track: added in any order, read back sorted. When memory runs short,
 * what is held is sorted and spilled to a file, and the reader merges the pieces. */
#pragma once

#include "base/temporary.h"
#include "base/vec.h"

/* Every event begins with this. The order is by start, the longer first, then by `order`. */
struct event_head {
    int64_t ts_ns, dur_ns;
    uint32_t order;
    uint32_t subject; /* a frame or a stack; the list does not look at it */
};

struct spilled_piece {
    int64_t offset;
    size_t count;
};

struct event_list {
    char *events;
    size_t count, capacity, event_size;
    VEC(struct spilled_piece) spilled;
};

struct spill_file {
    struct temporary file;
    int64_t size_bytes;
};

/* Room for one more event, to be filled in at once. */
static inline void *event_list_add(struct event_list *list, size_t event_size)
{
    list->event_size = event_size;
    list->events = vec_with_room(list->events, &list->capacity, list->count + 1, event_size);
    return list->events + list->count++ * event_size;
}

bool spill_file_append(struct spill_file *spill, struct str bytes, struct error *err);
/* Takes `count` items off the front of a piece. */
bool spill_file_read(const struct spill_file *spill, struct spilled_piece *piece, void *into,
                     size_t count, size_t item_size, struct error *err);

bool event_list_spill(struct event_list *list, struct spill_file *spill, struct error *err);
void event_list_free(struct event_list *list);

struct event_reader;

/* Takes the list's events, and leaves it empty. */
struct event_reader *event_reader_open(struct event_list *list, const struct spill_file *spill);
/* Valid until the next call. NULL at the end, or with `err` set. */
const void *event_reader_next(struct event_reader *reader, struct error *err);
void event_reader_close(struct event_reader *reader);

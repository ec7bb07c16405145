/* Pairs the begins and ends of a track into slices. */
#include "store/builder/state.h"

static void add_slice(struct builder *b, struct track_entry *track, struct slice_event begin,
                      int64_t end_ns)
{
    begin.head.dur_ns = end_ns - begin.head.ts_ns;
    *(struct slice_event *)events_add(b, track, LIST_SLICES, sizeof begin) = begin;
}

static void add_unfinished(struct builder *b, struct track_entry *track, struct slice_event begin)
{
    add_slice(b, track, begin, b->captures.items[track->capture].end_ns);
    builder_note(b, NOTE_REPAIRED, (struct position){0},
                 "slices that never ended last to the end of the capture");
}

void pairing_make_slices(struct builder *b, struct track_entry *track)
{
    VEC(struct slice_event) open = {0};
    struct event_reader *reader = event_reader_open(&track->lists[LIST_MARKS], &b->spill);
    b->source = track->source;
    for (const struct mark_event *mark;
         !builder_failed(b) && (mark = event_reader_next(reader, &b->failure));) {
        if (mark->kind == MARK_BEGIN) {
            VEC_PUSH(&open, mark->slice);
        } else if (mark->kind == MARK_UNFINISHED) {
            add_unfinished(b, track, mark->slice);
        } else if (open.len) {
            struct slice_event begin = open.items[--open.len];
            begin.args = dictionary_join_args(b, begin.args, mark->slice.args);
            if (begin.correlation == NULL_INTEGER)
                begin.correlation = mark->slice.correlation;
            add_slice(b, track, begin, mark->slice.head.ts_ns);
        } else {
            builder_note(b, NOTE_SKIPPED, (struct position){0},
                         "ends of slices that began before the capture were left out");
        }
    }
    VEC_FOR (begin, &open)
        add_unfinished(b, track, *begin);
    VEC_FREE(&open);
    event_reader_close(reader);
}

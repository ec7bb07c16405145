/* A collector may give several accounts of one recording: a trace, an export of it, summaries.
 * For each kind of work only the fullest is kept, so that nothing is counted twice. */
#include "store/builder/state.h"

static const char repeated[] =
    "rows that repeat another file or table of this collector were left out";

void builder_account(struct builder *b, enum account account)
{
    b->account = account;
    b->table++;
}

uint32_t accounts_kind_bit(const struct builder *b, uint32_t frame)
{
    enum frame_kind kind = INTERNED(struct frame_key, &b->frames, frame)->kind;
    /* One range may be a step in a trace and, its number gone, a plain range in a summary. */
    bool is_range = kind == FRAME_OPERATOR || kind == FRAME_STEP;
    return 1U << (is_range ? FRAME_RANGE : kind == FRAME_OVERHEAD ? FRAME_API : kind);
}

/* Where the kinds that a collector has in one account are kept. */
static uint64_t account_key(const struct builder *b, uint32_t source, enum account account)
{
    return (uint64_t)(uintptr_t)b->sources.items[source].collector * N_ACCOUNTS + account;
}

static bool has_fuller(const struct builder *b, const struct id_map *kinds_held, uint32_t source,
                       enum account account, uint32_t kinds)
{
    for (enum account fuller = 0; fuller < account; fuller++)
        if (id_map_get(kinds_held, account_key(b, source, fuller)) & kinds)
            return true;
    return false;
}

static void drop_track(struct builder *b, struct track_entry *track)
{
    b->source = track->source;
    builder_notes(b, NOTE_SKIPPED, track->next_order, (struct position){0}, repeated);
    for (size_t list = 0; list < N_LISTS; list++) {
        event_list_free(&track->lists[list]);
        track->lists[list] = (struct event_list){0};
    }
    track->used = false;
}

/* Among the summaries of one capture, a name belongs to the first table that gives its time. */
static bool is_in_earlier_table(struct intern *names, struct id_map *tables,
                                const struct summary_entry *entry, uint32_t capture)
{
    if (!entry->row.total && !entry->row.calls.known)
        return false;
    const uint32_t key[] = {capture, entry->row.metric.v, entry->row.frame.v};
    uint32_t *table = id_map_slot(tables, intern_add(names, INTERN_KEY(key), NULL));
    if (!*table)
        *table = entry->table;
    return *table != entry->table;
}

static void settle_summaries(struct builder *b, const struct id_map *kinds_held)
{
    struct intern names = {0};
    struct id_map tables = {0};
    VEC_FOR (entry, &b->waiting_summaries) {
        struct summary row = entry->row;
        b->source = entry->source;
        b->capture = b->sources.items[b->source].capture;
        if (has_fuller(b, kinds_held, b->source, N_ACCOUNTS, accounts_kind_bit(b, row.frame.v)) ||
            is_in_earlier_table(&names, &tables, entry, b->capture)) {
            builder_note(b, NOTE_SKIPPED, (struct position){0}, repeated);
            continue;
        }
        tracks_use(b, &row.track);
        VEC_PUSH(&b->summaries, row);
        builder_sample(b, &(struct sample){.track = row.track,
                                           .metric = row.metric,
                                           .stack = builder_stack(b, NO_STACK, row.frame),
                                           .value = row.total,
                                           .calls = row.calls});
    }
    VEC_FREE(&b->waiting_summaries);
    intern_free(&names);
    id_map_free(&tables);
}

/* A capture that is left with nothing must not take a rank. */
static void forget_unused_tracks(struct builder *b, struct capture *capture)
{
    VEC_FOR (track, &capture->tracks)
        if (b->tracks.items[*track].used)
            return;
    capture->tracks.len = 0;
}

void accounts_settle(struct builder *b)
{
    struct id_map kinds_held = {0};
    VEC_FOR (track, &b->tracks)
        if (track->frame_kinds)
            *id_map_slot(&kinds_held, account_key(b, track->source, track->account)) |=
                track->frame_kinds;
    VEC_FOR (track, &b->tracks)
        if (has_fuller(b, &kinds_held, track->source, track->account, track->frame_kinds))
            drop_track(b, track);
    b->account = ACCOUNT_TRACE;
    settle_summaries(b, &kinds_held);
    VEC_FOR (capture, &b->captures)
        forget_unused_tracks(b, capture);
    id_map_free(&kinds_held);
}

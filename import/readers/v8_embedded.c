#include "import/formats/chrome/profiles.h"

#include "import/formats/chrome/rows.h"
#include "import/readers/v8_profile.h"

struct embedded_profile {
    struct v8_profile *profile;
    struct track_id thread;
};

void chrome_profiles_add(struct chrome_profiles *profiles, struct builder *b,
                         const struct chrome_event *event)
{
    const struct chrome_shape *shape = event->shape;
    uint32_t *id = id_map_slot(&profiles->by_id, event->id ^ intern_hash(shape->pid));
    bool is_chunk = str_is(shape->name, "ProfileChunk");
    if (!*id || (!is_chunk && v8_profile_has_start(profiles->all.items[*id - 1].profile))) {
        VEC_PUSH(&profiles->all, (struct embedded_profile){v8_profile_new(b)});
        *id = (uint32_t)profiles->all.len;
    }
    struct embedded_profile *embedded = &profiles->all.items[*id - 1];
    /* Chunks are written by the sampler's thread, not by the one that is profiled. */
    if (!is_chunk || !embedded->thread.v)
        embedded->thread = chrome_row_track(b, shape, TRACK_THREAD);

    struct json j = json_from_text(event->raw_args);
    v8_profile_read(embedded->profile, &j);
    json_free(&j);
    if (!is_chunk)
        v8_profile_default_start(embedded->profile, event->ts_ns);
}

void chrome_profiles_finish(struct chrome_profiles *profiles)
{
    VEC_FOR (embedded, &profiles->all)
        v8_profile_finish(embedded->profile, embedded->thread);
    VEC_FREE(&profiles->all);
    id_map_free(&profiles->by_id);
}

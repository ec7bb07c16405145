#include "report/html/track_label.h"

#include <inttypes.h>

#include "base/text.h"

enum { LONGEST_LABEL = 200 };

void track_label_add(struct buffer *out, const struct tracks *tracks, uint32_t track)
{
    const struct scope_track *labelled = &tracks->all.items[track];
    if (tracks_have_several_ranks(tracks))
        buffer_printf(out, "Rank %" PRId64 " · ", labelled->rank);
    text_add_printable(out, str_take(labelled->label, LONGEST_LABEL));
}

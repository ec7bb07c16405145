/* One event's object, cut into its fields as they are written. */
#pragma once

#include "import/formats/chrome/event.h"
#include "import/readers/json.h"

enum { CHROME_MAX_CUTS = 8 };

struct chrome_cut {
    const struct chrome_argument *argument;
    struct str value;
};

/* Each is what json_raw() gave, and empty if the event lacks it. */
struct chrome_fields {
    struct str phase, name, category, pid, tid, ts, dur, id, id2, scope, binding, args;
    size_t n_members, n_cuts;
    struct chrome_cut cuts[CHROME_MAX_CUTS]; /* within `args`, in order */
};

/* Reads the object at a cursor over memory. The arguments that `syntax` names go into `event`. */
void chrome_fields_read(struct json *j, const struct chrome_syntax *syntax,
                        struct chrome_fields *fields, struct chrome_event *event);

static inline char chrome_fields_letter(struct str raw)
{
    return raw.len >= 3 && raw.ptr[0] == '"' ? raw.ptr[1] : '\0';
}

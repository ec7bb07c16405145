/* What to tell the user of how a module's addresses fared. */
#pragma once

#include "base/buffer.h"
#include "import/symbols/symbols.h"

struct symbol_outcome {
    struct str path;
    const struct symbol_report *report;
    int64_t n_resolved, n_unresolved; /* distinct addresses */
};

struct symbol_note {
    enum note_kind kind;
    int64_t count; /* 0 if there is nothing to say */
};

/* Replaces `detail`. Modules whose files were merely not found share one wording, and so one note.
 */
struct symbol_note symbol_outcome_note(const struct symbol_outcome *outcome, struct buffer *detail);

/* The first attempt that ended so, or NULL. */
const struct symbol_attempt *symbol_report_find(const struct symbol_report *report,
                                                enum attempt_outcome outcome);

#include "import/symbols/outcome.h"

static const char *first_rejection(const struct symbol_report *report)
{
    VEC_FOR (attempt, &report->attempts)
        if (attempt->outcome == ATTEMPT_REJECTED)
            return attempt->reason;
    return NULL;
}

struct symbol_note symbol_outcome_note(const struct symbol_outcome *outcome, struct buffer *detail)
{
    struct str name = str_file_name(outcome->path);
    buffer_clear(detail);
    if (outcome->report->unchecked && outcome->n_resolved) {
        buffer_printf(detail,
                      "addresses in %.*s were named from a file that has only its name to show "
                      "that it is the recorded build",
                      STR_ARG(name));
        return (struct symbol_note){NOTE_DOUBTED, outcome->n_resolved};
    }
    const char *reason = outcome->report->found ? NULL : first_rejection(outcome->report);
    if (reason)
        buffer_printf(detail, "addresses in %.*s have no symbol; a file was rejected, as %s",
                      STR_ARG(name), reason);
    else
        buffer_add_text(detail, "addresses have no symbol; `tracelite doctor` says why");
    return (struct symbol_note){NOTE_UNRESOLVED, outcome->n_unresolved};
}

/* Says in words why a module lacks symbols or lines, and what to do about it. */
#pragma once

#include "base/arena.h"
#include "import/symbols/symbols.h"

/* How a module stands in a run. */
struct module_state {
    struct module module; /* its path is empty for addresses that lie in none */
    int64_t n_unresolved;
    uint64_t address; /* the costliest of those */
    bool lacks_lines; /* and is costly enough for that to matter */
    bool is_kernel, is_jit;
};

/* Each is NULL if there is nothing to say. */
struct diagnosis {
    const char *finding, *advice;
    const char *rejected; /* each file, and why */
    const char *searched; /* the paths that held nothing */
};

/* It searches anew, so it tells of the files that are there now. */
struct diagnosis diagnose_module(const struct module_state *state,
                                 const struct import_options *options, struct arena *arena);

/* Tells which kernel, and which boot of it, a recording is of. */
#pragma once

#include "import/symbols/search.h"

/* Where a symbol lay in the recorded boot; the kernel moves as a whole from boot to boot. */
struct kernel_anchor {
    struct str name;
    uint64_t address;
};

/* False if the module is not the kernel, or the recording has no such symbol. */
bool kernel_anchor_of(const struct module *module, struct kernel_anchor *anchor);
/* Whether /proc/kallsyms can describe the recorded kernel; if not, the candidate is rejected. */
bool kernel_is_running(struct symbol_search *search);

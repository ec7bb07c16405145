#include "import/symbols/kernel.h"

#include <glib.h>
#include <sys/sysinfo.h>
#include <time.h>

#include "import/symbols/elf_file.h"

bool kernel_anchor_of(const struct module *module, struct kernel_anchor *anchor)
{
    struct str address;
    return (str_is(module->path, SYMBOLS_KERNEL) || str_is(module->path, SYMBOLS_KERNEL_MODULES)) &&
           str_split(module->debug_name, '@', &anchor->name, &address) &&
           number_parse_hex(address, &anchor->address) && anchor->address;
}

static struct build_id running_build_id(void)
{
    char *notes = NULL;
    gsize size = 0;
    g_file_get_contents("/sys/kernel/notes", &notes, &size, NULL);
    struct build_id id = build_id_from_notes((struct str){notes, size});
    g_free(notes);
    return id;
}

bool kernel_is_running(struct symbol_search *search)
{
    struct str recorded = search_recorded_id(search);
    struct build_id running = running_build_id();
    bool has_ids = recorded.len && running.hex[0];
    if (has_ids && !build_id_matches(&running, recorded))
        return search_reject(search, "the running kernel has the build id %s", running.hex);
    /* With the same build at the same address, only loadable modules can have moved. */
    if (has_ids && str_is(search->module->path, SYMBOLS_KERNEL))
        return true;
    struct sysinfo system;
    return (search->origin->is_this_machine && sysinfo(&system) == 0 &&
            search->origin->recorded_by_s >= time(NULL) - system.uptime) ||
           search_reject(search, "nothing shows that the recording is of this boot");
}

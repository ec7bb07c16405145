#include "cli/help.h"
#include "cli/invocation.h"

static enum exit_status run_help(const struct invocation *call, struct error *err)
{
    struct words topic = call_operands(call);
    if (!topic.len) {
        help_overview();
    } else if (strcmp(topic.items[0], "formats") == 0) {
        help_on_formats();
    } else {
        const struct command *command = command_named(topic.items[0], err);
        if (!command)
            return EXIT_TROUBLE;
        help_on_command(command);
    }
    return EXIT_DONE;
}

const struct command help_command = {
    .name = "help",
    .usage = "[COMMAND|formats]",
    .summary = "Explain a command, or list the formats.",
    .examples = "tracelite help hotspots\ntracelite help formats",
    .max_operands = 1,
    .run = run_help,
};

/* trc help */
#include "command/invocation.h"
#include "command/line/help.h"

static void show_help(struct invocation *invocation)
{
    if (!invocation->arguments.operands.count) {
        help_overview(&invocation->out);
        return;
    }
    if (!strcmp(invocation->arguments.operands.items[0], HELP_TOPIC_SOURCES)) {
        help_for_sources(&invocation->out);
        return;
    }
    const struct command *command =
        command_find(&invocation->job, invocation->arguments.operands.items[0]);
    if (command)
        help_for_command(&invocation->out, command);
}

const struct command help_command = {
    .name = "help",
    .operands = "[COMMAND | " HELP_TOPIC_SOURCES "]",
    .summary = "List the commands, or explain one, or the options for sources",
    .run = show_help,
};

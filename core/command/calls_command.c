/* trc calls: the history of calls in an instruction trace. */
#include "command/command.h"
#include "output/call_listing.h"

static const struct option calls_options[] = {
    {"last", OPTION_NUMBER, "N", "Only the last N lines of each core"},
    {0},
};

static struct sink *open_calls(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    return call_listing_open(invocation->trace, &invocation->out,
                             (struct call_listing_options){arguments_have(arguments, "json"),
                                                           arguments_number(arguments, "last", 0)});
}

const struct command calls_command = {
    .name = "calls",
    .operands = "SOURCE",
    .summary = "Show the functions that ran, from PTM or ETM instruction trace",
    .help = "Each line is a call, indented under its caller. The code is read from the snapshot's\n"
            "memory dumps or from --elf, which also gives names and source lines.\n",
    .options = {calls_options, json_option, source_options},
    .open_sink = open_calls,
};

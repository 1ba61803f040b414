/* `trc text`: the bytes written to an ITM port. */
#include "command/command.h"
#include "output/swo/port_text.h"

static const struct option text_options[] = {
    {"port", OPTION_NUMBER, "N", "The stimulus port, from 0 to 255 (default 0)"},
    {"timestamps", OPTION_FLAG, NULL, "Start each line with the target's time"},
    {"raw", OPTION_FLAG, NULL, "Keep NUL bytes, for a port that holds binary data"},
    {0},
};

static struct sink *open_sink(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    uint64_t port = arguments_number(arguments, "port", 0);
    if (port >= ITM_PORT_COUNT) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "--port takes a number from 0 to %d",
                 ITM_PORT_COUNT - 1);
        return NULL;
    }
    struct port_text_options options = {
        .port = (unsigned)port,
        .nuls = arguments_have(arguments, "raw") ? NULS_ALL : NULS_NONE,
        .has_timestamps = arguments_have(arguments, "timestamps"),
    };
    return port_text_open(invocation->trace, &invocation->out, options);
}

const struct command text_command = {
    .name = "text",
    .operands = "SOURCE",
    .summary = "Show the text written to an ITM port",
    .help = "In a pipe the bytes are exact, without NUL padding. On a terminal, control codes\n"
            "other than line ends, tabs and colours are shown, not obeyed.\n",
    .options = {text_options, source_options},
    .open_sink = open_sink,
};

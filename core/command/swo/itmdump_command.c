/* `trc itmdump`: a stand-in for OpenOCD's contrib tool of that name. */
#include "command/command.h"
#include "output/swo/itmdump_listing.h"
#include "output/swo/port_text.h"

static const struct option itmdump_options[] = {
    {"file", OPTION_PATH, "FILE", "The input (default: standard input)", 'f'},
    {"dump", OPTION_NUMBER, "N", "Give only the bytes written to port N - 1", 'd'},
    {0},
};

static bool set_source(struct invocation *invocation)
{
    struct arguments *arguments = &invocation->arguments;
    const char *file = arguments_text(arguments, "file");
    if (arguments->operands.count && !file)
        return true;
    if (arguments->operands.count)
        return job_fail(&invocation->job, TRC_BAD_USAGE, "give the input once, with -f");
    const char **operand = ARRAY_PUSH(&invocation->job, &arguments->operands);
    if (operand)
        *operand = file ? file : "-";
    return operand != NULL;
}

static struct sink *open_sink(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    uint64_t dump = arguments_number(&invocation->arguments, "dump", 0);
    if (dump > ITM_PORT_COUNT) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "-d takes the port plus one, from 1 to %d",
                 ITM_PORT_COUNT);
        return NULL;
    }
    if (!set_source(invocation))
        return NULL;
    if (trace->options.format && strcmp(trace->options.format, "itm") != 0)
        job_warn(&invocation->job, "--format is ignored: itmdump reads only ITM");
    trace->options.format = "itm";
    if (dump) {
        struct port_text_options options = {.port = (unsigned)dump - 1, .nuls = NULS_BUT_PADDING};
        return port_text_open(trace, &invocation->out, options);
    }
    trace->needs = NEEDS_OF_PACKETS;
    return itmdump_listing_open(trace, &invocation->out);
}

const struct command itmdump_command = {
    .name = "itmdump",
    .operands = "[-f FILE] [-d N]",
    .summary = "Stand in for OpenOCD's itmdump in existing scripts",
    .help = "It has that tool's flags and lines, but knows standard syncs, writes wider than a\n"
            "byte, stimulus pages and TPIU frames, and -d gives nothing but the port's bytes.\n",
    .options = {itmdump_options, source_options},
    .open_sink = open_sink,
};

/* trc etb: the last calls before a stop, from the target's on-chip trace buffer. */
#include "command/command.h"
#include "decode/onchip_trace.h"
#include "output/call_listing.h"

enum { USUAL_LINES = 30 };

static const struct option etb_options[] = {
    {"source", OPTION_NUMBER, "ADDRESS", "The PTM or ETM that wrote the trace; one for each core"},
    {"last", OPTION_NUMBER, "N", "The last N lines of each core (default 30; 0 for all)"},
    {"save", OPTION_PATH, "FOLDER", "Keep the trace and the code as a snapshot folder"},
    {"elf", OPTION_PATH, "FILE", "Read the code from this file, not from the target"},
    {"force", OPTION_FLAG, NULL, "Save into a folder that is not empty"},
    {0},
};

static void run_etb(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    struct trace *trace = invocation->trace;
    struct arguments *arguments = &invocation->arguments;
    if (arguments->operands.count != 1 || !invocation->session->host.write_register) {
        job_fail(job, TRC_BAD_USAGE, "in GDB, with a target: trc etb ADDRESS --source ADDRESS");
        return;
    }
    struct onchip_request request = {.buffer = arguments->operands.items[0],
                                     .save_folder = arguments_text(arguments, "save"),
                                     .may_replace = arguments_have(arguments, "force")};
    request.sources = arguments_all(job, arguments, "source", &request.source_count);
    trace->sink = call_listing_open(
        trace, &invocation->out,
        (struct call_listing_options){arguments_have(arguments, "json"),
                                      arguments_number(arguments, "last", USUAL_LINES)});
    if (trace->sink && target_attach_host(trace->target))
        onchip_trace_read(trace, &request);
    invocation_finish_sink(invocation);
}

const struct command etb_command = {
    .name = "etb",
    .operands = "ADDRESS --source ADDRESS",
    .summary = "Show the last calls before the stop, from an on-chip trace buffer",
    .help = "ADDRESS is that of an ETB, or of a TMC as ETB or ETF, in the halted target. The "
            "buffer is\n"
            "flushed and read, and its registers are put back as they were. The source's settings\n"
            "are read from its registers; it must have been set up to trace before the run.\n",
    .place = COMMAND_NEEDS_TARGET,
    .options = {etb_options, json_option},
    .run = run_etb,
};

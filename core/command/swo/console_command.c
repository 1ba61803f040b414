/* `trc console`: text and events together, for watching a running target. */
#include "command/command.h"
#include "output/listing.h"
#include "output/swo/console_view.h"

static const struct option console_options[] = {
    {"timestamps", OPTION_FLAG, NULL, "Start each line of text with the target's time"},
    {"samples", OPTION_FLAG, NULL, "List PC and sleep samples too"},
    {0},
};

static struct sink *open_sink(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    struct filter_options filter = filter_options_from(&invocation->job, &invocation->arguments);
    if (filter.has_last) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "a console has no --last; use `trc events`");
        return NULL;
    }
    struct console_view_options options = {
        .has_timestamps = arguments_have(&invocation->arguments, "timestamps"),
        .has_samples = arguments_have(&invocation->arguments, "samples") || filter.kinds.count,
    };
    trace->needs = NEEDS_OF_CONSOLE;
    struct sink *listing = text_listing_open(trace, &invocation->out,
                                             (struct text_listing_options){.no_heading = true});
    return console_view_open(trace, &invocation->out, filter_open(trace, &filter, listing),
                             options);
}

const struct command console_command = {
    .name = "console",
    .operands = "SOURCE",
    .summary = "Show printf text as lines among the other events",
    .help = "Port 0 is text, and so is any other port whose first writes make a line. A stream of\n"
            "plain text, as from RTT, is shown as it is. Filters choose among the events; text is\n"
            "always shown.\n",
    .options = {console_options, filter_options, source_options},
    .open_sink = open_sink,
};

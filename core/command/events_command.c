/* trc events */
#include "command/command.h"
#include "output/listing.h"

static struct sink *open_listing(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    struct filter_options filter = filter_options_from(&invocation->job, &invocation->arguments);
    /* Times are shown in the way that the user counted them. */
    struct text_listing_options text = {.from_end = filter.since.negative || filter.until.negative};
    struct sink *listing;
    if (arguments_have(&invocation->arguments, "json"))
        listing = json_listing_open(trace, &invocation->out);
    else if (arguments_have(&invocation->arguments, "csv"))
        listing = csv_listing_open(trace, &invocation->out);
    else
        listing = text_listing_open(trace, &invocation->out, text);
    return filter_open(trace, &filter, listing);
}

const struct command events_command = {
    .name = "events",
    .operands = "SOURCE",
    .summary = "List the events, oldest first",
    .help = "An event must pass every filter. Names match in any letter case, with * and ? as "
            "wildcards.\n",
    .options = {filter_options, window_options, json_option, csv_option, source_options},
    .open_sink = open_listing,
};

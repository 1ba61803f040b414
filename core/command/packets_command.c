/* `trc packets`: what is on the wire, below the event layer. */
#include "command/command.h"
#include "output/packet_listing.h"

static struct sink *open_sink(struct invocation *invocation)
{
    bool is_json = arguments_have(&invocation->arguments, "json");
    bool is_csv = arguments_have(&invocation->arguments, "csv");
    invocation->trace->needs = NEEDS_OF_PACKETS;
    return packet_listing_open(invocation->trace, &invocation->out,
                               is_json  ? PACKETS_AS_JSON
                               : is_csv ? PACKETS_AS_CSV
                                        : PACKETS_AS_TEXT);
}

const struct command packets_command = {
    .name = "packets",
    .operands = "SOURCE",
    .summary = "List the wire packets with their byte offsets",
    .help = "A line has the offset of the packet's first byte in the input, its type and its\n"
            "fields. Syncs and timestamps are listed too, and skipped bytes as `damage`.\n",
    .options = {json_option, csv_option, source_options},
    .open_sink = open_sink,
};

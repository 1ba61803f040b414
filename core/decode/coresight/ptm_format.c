/* Program Flow Trace, from a Cortex-A9, A12, A15 or A17. */
#include "decode/coresight/raw_stream.h"

static struct decoder *open_ptm(struct trace *trace)
{
    return raw_stream_open(trace, PROTOCOL_PTM);
}

const struct format ptm_format = {.name = "ptm", .open = open_ptm, .has_packets = true};

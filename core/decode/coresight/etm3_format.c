/* ETMv3, from a Cortex-M3, M4, R4, R5, A5, A7 or A8. */
#include "decode/coresight/raw_stream.h"

static struct decoder *open_etm3(struct trace *trace)
{
    return raw_stream_open(trace, PROTOCOL_ETM3);
}

const struct format etm3_format = {.name = "etm3", .open = open_etm3, .has_packets = true};

/* ETMv4 and ETE, from a Cortex-M7, M33 and later, or any Armv8 or Armv9 core. */
#include "decode/coresight/raw_stream.h"

static struct decoder *open_etm4(struct trace *trace)
{
    return raw_stream_open(trace, PROTOCOL_ETM4);
}

const struct format etm4_format = {.name = "etm4", .open = open_etm4, .has_packets = true};

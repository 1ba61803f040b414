/* A sink that lists the wire packets of any format that meets NEED_PACKETS, a line each. */
#ifndef TRC_OUTPUT_PACKET_LISTING_H
#define TRC_OUTPUT_PACKET_LISTING_H

#include "base/writer.h"
#include "decode/trace.h"

enum packet_style { PACKETS_AS_TEXT, PACKETS_AS_JSON, PACKETS_AS_CSV };

/* Null when the job fails. */
struct sink *packet_listing_open(struct trace *trace, struct writer *out, enum packet_style style);

#endif

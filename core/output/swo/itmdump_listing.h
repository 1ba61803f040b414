/* A sink that lists ITM packets in the lines of OpenOCD's contrib/itmdump. */
#ifndef TRC_OUTPUT_SWO_ITMDUMP_LISTING_H
#define TRC_OUTPUT_SWO_ITMDUMP_LISTING_H

#include "base/writer.h"
#include "decode/trace.h"

/* It takes packets. Null when the job fails. */
struct sink *itmdump_listing_open(struct trace *trace, struct writer *out);

#endif

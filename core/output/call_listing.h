/* A sink that lists the slices of analyze/call_slices.h as an indented history of calls. */
#ifndef TRC_OUTPUT_CALL_LISTING_H
#define TRC_OUTPUT_CALL_LISTING_H

#include "base/writer.h"
#include "decode/trace.h"

struct call_listing_options {
    bool as_json;
    uint64_t last; /* lines to keep of each trace id, or 0 for all */
};

/* The listing behind a call folder, so it takes a trace's own events. Null when the job fails. */
struct sink *call_listing_open(struct trace *trace, struct writer *out,
                               struct call_listing_options options);

#endif

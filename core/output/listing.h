/* Sinks that list events, a line each. Each returns null when the job fails. */
#ifndef TRC_OUTPUT_LISTING_H
#define TRC_OUTPUT_LISTING_H

#include "base/writer.h"
#include "decode/trace.h"

struct text_listing_options {
    /*
     * Times count back from the trace's last event, not on from its first. The events must then
     * come after the input has ended, as they do from a filter that has `last` set.
     */
    bool from_end;
    bool no_heading;
    unsigned indent;
};

struct sink *text_listing_open(struct trace *trace, struct writer *out,
                               struct text_listing_options options);
struct sink *json_listing_open(struct trace *trace, struct writer *out);
struct sink *csv_listing_open(struct trace *trace, struct writer *out);

#endif

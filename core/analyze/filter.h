/* A sink that passes on only the events that the user asked for. */
#ifndef TRC_ANALYZE_FILTER_H
#define TRC_ANALYZE_FILTER_H

#include "base/parse.h"
#include "base/pattern.h"
#include "decode/trace.h"

struct filter_options {
    struct patterns kinds, contexts, objects;
    const char *grep; /* text to look for in any name, message or textual argument */
    bool has_since, has_until, has_last;
    struct span since, until; /* from the first event, or from the last when negative */
    uint64_t last;
};

/* Whether such a filter holds its events back until the input has ended. */
bool filter_waits_for_end(const struct filter_options *options);

/*
 * Takes `next` over, also when it fails, and returns it if there is nothing to filter. Null when
 * the job fails, and for a null `next`.
 */
struct sink *filter_open(struct trace *trace, const struct filter_options *options,
                         struct sink *next);

#endif

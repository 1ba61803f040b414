/* A point in a trace as people read it, in a form that --since and --until take. */
#ifndef TRC_ANALYZE_MOMENT_H
#define TRC_ANALYZE_MOMENT_H

#include "base/clock.h"
#include "decode/trace.h"

/* Counted back from the last event in a snapshot, as "-38.102 ms"; else on from the first. */
struct short_text when_text(const struct trace *trace, uint64_t ticks);

static inline struct short_text span_text(const struct trace *trace, uint64_t ticks)
{
    return duration_text(ticks, trace->info.frequency);
}

/* As "12.5%". `whole` may be 0. */
struct short_text percent_text(uint64_t part, uint64_t whole);

#endif

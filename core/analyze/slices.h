/* Pairs the beginnings and ends of slices, track by track. The events must be in order of time. */
#ifndef TRC_ANALYZE_SLICES_H
#define TRC_ANALYZE_SLICES_H

#include "base/id_map.h"
#include "decode/trace.h"

enum {
    SLICES_MAX_OPEN = 1 << 20,
    SLICES_MAX_OVERHANG = 64 /* whole slices that may outlast the one that they began in */
};

/* Its times are ticks. */
struct slice {
    trc_name name, context;
    uint64_t track;
    uint64_t start, end;
    uint64_t nested; /* the part of it that is in slices directly inside it */
    uint32_t depth;
    bool has_end;   /* off for one that the trace never ends; `end` is then the trace's */
    uint32_t outer; /* one more than the index of the slice around it, or of the next free one */
};

struct slices;
typedef void slice_handler(struct slices *slices, const struct slice *slice);

struct slices {
    struct trace *trace;
    slice_handler *ended;
    ARRAY_OF(struct slice) open;
    uint32_t first_free;
    struct id_map innermost; /* by track */
    uint64_t now;
};

void slices_init(struct slices *slices, struct trace *trace, slice_handler *ended);
/* Other kinds of event only move the time on. */
void slices_consume(struct slices *slices, const struct trc_event *events, size_t count);
void slices_finish(struct slices *slices);
void slices_free(struct slices *slices);

#endif

/* One screen of `trc top`. */
#ifndef TRC_OUTPUT_STATISTICS_LIVE_VIEW_H
#define TRC_OUTPUT_STATISTICS_LIVE_VIEW_H

#include "analyze/statistics.h"
#include "base/writer.h"

/* Processor time as it stood at the last sample, and in the interval before that. */
struct load {
    uint64_t total, recent;
};

struct live_view {
    struct statistics *statistics;
    ARRAY_OF(struct load) loads; /* by actor */
    struct load capacity;
};

void live_view_init(struct live_view *view, struct statistics *statistics);
/* Ends an interval, unless no time has passed in the trace. */
void live_view_sample(struct live_view *view);

/* Lines that fit the size, with `line_end` after each but the last. */
void live_view_write(const struct live_view *view, struct writer *out, size_t columns, size_t rows,
                     const char *line_end);

void live_view_free(struct live_view *view);

#endif

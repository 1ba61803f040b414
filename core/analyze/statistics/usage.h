/* The use of kernel objects: time spent waiting for each, and the peaks of queues and the heap. */
#ifndef TRC_ANALYZE_STATISTICS_USAGE_H
#define TRC_ANALYZE_STATISTICS_USAGE_H

#include "analyze/keyed.h"
#include "analyze/model.h"

/* Waits of further pairs of a task and an object are not counted. */
enum { USAGE_MAX_PAIRS = 1 << 18 };

/* The calls of one task that blocked on one object, each until it returned. */
struct wait_total {
    const struct actor *task;
    const struct resource *resource;
    uint64_t count, timeouts;
    uint64_t ticks, max, max_at;
};

struct peak {
    bool seen;
    int64_t value;
    uint64_t at;
};

struct queue_usage {
    struct peak peak;
    /* While the depth is only known as a change, which a snapshot's table can anchor at the end. */
    struct peak rise;
    int64_t lowest;
    uint64_t gaps_then;
};

struct usage {
    struct observer observer;
    KEYED_OF(struct wait_total) waits;
    ARRAY_OF(struct queue_usage) queues; /* by the resource's index, up to the capacity */
    struct peak heap_growth;
};

void usage_init(struct usage *usage, struct model *model);
void usage_free(struct usage *usage);

#endif

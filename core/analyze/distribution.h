/*
 * Any number of durations in bounded memory. A zeroed one is empty.
 *
 * The first DISTRIBUTION_EXACT values are kept as they are. Beyond that they are counted in 32
 * buckets for each power of two, so a percentile is within 1.6%. The extremes are always exact.
 */
#ifndef TRC_ANALYZE_DISTRIBUTION_H
#define TRC_ANALYZE_DISTRIBUTION_H

#include "base/array.h"

enum { DISTRIBUTION_EXACT = 1024 };

struct distribution {
    uint64_t count, max;
    uint64_t max_at; /* when the longest began */
    /* Those that are in no bucket yet. It is quicker to sort them into buckets many at a time. */
    ARRAY_OF(uint64_t) values;
    uint64_t *buckets;
    uint64_t least_in_buckets;
};

struct summary {
    uint64_t min, median, p99;
};

void distribution_add_rare(struct job *job, struct distribution *distribution, uint64_t value,
                           uint64_t at);

static inline void distribution_add(struct job *job, struct distribution *distribution,
                                    uint64_t value, uint64_t at)
{
    if (UNLIKELY(distribution->values.count == distribution->values.capacity ||
                 value > distribution->max)) {
        distribution_add_rare(job, distribution, value, at);
        return;
    }
    distribution->count++;
    distribution->values.items[distribution->values.count++] = value;
}

/* By nearest rank. The distribution must not be empty. */
struct summary distribution_summary(const struct distribution *distribution);

void distribution_free(struct distribution *distribution);

#endif

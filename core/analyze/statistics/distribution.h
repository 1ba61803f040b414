/*
 * Any number of durations in bounded memory. A zeroed one is empty.
 *
 * The first DISTRIBUTION_EXACT values are kept as they are. Beyond that they are counted in 32
 * buckets for each power of two, so a percentile is within 1.6%. The extremes are always exact.
 */
#ifndef TRC_ANALYZE_STATISTICS_DISTRIBUTION_H
#define TRC_ANALYZE_STATISTICS_DISTRIBUTION_H

#include "base/array.h"

enum {
    DISTRIBUTION_EXACT = 1024,
    DISTRIBUTION_STEP_BITS = 5,
    DISTRIBUTION_BUCKETS = (64 - DISTRIBUTION_STEP_BITS + 1) << DISTRIBUTION_STEP_BITS
};

struct distribution {
    uint64_t count, min, max;
    uint64_t max_at; /* when the longest began */
    uint64_t *buckets;
    ARRAY_OF(uint64_t) values;
};

struct summary {
    uint64_t median, p99;
};

static inline unsigned distribution_bucket(uint64_t value)
{
    unsigned top_bit = 63 - (unsigned)__builtin_clzll(value | (1U << DISTRIBUTION_STEP_BITS));
    unsigned shift = top_bit - DISTRIBUTION_STEP_BITS;
    return (shift << DISTRIBUTION_STEP_BITS) + (unsigned)(value >> shift);
}

void distribution_add_early(struct job *job, struct distribution *distribution, uint64_t value,
                            uint64_t at);

static inline void distribution_add(struct job *job, struct distribution *distribution,
                                    uint64_t value, uint64_t at)
{
    if (UNLIKELY(!distribution->buckets)) {
        distribution_add_early(job, distribution, value, at);
        return;
    }
    distribution->buckets[distribution_bucket(value)]++;
    distribution->count++;
    distribution->min = MIN(distribution->min, value);
    if (UNLIKELY(value > distribution->max)) {
        distribution->max = value;
        distribution->max_at = at;
    }
}

/* By nearest rank. The distribution must not be empty. */
struct summary distribution_summary(const struct distribution *distribution);

void distribution_free(struct distribution *distribution);

#endif

#include "analyze/statistics/distribution.h"

#include <stdlib.h>

enum {
    STEP_BITS = 5,
    STEPS = 1 << STEP_BITS,
    BUCKETS = (64 - STEP_BITS + 1) * STEPS,
    VALUES_AT_A_TIME = 64
};

static unsigned bucket_of(uint64_t value)
{
    unsigned shift = 63 - (unsigned)__builtin_clzll(value | STEPS) - STEP_BITS;
    return shift * STEPS + (unsigned)(value >> shift);
}

static uint64_t middle_of_bucket(unsigned bucket)
{
    unsigned shift = bucket < 2 * STEPS ? 0 : bucket / STEPS - 1;
    uint64_t low = (uint64_t)(bucket - shift * STEPS) << shift;
    return low + ((UINT64_C(1) << shift) >> 1);
}

static void fill_buckets(uint64_t *buckets, const uint64_t *values, size_t count)
{
    uint16_t places[VALUES_AT_A_TIME];
    for (size_t done = 0; done < count; done += VALUES_AT_A_TIME) {
        size_t some = MIN(count - done, (size_t)VALUES_AT_A_TIME);
        for (size_t i = 0; i < some; i++)
            places[i] = (uint16_t)bucket_of(values[done + i]);
        for (size_t i = 0; i < some; i++)
            buckets[places[i]]++;
    }
}

bool distribution_make_room(struct job *job, struct distribution *distribution)
{
    if (!distribution->count)
        distribution->min = UINT64_MAX;
    if (distribution->count < DISTRIBUTION_EXACT)
        return ARRAY_RESERVE(job, &distribution->values, distribution->values.count + 1);
    if (!distribution->buckets)
        distribution->buckets = job_alloc(job, BUCKETS, sizeof(uint64_t));
    if (!distribution->buckets)
        return false;
    fill_buckets(distribution->buckets, distribution->values.items, distribution->values.count);
    distribution->values.count = 0;
    distribution->values.capacity = VALUES_AT_A_TIME;
    return true;
}

/* `rank` counts from 0. The values must be sorted. */
static uint64_t value_at(const struct distribution *distribution, uint64_t rank)
{
    const uint64_t *values = distribution->values.items;
    if (!distribution->buckets)
        return values[rank];
    unsigned bucket = 0;
    uint64_t seen = 0;
    for (size_t loose = 0;; bucket++) {
        while (loose < distribution->values.count && bucket_of(values[loose]) == bucket)
            loose++;
        seen += distribution->buckets[bucket];
        if (seen + loose > rank)
            break;
    }
    uint64_t middle = middle_of_bucket(bucket);
    return MAX(distribution->min, MIN(middle, distribution->max));
}

static int compare_values(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

struct summary distribution_summary(const struct distribution *distribution)
{
    qsort(distribution->values.items, distribution->values.count, sizeof(uint64_t), compare_values);
    uint64_t count = distribution->count;
    return (struct summary){value_at(distribution, (count - 1) / 2),
                            value_at(distribution, count - count / 100 - 1)};
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->buckets);
    free(distribution->values.items);
}

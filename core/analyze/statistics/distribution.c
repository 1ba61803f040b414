#include "analyze/statistics/distribution.h"

#include <stdlib.h>
#include <string.h>

static void move_to_buckets(struct job *job, struct distribution *distribution)
{
    distribution->buckets = job_alloc(job, DISTRIBUTION_BUCKETS, sizeof(uint64_t));
    if (!distribution->buckets)
        return;
    for (size_t i = 0; i < distribution->values.count; i++)
        distribution->buckets[distribution_bucket(distribution->values.items[i])]++;
    free(distribution->values.items);
    memset(&distribution->values, 0, sizeof(distribution->values));
}

void distribution_add_early(struct job *job, struct distribution *distribution, uint64_t value,
                            uint64_t at)
{
    uint64_t *place = job_ok(job) ? ARRAY_PUSH(job, &distribution->values) : NULL;
    if (!place)
        return;
    *place = value;
    bool first = distribution->count++ == 0;
    if (first || value < distribution->min)
        distribution->min = value;
    if (first || value > distribution->max) {
        distribution->max = value;
        distribution->max_at = at;
    }
    if (distribution->count > DISTRIBUTION_EXACT)
        move_to_buckets(job, distribution);
}

static uint64_t middle_of_bucket(unsigned bucket)
{
    unsigned steps = 1U << DISTRIBUTION_STEP_BITS;
    unsigned shift = bucket < 2 * steps ? 0 : bucket / steps - 1;
    uint64_t low = (uint64_t)(bucket - shift * steps) << shift;
    return low + ((UINT64_C(1) << shift) >> 1);
}

/* `rank` counts from 0. */
static uint64_t value_at(const struct distribution *distribution, uint64_t rank)
{
    if (!distribution->buckets)
        return distribution->values.items[rank];
    unsigned bucket = 0;
    for (; rank >= distribution->buckets[bucket]; bucket++)
        rank -= distribution->buckets[bucket];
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
    if (!distribution->buckets)
        qsort(distribution->values.items, distribution->values.count, sizeof(uint64_t),
              compare_values);
    uint64_t count = distribution->count;
    return (struct summary){value_at(distribution, (count - 1) / 2),
                            value_at(distribution, count - count / 100 - 1)};
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->buckets);
    free(distribution->values.items);
}

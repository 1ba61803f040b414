#include "analyze/distribution.h"

#include <stdlib.h>
#include <string.h>

/* A bucket is the exponent and the first five bits of the fraction of a double, from 0.5 on. */
enum {
    STEP_BITS = 5,
    DROPPED_BITS = 52 - STEP_BITS,
    FIRST_BUCKET = 1022 << STEP_BITS,
    BUCKETS = 66 << STEP_BITS,
    VALUES_AT_A_TIME = 128
};

static unsigned bucket_of(uint64_t value)
{
    double real = (double)value + 0.5;
    uint64_t bits;
    memcpy(&bits, &real, sizeof(bits));
    return (unsigned)(bits >> DROPPED_BITS) - FIRST_BUCKET;
}

static uint64_t middle_of_bucket(unsigned bucket)
{
    uint64_t bits = (2 * (uint64_t)(bucket + FIRST_BUCKET) + 1) << (DROPPED_BITS - 1);
    double real;
    memcpy(&real, &bits, sizeof(real));
    return real < 0x1p64 ? (uint64_t)real : UINT64_MAX;
}

static bool make_room(struct job *job, struct distribution *distribution)
{
    if (distribution->count < DISTRIBUTION_EXACT)
        return ARRAY_RESERVE(job, &distribution->values, distribution->values.count + 1);
    if (!distribution->buckets) {
        distribution->buckets = job_alloc(job, BUCKETS, sizeof(uint64_t));
        distribution->least_in_buckets = UINT64_MAX;
    }
    uint64_t *buckets = distribution->buckets;
    if (!buckets)
        return false;
    uint64_t least = distribution->least_in_buckets;
    const uint64_t *end = distribution->values.items + distribution->values.count;
    for (const uint64_t *value = distribution->values.items; value < end; value++) {
        least = MIN(least, *value);
        buckets[bucket_of(*value)]++;
    }
    distribution->least_in_buckets = least;
    distribution->values.count = 0;
    distribution->values.capacity = VALUES_AT_A_TIME;
    return true;
}

void distribution_add_rare(struct job *job, struct distribution *distribution, uint64_t value,
                           uint64_t at)
{
    if (distribution->values.count == distribution->values.capacity &&
        !make_room(job, distribution))
        return;
    if (value > distribution->max || !distribution->count) {
        distribution->max = value;
        distribution->max_at = at;
    }
    distribution->count++;
    distribution->values.items[distribution->values.count++] = value;
}

/* The values must be sorted. There is always one that is in no bucket. */
static uint64_t least_of(const struct distribution *distribution)
{
    uint64_t least = distribution->values.items[0];
    return distribution->buckets ? MIN(least, distribution->least_in_buckets) : least;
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
    return MAX(least_of(distribution), MIN(middle, distribution->max));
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
    return (struct summary){least_of(distribution), value_at(distribution, (count - 1) / 2),
                            value_at(distribution, count - count / 100 - 1)};
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->buckets);
    free(distribution->values.items);
}

#include "kernel/looks.h"

#include <stdlib.h>

#include "kernel/kernel.h"

struct looks *looks_new(struct target *target)
{
    struct looks *looks = job_alloc(target->job, 1, sizeof *looks);
    if (looks)
        looks->target = target;
    return looks;
}

void looks_free(struct looks *looks)
{
    for (size_t i = 0; looks && i < looks->count; i++)
        kernel_state_free(&looks->items[i].kernel);
    free(looks);
}

static uint64_t tick_mask(const struct kernel_scheduler *scheduler)
{
    unsigned bits = scheduler->tick_bits;
    return bits && bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

uint64_t look_ticks_between(const struct look *earlier, const struct look *later)
{
    const struct kernel_scheduler *a = &earlier->kernel.scheduler, *b = &later->kernel.scheduler;
    if (!a->has_ticks || !b->has_ticks)
        return 0;
    return (b->ticks + b->pended_ticks - a->ticks - a->pended_ticks) & tick_mask(b);
}

bool look_follows_restart(const struct look *earlier, const struct look *later)
{
    return look_ticks_between(earlier, later) > tick_mask(&later->kernel.scheduler) / 2;
}

bool looks_add(struct looks *looks, uint64_t ran_ms)
{
    struct target *target = looks->target;
    if (looks->count == LOOKS_MAX)
        return job_fail(target->job, TRC_BAD_USAGE, "at most %d looks can be compared", LOOKS_MAX);
    struct look *look = &looks->items[looks->count++];
    look->ran_ms = ran_ms;
    if (!kernel_read(target, &look->kernel) ||
        !kernel_read_processor(target, &look->kernel, &look->processor))
        return false;
    if (looks->count > 1 && look_follows_restart(look - 1, look))
        looks->first_of_run = looks->count - 1;
    return true;
}

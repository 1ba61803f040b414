/* The state of the kernel and the processor at one halt, or at several halts of one run. */
#ifndef TRC_KERNEL_LOOKS_H
#define TRC_KERNEL_LOOKS_H

#include "kernel/call_stacks.h"

enum { LOOKS_MAX = 64 };

struct look {
    struct kernel_state kernel;
    struct processor_state processor;
    uint64_t ran_ms; /* since the look before; 0 when unknown */
};

struct looks {
    struct target *target; /* still at the newest halt */
    size_t count;
    size_t first_of_run; /* those before it came before a restart */
    struct look items[LOOKS_MAX];
};

/* Null when the job fails. */
struct looks *looks_new(struct target *target);
/* Accepts null. */
void looks_free(struct looks *looks);

/* Reads the target as it is now. False when the job fails. */
bool looks_add(struct looks *looks, uint64_t ran_ms);

/* `looks` may be null. Null when there is none. */
static inline struct look *looks_newest(struct looks *looks)
{
    return looks && looks->count ? &looks->items[looks->count - 1] : NULL;
}

static inline bool look_has_kernel(const struct look *look)
{
    return look && look->kernel.traits && !look->kernel.unreadable;
}

/* How many of the kernel's ticks lie between two looks, those that it has put off included. */
uint64_t look_ticks_between(const struct look *earlier, const struct look *later);
/* Whether that count has gone back. */
bool look_follows_restart(const struct look *earlier, const struct look *later);

#endif

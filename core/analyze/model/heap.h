/* The target's heap, as far as its malloc and free events show it. A zeroed one is empty. */
#ifndef TRC_ANALYZE_MODEL_HEAP_H
#define TRC_ANALYZE_MODEL_HEAP_H

#include "analyze/model/mark.h"
#include "base/array.h"
#include "base/id_map.h"

enum { HEAP_MAX_BLOCKS = 1 << 17 };

struct heap_block {
    uint64_t address, size;
    uint64_t born;
    struct actor *owner; /* null when unknown */
    uint64_t owner_run;  /* the owner's count of runs at the time */
    bool for_kernel;     /* it became a task, a queue or a lock */
};

struct heap {
    int64_t growth; /* bytes allocated less bytes freed, since the trace began */
    uint64_t allocations, frees, failures;

    /* Since the blocks were last forgotten. */
    uint64_t since;
    ARRAY_OF(struct heap_block) blocks; /* not yet freed, in no order */
    struct id_map places;               /* from an address to one more than its block's index */
    uint64_t paired_frees, paired_lifetimes, unpaired_frees;
    uint64_t newest[2]; /* addresses */
};

/* Older recorders show a failure only as the address 0. */
static inline bool malloc_failed(const struct trc_event *event)
{
    return event->result == TRC_FAILED ||
           (event->result != TRC_BLOCKED && !event_number(event, TRC_KEY_ADDRESS, 0));
}

#endif

/* Finding the recorder in a target, and saying why when there is none. */
#ifndef TRC_DECODE_MEMORY_FINDER_H
#define TRC_DECODE_MEMORY_FINDER_H

#include "decode/memory/snapshot.h"

struct finder_hints {
    struct memory_range range;     /* where the user says that it is; may be empty */
    const struct snapshot *before; /* where it was last time; may be null */
    bool reads_changes;            /* what `before` has need not be read again */
};

/*
 * Reads the recorder that the symbols of the trace's target lead to; else one in the range; else
 * one in the writable memory. If there is none, `absence` says why.
 */
bool find_recorder(struct trace *trace, const struct finder_hints *hints, struct snapshot *snapshot,
                   struct absence *absence);

#endif

/*
 * Reading only the new part of a ring. The bytes just before it are read too, as a witness: they
 * were the newest last time, so while they are unchanged the ring has neither wrapped nor begun
 * again.
 */
#ifndef TRC_DECODE_TRACERECORDER_RING_ADVANCE_H
#define TRC_DECODE_TRACERECORDER_RING_ADVANCE_H

#include "decode/tracerecorder/symbols.h"

struct ring_comparison {
    struct memory_copy *copy;
    const struct recorder_image *before;
};

/* All but `at` count units. */
struct ring_advance {
    size_t at; /* from the start marker */
    size_t unit, size;
    size_t old_head, new_head;
    size_t witness, ahead;
};

static inline const uint8_t *comparison_old(const struct ring_comparison *both)
{
    return both->before->bytes.items + both->before->marker_at;
}

static inline const uint8_t *comparison_new(const struct ring_comparison *both)
{
    return both->copy->bytes.items + both->before->marker_at;
}

static inline bool comparison_fetch(const struct ring_comparison *both, size_t start, size_t end)
{
    size_t marker_at = both->before->marker_at;
    return memory_copy_fetch(both->copy, marker_at + start, marker_at + end);
}

/* False if the ring has moved too far, or the witness has changed. */
bool ring_fetch_advance(const struct ring_comparison *both, const struct ring_advance *ring);

/* Fetches the last `size` bytes of the recorder, and the padding after them. */
bool comparison_fetch_end(const struct ring_comparison *both, size_t size);

#endif

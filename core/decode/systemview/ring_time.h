/* The times of a buffer's packets, which have only their distances, and how dumps of it follow. */
#ifndef TRC_DECODE_SYSTEMVIEW_RING_TIME_H
#define TRC_DECODE_SYSTEMVIEW_RING_TIME_H

#include "decode/memory/recorder.h"

/* The ticks after the first `reach` bytes, such that the first systime comes at its own time. */
uint64_t systemview_ring_ticks(const uint8_t *packets, size_t length, size_t reach);

/* As `continue_series` of a recorder. Its `old_records` are bytes. */
struct continuation systemview_continue_series(const uint8_t *earlier, const uint8_t *later,
                                               size_t size);

#endif

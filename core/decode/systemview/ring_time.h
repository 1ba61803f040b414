/* The times of a buffer's packets, which have only their distances, and how dumps of it follow. */
#ifndef TRC_DECODE_SYSTEMVIEW_RING_TIME_H
#define TRC_DECODE_SYSTEMVIEW_RING_TIME_H

#include "decode/memory/recorder.h"

/* The ticks before the first packet, such that the first systime packet comes at its own time. */
uint64_t systemview_ring_origin(const uint8_t *packets, size_t length);

/* As `continue_series` of a recorder. Its `old_records` are bytes. */
struct continuation systemview_continue_series(const uint8_t *earlier, const uint8_t *later,
                                               size_t size);

#endif

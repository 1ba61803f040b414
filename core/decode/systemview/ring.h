/* SystemView as a recorder in memory: best in post-mortem mode, where its buffer is a ring. */
#ifndef TRC_DECODE_SYSTEMVIEW_RING_H
#define TRC_DECODE_SYSTEMVIEW_RING_H

#include "decode/memory/recorder.h"

extern const struct recorder systemview_recorder;

#endif

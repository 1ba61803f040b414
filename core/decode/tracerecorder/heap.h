/* The recorder's own count of a heap. */
#ifndef TRC_DECODE_TRACERECORDER_HEAP_H
#define TRC_DECODE_TRACERECORDER_HEAP_H

#include "decode/trace.h"

/* Adds a heap to those since `has_heap` was cleared, unless its count has gone wrong. */
void tracerecorder_add_heap(struct trace *trace, uint64_t used, uint64_t peak, uint64_t size,
                            unsigned word_bits);

#endif

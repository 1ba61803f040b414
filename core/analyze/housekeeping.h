/*
 * A sink that passes on only the last of each run of housekeeping events: the kernel's ticks, and
 * the rounds of the recorder's own task. A system that has hung records little else.
 */
#ifndef TRC_ANALYZE_HOUSEKEEPING_H
#define TRC_ANALYZE_HOUSEKEEPING_H

#include "decode/trace.h"

/*
 * Counts the events that it leaves out in `*left_out`. Takes `next` over, also when it fails. Null
 * then, and for a null `next`.
 */
struct sink *housekeeping_filter_open(struct trace *trace, uint64_t *left_out, struct sink *next);

#endif

/* How one classic snapshot goes on from an earlier one of the same recorder. */
#ifndef TRC_DECODE_CLASSIC_CONTINUITY_H
#define TRC_DECODE_CLASSIC_CONTINUITY_H

#include "decode/classic/layout.h"

/* False when the two cannot be snapshots of one run, in this order. */
bool classic_may_follow(const struct classic_layout *earlier, const struct classic_layout *later);

/* For two that may follow each other: whether the ring has gone round less than once since. */
bool classic_is_within_a_lap(const struct classic_layout *earlier,
                             const struct classic_layout *later);

/*
 * For two within a lap: what to add to the later's times, modulo 2^32, for them to agree with the
 * earlier's. It is 0 unless they are of different runs, or one was halted in the middle of an
 * event: a wrapped ring's times count back from the recorder's clock, which has then moved on
 * already.
 */
uint32_t classic_clock_shift(const struct classic_layout *earlier,
                             const struct classic_layout *later);

/* For two within a lap: whether the new slots' deltas add up to just what the clock has advanced.
 */
bool classic_clocks_agree(const struct classic_layout *earlier, const struct classic_layout *later);

#endif

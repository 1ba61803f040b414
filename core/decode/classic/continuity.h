/* How one classic snapshot goes on from an earlier one of the same recorder. */
#ifndef TRC_DECODE_CLASSIC_CONTINUITY_H
#define TRC_DECODE_CLASSIC_CONTINUITY_H

#include "decode/classic/layout.h"

/* False when the two cannot be snapshots of one run, in this order. */
bool classic_may_follow(const struct classic_layout *earlier, const struct classic_layout *later);

/* For two that may follow each other: whether the ring has gone round less than once since. */
bool classic_is_within_a_lap(const struct classic_layout *earlier,
                             const struct classic_layout *later);

/* For two within a lap: whether the new slots' deltas add up to just what the clock has advanced.
 */
bool classic_clocks_agree(const struct classic_layout *earlier, const struct classic_layout *later);

/* As in `struct recorder`. */
struct continuation classic_continue_series(const uint8_t *earlier, const uint8_t *later,
                                            size_t size);
size_t classic_tables_size(const uint8_t *bytes, size_t size);
bool classic_fetch_changes(struct memory_copy *copy, const struct recorder_image *before);

#endif

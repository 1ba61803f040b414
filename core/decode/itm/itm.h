/* The ITM and DWT packets of one source, bare or already taken out of their frames. */
#ifndef TRC_DECODE_ITM_ITM_H
#define TRC_DECODE_ITM_ITM_H

#include "decode/itm/splitter.h"

/* Whether a source's bytes, which may start inside a packet, are ITM. 64 bytes make it sure. */
bool itm_recognise(const uint8_t *bytes, size_t length);

/*
 * Adds events or packets to the trace, as its layer says. `trace_id` is 0 for a source that was
 * not framed. Null when the job fails.
 */
struct itm *itm_new(struct trace *trace, unsigned trace_id);
void itm_free(struct itm *itm);

/* These mean what they do in `struct decoder`. The caller reports a gap. */
void itm_feed(struct itm *itm, const struct piece *piece);
void itm_hurry(struct itm *itm);
void itm_flush(struct itm *itm);
void itm_gap(struct itm *itm);
void itm_finish(struct itm *itm);

/* The first half of itm_finish(), which completes the health and lets out no more events. */
void itm_end_input(struct itm *itm);

/* For a stream whose formatter is switched on or off. */
void itm_set_trace_id(struct itm *itm, unsigned trace_id);

const struct itm_health *itm_health(const struct itm *itm);
const struct itm_rules *itm_rules(const struct itm *itm);

#endif

/* Finding where a packet starts, in bytes that may begin anywhere. */
#ifndef TRC_DECODE_SYSTEMVIEW_STEP_H
#define TRC_DECODE_SYSTEMVIEW_STEP_H

#include "decode/systemview/packet.h"

/* A stream that does not begin with a start is held this far, in case one comes to describe it. */
#define SYSTEMVIEW_READ_AHEAD (64 * KIB)

/* Whether the bytes start with a sync, a start and an init packet: CUT while they still may. */
enum systemview_reading systemview_start_at(const uint8_t *bytes, size_t length);

/* The offset of the first such start, or `length`. */
size_t systemview_find_start(const uint8_t *bytes, size_t length);

/*
 * Sets `*at` to a place where a packet starts, and returns true. Otherwise none starts before
 * `*at`, and it takes more bytes to tell. More bytes never change an answer of true, but for one
 * that was given `at_end`.
 */
bool systemview_find_step(const uint8_t *bytes, size_t length, bool at_end, size_t *at);

/* The same for the first bytes of a stream, which count only if they lead up to its first start. */
bool systemview_find_first_packet(const uint8_t *bytes, size_t length, bool at_end, size_t *at);

/* Whether the bytes are packets from near their beginning on. */
bool systemview_are_packets(const uint8_t *bytes, size_t length, bool must_end_whole);

/* Whether the bytes are packets to their end, and these answer one another as real ones do. */
bool systemview_is_run_of_packets(const uint8_t *bytes, size_t length);

#endif

/* Writes Perfetto's packets from text, by a schema that shares nothing with the library. */
#ifndef TRC_TESTS_DECODE_PERFETTO_ENCODER_H
#define TRC_TESTS_DECODE_PERFETTO_ENCODER_H

#include "support/testing.h"

/*
 * Appends a packet such as "timestamp:5 track_event{type:1 name:'draw' flow_ids:7}". A list such as
 * [1 2] is packed, and a field that the schema lacks goes by its number.
 */
PRINTF_LIKE(2) void put_packet(struct bytes *bytes, const char *format, ...);

/* A packet from each line of the text. */
struct bytes packets_of(const char *lines);

/* Appends a packet that holds these bytes as a zlib stream. */
void put_compressed(struct bytes *bytes, const struct bytes *packets);

#endif

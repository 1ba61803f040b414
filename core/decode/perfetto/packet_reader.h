/* Cuts a stream into Perfetto's packets, unpacks those that are compressed, and decodes them. */
#ifndef TRC_DECODE_PERFETTO_PACKET_READER_H
#define TRC_DECODE_PERFETTO_PACKET_READER_H

#include "decode/import/import.h"

#define PERFETTO_MAX_PACKET_SIZE (256 * MIB)
/* What one compressed packet may unpack to. */
#define PERFETTO_MAX_UNPACKED_SIZE (64 * MIB)
/* Beyond that much in all, how many times their own size they may unpack to. */
enum { PERFETTO_MAX_PACKING_RATIO = 100 };

/* The trace must have its frequency. Null when the job fails. */
struct packet_reader *packet_reader_new(struct importer *import);
/* Accepts null. */
void packet_reader_free(struct packet_reader *reader);

void packet_reader_feed(struct packet_reader *reader, const uint8_t *bytes, size_t length);
/* For a stream that lies in pieces within another: this piece is at about `offset` in that. */
void packet_reader_feed_at(struct packet_reader *reader, uint64_t offset, const uint8_t *bytes,
                           size_t length);
void packet_reader_gap(struct packet_reader *reader);
void packet_reader_finish(struct packet_reader *reader);

/*
 * Whether these bytes are a packet, or the start of one that is `missing` bytes longer, by stricter
 * tests than decoding makes. `*telling` is set if it has a field that other data would hardly have.
 */
bool packet_is_plausible(const uint8_t *bytes, size_t length, uint64_t missing, bool *telling);

#endif

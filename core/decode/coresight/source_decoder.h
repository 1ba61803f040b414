/* The bytes of one PTM or ETM, decoded as far as the command asks and the program image allows. */
#ifndef TRC_DECODE_CORESIGHT_SOURCE_DECODER_H
#define TRC_DECODE_CORESIGHT_SOURCE_DECODER_H

#include "decode/coresight/follower.h"
#include "decode/coresight/reader.h"

enum source_mode {
    SOURCE_LISTS_PACKETS,
    SOURCE_COUNTS_PACKETS,
    SOURCE_TELLS_PACKETS, /* what they say without an image */
    SOURCE_FOLLOWS_FLOW
};

struct source_decoder {
    struct packet_sink sink;
    struct source_config config;
    struct source_events events;
    enum source_mode mode;
    struct packet_splitter *reader;
    struct follower *follower;
    bool is_sound; /* nothing has been damaged since the last A-sync */
    uint64_t a_sync_count;
};

/* Copies the configuration. Null when the job fails. */
struct source_decoder *source_decoder_new(struct trace *trace, const struct source_config *config,
                                          struct image *image);
void source_decoder_free(struct source_decoder *source);

void source_decoder_feed(struct source_decoder *source, const struct piece *piece);

/* The input has ended, or bytes are missing from it, which the caller reports. */
void source_decoder_stop(struct source_decoder *source, bool at_end);

#endif

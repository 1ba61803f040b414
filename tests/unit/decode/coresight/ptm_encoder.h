/* Writes PTM packets, and keeps beside the bytes what each of them was meant to say. */
#ifndef TRC_TESTS_PTM_ENCODER_H
#define TRC_TESTS_PTM_ENCODER_H

#include "decode/coresight/ptm_packet.h"

struct written_packet {
    enum ptm_type type;
    struct coresight_packet meaning;
};

/* Zero it, and set `config`. */
struct ptm_encoder {
    struct source_config config;
    struct bytes bytes;
    struct written_packet *packets;
    size_t count;

    struct coresight_packet state;
    bool alternative_isa;
};

enum { PTM_MODE_COUNT = 32 };

/* Each combination of cycle counts, context id size, timestamp size and timestamp code. */
struct source_config ptm_mode(unsigned mode);

/* An A-sync and an I-sync, then this many packets of every type and length. */
void ptm_write_random(struct ptm_encoder *encoder, uint64_t *seed, size_t count);
void ptm_encoder_free(struct ptm_encoder *encoder);

struct read_packet {
    char type[24];
    struct coresight_packet packet;
};

struct read_packets {
    struct read_packet *items;
    size_t count;
};

/* What our reader makes of the bytes, fed in seeded pieces of 1 to `most`. free() the items. */
struct read_packets read_ptm(const struct source_config *config, const uint8_t *bytes,
                             size_t length, uint64_t seed, uint32_t most);

/* Compares the place, and every field that the packets have. */
void assert_same_packet(const struct coresight_packet *got, const struct coresight_packet *wanted);

#endif

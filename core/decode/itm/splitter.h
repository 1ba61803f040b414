/* Cuts a stream into packets, from its first byte on, and marks what in it is not ITM. */
#ifndef TRC_DECODE_ITM_SPLITTER_H
#define TRC_DECODE_ITM_SPLITTER_H

#include "decode/itm/consumer.h"
#include "decode/itm/evidence.h"

enum { SPLITTER_BATCH = 1024, SPLITTER_HELD = 2 * EVIDENCE_MAX_SIZE };

/* How much of the stream has been ITM. */
struct itm_health {
    uint64_t packets;
    uint64_t damaged_places;
    uint64_t faults;                  /* those, and one for each byte of noise */
    struct byte_census noise;         /* all noise, and zeros that were no sync */
    struct byte_census present_noise; /* the noise or zeros that the stream is in now */
};

struct splitter {
    struct itm_consumer *consumer;
    struct experience experience;
    struct itm_rules
        familiar; /* the rules of headers that need no second look; none obeys the rest */
    struct itm_health health;
    unsigned page;

    /* Zeros that may yet end in a sync, and before them the noise, if the stream is in some. */
    uint64_t zeros, zeros_offset;
    bool is_in_noise;
    struct byte_census noise;
    uint64_t noise_offset;

    /* A partial packet, or packets that wait for evidence. */
    size_t held;
    uint8_t held_bytes[SPLITTER_HELD];
    uint64_t held_offsets[SPLITTER_HELD];

    size_t count;
    itm_packet packets[SPLITTER_BATCH];
    uint64_t offsets[SPLITTER_BATCH];
};

/* The `consumer` is made afterwards, since it reads the rules of `experience`. */
void splitter_init(struct splitter *splitter);
void splitter_feed(struct splitter *splitter, const struct piece *piece);

/* Decides about the whole packets that are held. A partial one stays. */
void splitter_release(struct splitter *splitter, enum patience patience);

/* No byte follows on from the last. A partial packet is reported only at the end of the input. */
void splitter_break(struct splitter *splitter, bool is_end);

#endif

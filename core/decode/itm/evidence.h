/*
 * Telling ITM from noise. There is no checksum, and most bytes are a legal header; but noise is
 * full of undefined packets, and a real stream uses the same few headers again and again.
 */
#ifndef TRC_DECODE_ITM_EVIDENCE_H
#define TRC_DECODE_ITM_EVIDENCE_H

#include "decode/itm/packet.h"
#include "decode/tpiu/alignment.h"

enum {
    EVIDENCE_SURE_SIZE = 64, /* enough bytes to know a source by */
    EVIDENCE_MAX_SIZE = 256, /* no verdict needs more */
};

/* What a stream has shown of itself. */
struct experience {
    struct itm_rules rules;
    bool is_familiar[256]; /* headers that have come among sound packets */
    uint64_t packets;      /* that were accepted */
    uint64_t last_novelty; /* that count when a header last became familiar */
    uint64_t last_fault;   /* and when bytes were last skipped, if there has been a fault */
    unsigned close_faults; /* how many have come in a row with few packets between them */
    itm_packet last_packet;
    bool has_pages;
    bool is_wary; /* there has been noise, and no proof since that it has ended */
};

static inline bool follows_fault(const struct experience *experience)
{
    return experience->close_faults && experience->last_fault == experience->packets;
}

void experience_note_fault(struct experience *experience);

/* Whether more bytes may be waited for. */
enum patience {
    PATIENT,
    HURRIED, /* only if there is cause for doubt */
    FINAL
};

enum itm_verdict {
    VERDICT_WAIT,
    VERDICT_PROVEN,    /* the first packet is real, and its header may become familiar */
    VERDICT_TOLERATED, /* there is damage near it, but no reason to drop it */
    VERDICT_STRAY,     /* it is probably a part of that damage */
    VERDICT_NOISE
};

/* Judges the packet at `bytes` by what follows it. */
enum itm_verdict judge_packet(const struct experience *experience, const uint8_t *bytes,
                              size_t length, enum patience patience);

/* Whether noise of this size ends at `bytes`: VERDICT_PROVEN, VERDICT_NOISE or VERDICT_WAIT. */
enum itm_verdict judge_end_of_noise(const struct experience *experience, uint64_t noise_size,
                                    const uint8_t *bytes, size_t length, enum patience patience);

struct sample {
    struct faults faults; /* bytes in packets that are undefined or have no meaning */
    size_t packets;
    size_t common_packets;
    size_t headers; /* different ones */
};

/* Reads bytes that may start and end inside a packet. */
struct sample sample_packets(const struct itm_rules *rules, const uint8_t *bytes, size_t length);

/* Whether it is too long, or repeats itself too much, to be free of faults by chance. */
bool sample_is_telling(const struct sample *sample, size_t length);

/* Whether a sample of `length` bytes is ITM. A short one must have a common packet. */
bool sample_is_itm(const struct sample *sample, size_t length);

/* The faults of a source that may not be ITM, counted only as far as ITM could have them. */
struct faults faults_if_itm(const struct itm_rules *rules, const struct piece *payload);

/* What some bytes look like. A zeroed census is empty. */
struct byte_census {
    uint64_t size, zeros, ones, stretched, printable;
};

void census_add(struct byte_census *census, const uint8_t *bytes, size_t length);

/* Whether each bit came twice or more, as it does when the receiver is faster than the sender. */
bool census_is_stretched(const struct byte_census *census);

#endif

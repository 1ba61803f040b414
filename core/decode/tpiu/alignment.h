/* Where frames start, judged from their contents, since few streams have a frame sync. */
#ifndef TRC_DECODE_TPIU_ALIGNMENT_H
#define TRC_DECODE_TPIU_ALIGNMENT_H

#include "decode/tpiu/frames.h"

struct faults {
    size_t count;
    size_t first; /* the index of the first faulty byte, if there is any */
};

/*
 * Counts the bytes that break the protocol of a source, in a piece that may start inside a packet.
 * The frames alone often leave several alignments open, and this tells them apart.
 */
typedef struct faults tpiu_judge(void *user, unsigned id, const struct piece *payload);

struct tpiu_examiner {
    tpiu_judge *judge; /* or null */
    void *user;
    bool is_known[TPIU_ID_COUNT]; /* ids that have been seen in sound frames */

    /* Of the bytes that were examined last. */
    struct tpiu_unpacked unpacked;
    size_t sizes[TPIU_ID_COUNT];

    uint8_t gathered[TPIU_UNPACKED_ROOM];
    uint64_t gathered_offsets[TPIU_UNPACKED_ROOM];
};

struct tpiu_fit {
    size_t skip;          /* the bytes before the first frame */
    size_t cost;          /* 0 when nothing speaks against this alignment */
    uint64_t first_fault; /* its offset, or UINT64_MAX */
    bool is_plausible;    /* the ids are such as a formatter would send */
};

void tpiu_examiner_init(struct tpiu_examiner *examiner, tpiu_judge *judge, void *user);

/* Reads up to TPIU_UNPACK_SIZE bytes on from `reader`, and judges the frames that they make. */
struct tpiu_fit tpiu_examine(struct tpiu_examiner *examiner, struct tpiu_reader *reader,
                             const struct piece *input);

/* The best of the 16 alignments, which is also the one examined last. `id` is the id before them.
 */
struct tpiu_fit tpiu_align(struct tpiu_examiner *examiner, const struct piece *input, unsigned id);

/* What one id held in the bytes examined last. It is valid until the next call. */
struct piece tpiu_examined_payload(struct tpiu_examiner *examiner, unsigned id);

#endif

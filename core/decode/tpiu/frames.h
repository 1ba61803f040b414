/* The CoreSight formatter's 16-byte frames, taken apart from a known starting point. */
#ifndef TRC_DECODE_TPIU_FRAMES_H
#define TRC_DECODE_TPIU_FRAMES_H

#include "decode/tpiu/piece.h"

enum {
    TPIU_FRAME_SIZE = 16,
    TPIU_UNPACK_SIZE = 4096, /* the most input for one call of tpiu_unpack() */
    TPIU_UNPACKED_ROOM = TPIU_UNPACK_SIZE + 2 * TPIU_FRAME_SIZE,

    TPIU_ID_PADDING = 0,
    TPIU_ID_LAST_SOURCE = 0x6F,
    TPIU_ID_FLUSH = 0x7B,
    TPIU_ID_TRIGGER = 0x7D,
    /* These two are never on the wire. */
    TPIU_ID_UNKNOWN = 0x80, /* no frame has given an id yet */
    TPIU_ID_BROKEN = 0x81,  /* a full sync cut a frame short, so bytes were lost before it */
    TPIU_ID_COUNT
};

static inline bool tpiu_is_source(unsigned id)
{
    return id != TPIU_ID_PADDING && id <= TPIU_ID_LAST_SOURCE;
}

/* A place in the stream of frames. Copy it to try bytes out. */
struct tpiu_reader {
    uint8_t id;
    uint8_t filled;
    uint8_t ones; /* 0xFF bytes that may turn out to be a sync */
    uint8_t frame[TPIU_FRAME_SIZE];
    uint64_t offsets[TPIU_FRAME_SIZE];
};

/* The bytes from one id byte to the next. The first run continues the reader's id. */
struct tpiu_run {
    uint64_t offset; /* of the id byte */
    uint16_t start;  /* in `bytes`; it ends where the next run starts */
    uint8_t id;
};

struct tpiu_unpacked {
    size_t count, run_count;
    uint8_t bytes[TPIU_UNPACKED_ROOM];
    uint64_t offsets[TPIU_UNPACKED_ROOM];
    struct tpiu_run runs[TPIU_UNPACKED_ROOM / 2 + TPIU_FRAME_SIZE];
};

/* Unpacks each frame that `input` completes, and skips full and half syncs. */
void tpiu_unpack(struct tpiu_reader *reader, const struct piece *input, struct tpiu_unpacked *out);

static inline struct piece tpiu_run_piece(const struct tpiu_unpacked *unpacked, size_t index)
{
    size_t start = unpacked->runs[index].start;
    size_t end =
        index + 1 < unpacked->run_count ? unpacked->runs[index + 1].start : unpacked->count;
    return (struct piece){unpacked->bytes + start, end - start, unpacked->offsets + start};
}

/* Copies together what the runs of one id hold. `bytes` and `offsets` are as large as those above.
 */
struct piece tpiu_gather(const struct tpiu_unpacked *unpacked, unsigned id, uint8_t *bytes,
                         uint64_t *offsets);

#endif

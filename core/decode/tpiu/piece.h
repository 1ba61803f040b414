/* Bytes of one trace source, which remember where in the input they were. */
#ifndef TRC_DECODE_TPIU_PIECE_H
#define TRC_DECODE_TPIU_PIECE_H

#include "base/common.h"

struct piece {
    const uint8_t *bytes;
    size_t length;
    /* The offset of each byte, if they came in frames. Otherwise null: they run on from `offset`.
     */
    const uint64_t *offsets;
    uint64_t offset;
};

static inline uint64_t piece_offset(const struct piece *piece, size_t index)
{
    return piece->offsets ? piece->offsets[index] : piece->offset + index;
}

/* What is left of the piece after its first `count` bytes. */
static inline struct piece piece_after(const struct piece *piece, size_t count)
{
    return (struct piece){piece->bytes + count, piece->length - count,
                          piece->offsets ? piece->offsets + count : NULL, piece->offset + count};
}

#endif

/* Puts bytes into CoreSight frames, as a TPIU does. */
#ifndef TRC_TESTS_TPIU_FORMATTER_H
#define TRC_TESTS_TPIU_FORMATTER_H

#include "support/testing.h"

struct tagged_byte {
    uint8_t id, value;
    size_t offset; /* where the formatter put it */
};

/* Zero it, and set the options. */
struct formatter {
    uint64_t seed;
    unsigned full_sync_percent; /* of frames that have one before them */
    unsigned half_sync_percent; /* of byte pairs */
    ARRAY_OF(struct tagged_byte) input;
};

/* Id 0 makes padding. */
void formatter_add(struct formatter *formatter, unsigned id, const void *bytes, size_t length);

/* Appends the frames for all that was added. The last one is padded. */
void formatter_write(struct formatter *formatter, struct bytes *out);

#endif

/* Lets a reader of whole records work in place on buffers that are cut anywhere. */
#ifndef TRC_BASE_FRAMER_H
#define TRC_BASE_FRAMER_H

#include "base/array.h"

struct framer;

/*
 * Decodes what starts at the framer's `offset`, and returns its size, which may reach beyond
 * `length` to skip bytes yet to come. Returns 0 to wait for more, unless the framer is `at_end`.
 */
typedef uint64_t framer_reader(struct framer *framer, const uint8_t *bytes, size_t length);

struct framer {
    framer_reader *read;
    struct job *job;
    uint64_t offset;
    bool at_end; /* no more bytes will follow these */

    uint64_t to_skip;
    struct bytes held;
};

void framer_init(struct framer *framer, struct job *job, framer_reader *read);
void framer_feed(struct framer *framer, const uint8_t *bytes, size_t length);

/* Offers what is held once more, for a reader that need no longer wait. */
void framer_retry(struct framer *framer);

/* Reads what is held, at the end or at a gap. Returns how many bytes were yet to be skipped. */
uint64_t framer_end(struct framer *framer);

void framer_free(struct framer *framer);

#endif

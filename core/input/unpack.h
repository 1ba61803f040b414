/* Inputs that were packed on their way to us, told by their content. */
#ifndef TRC_INPUT_UNPACK_H
#define TRC_INPUT_UNPACK_H

#include "input/input.h"

/* Takes `input` over, and gives what is inside it: gzip, then HEX, S-records or a listing. */
struct input *input_unpacked(struct input *input);

/* An input that reads another, and unpacks it if it starts in the way that its packing does. */
struct unpacker {
    struct input input;
    struct input *inner;
    const struct packing *packing;
    void *state; /* the packing's own; null while the bytes pass through */
    bool decided, inner_ended;
    const uint8_t *next; /* of the bytes in `buffer` that are not used yet */
    size_t left;
    uint8_t buffer[64 * KIB];
};

enum packing_match {
    PACKING_NO,
    PACKING_TOO_SHORT,
    PACKING_BEGUN, /* too short, but it has begun as this packing does */
    PACKING_MAYBE, /* the packing will find out as it reads, and set `is_packed` */
    PACKING_YES
};

struct packing {
    enum packing_match (*recognise)(const uint8_t *head, size_t length);
    void *(*start)(struct job *job);
    enum input_result (*read)(struct unpacker *unpacker, uint8_t *bytes, size_t *length);
    void (*destroy)(void *state);
};

extern const struct packing gzip_packing, hex_packing, listing_packing;

/* INPUT_BYTES once `left` is not 0. */
enum input_result unpacker_refill(struct unpacker *unpacker);

/* Reads the inner input's bytes as they are. */
enum input_result unpacker_pass(struct unpacker *unpacker, uint8_t *bytes, size_t *length);

/* Keeps the first flaw. */
PRINTF_LIKE(2) void unpacker_report(struct unpacker *unpacker, const char *format, ...);

#endif

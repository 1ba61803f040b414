/* Splits a stream of CoreSight frames, from a TPIU, an ETB or a TMC, into its sources. */
#ifndef TRC_DECODE_TPIU_DEFRAMER_H
#define TRC_DECODE_TPIU_DEFRAMER_H

#include "base/job.h"
#include "decode/tpiu/alignment.h"

struct deframer_client {
    void *user;
    /* Bytes of a source (an id from 1 to 0x6F), in the order of the input, and cut anywhere. */
    void (*payload)(void *user, unsigned id, const struct piece *piece);
    /* Frames were out of step at `offset`, so any source may have lost bytes there. */
    void (*slip)(void *user, uint64_t offset);
    tpiu_judge *judge; /* optional */
    /*
     * The input starts with a frame and loses no bytes, as a buffer in memory. Nothing is then
     * guessed or held back, and only a full sync changes the alignment.
     */
    bool is_aligned;
};

/* `offset` is that of the first byte to be fed. Null when the job fails. */
struct deframer *deframer_new(struct job *job, const struct deframer_client *client,
                              uint64_t offset);
void deframer_free(struct deframer *deframer);

/* Up to 512 bytes are held back to check their alignment. How the input is cut changes nothing. */
void deframer_feed(struct deframer *deframer, const uint8_t *bytes, size_t length);

/* Releases every whole frame: for a live source that must not wait, and at the end of the input. */
void deframer_flush(struct deframer *deframer);

/* Bytes are missing here: flushes, and finds the alignment afresh. It reports no slip. */
void deframer_gap(struct deframer *deframer);

/* The bytes that an id has carried so far. TPIU_ID_UNKNOWN counts those before the first id. */
uint64_t deframer_size_of(const struct deframer *deframer, unsigned id);

/* The bytes of a last frame that is not whole. */
size_t deframer_leftover(const struct deframer *deframer);

#endif

/* Checks each window of frames before it is passed on, and finds step again when bytes are lost. */
#include "decode/tpiu/deframer.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_SIZE = 512,
    /* Another alignment wins if it makes the cost, at least this much, this many times smaller. */
    SLIP_LEAST_COST = 10,
    SLIP_COST_RATIO = 3,
};

struct deframer {
    struct deframer_client client;
    struct tpiu_reader reader;
    bool is_in_step;
    bool has_delivered; /* since the start, or the last slip or gap */
    bool follows_flush; /* the window starts a burst, and so probably a frame */
    uint64_t offset;    /* of the window */
    size_t held;
    uint8_t window[WINDOW_SIZE];
    uint64_t sizes[TPIU_ID_COUNT];
    struct tpiu_examiner examiner;
};

struct deframer *deframer_new(struct job *job, const struct deframer_client *client,
                              uint64_t offset)
{
    struct deframer *deframer = job_alloc(job, 1, sizeof *deframer);
    if (!deframer)
        return NULL;
    deframer->client = *client;
    tpiu_examiner_init(&deframer->examiner, client->judge, client->user);
    deframer->reader.id = TPIU_ID_UNKNOWN;
    deframer->offset = offset;
    return deframer;
}

void deframer_free(struct deframer *deframer)
{
    free(deframer);
}

static void report_slip(struct deframer *deframer, uint64_t offset)
{
    if (deframer->has_delivered)
        deframer->client.slip(deframer->client.user, offset);
    deframer->has_delivered = false;
}

static void deliver_unpacked(struct deframer *deframer)
{
    const struct tpiu_unpacked *unpacked = &deframer->examiner.unpacked;
    for (size_t i = 0; i < unpacked->run_count; i++) {
        unsigned id = unpacked->runs[i].id;
        struct piece piece = tpiu_run_piece(unpacked, i);
        while (i + 1 < unpacked->run_count && unpacked->runs[i + 1].id == id)
            piece.length += tpiu_run_piece(unpacked, ++i).length;
        deframer->sizes[id] += piece.length;
        deframer->examiner.is_known[id] = deframer->sizes[id] >= TPIU_FRAME_SIZE / 2;
        if (id == TPIU_ID_BROKEN) {
            report_slip(deframer, unpacked->runs[i].offset);
        } else if (tpiu_is_source(id) && piece.length) {
            deframer->has_delivered = true;
            deframer->client.payload(deframer->client.user, id, &piece);
        }
    }
}

static struct piece window_part(const struct deframer *deframer, size_t from, size_t to)
{
    return (struct piece){deframer->window + from, to - from, NULL, deframer->offset + from};
}

static void drop(struct deframer *deframer, size_t count)
{
    deframer->held -= count;
    deframer->offset += count;
    deframer->follows_flush = false;
    memmove(deframer->window, deframer->window + count, deframer->held);
}

static void deliver(struct deframer *deframer, size_t count)
{
    struct piece part = window_part(deframer, 0, count);
    tpiu_unpack(&deframer->reader, &part, &deframer->examiner.unpacked);
    deliver_unpacked(deframer);
    drop(deframer, count);
}

/* The id of the bytes that follow a loss: unknown, unless there has been only one source. */
static unsigned id_after_loss(const struct deframer *deframer)
{
    unsigned only = TPIU_ID_UNKNOWN;
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        if (deframer->examiner.is_known[id] && only != TPIU_ID_UNKNOWN)
            return TPIU_ID_UNKNOWN;
        if (deframer->examiner.is_known[id])
            only = id;
    }
    return only;
}

static void start_frames_after(struct deframer *deframer, size_t skip)
{
    drop(deframer, skip);
    deframer->reader = (struct tpiu_reader){.id = (uint8_t)id_after_loss(deframer)};
    deframer->is_in_step = true;
}

static void find_step(struct deframer *deframer)
{
    struct piece all = window_part(deframer, 0, deframer->held);
    struct tpiu_fit best = tpiu_align(&deframer->examiner, &all, id_after_loss(deframer));
    if (!best.is_plausible) {
        drop(deframer, MIN(deframer->held, WINDOW_SIZE / 2));
        return;
    }
    start_frames_after(deframer, best.skip);
    deliver(deframer, MIN(deframer->held, TPIU_FRAME_SIZE));
}

/* The window has a fault just before `from`. What follows shows whether frames are still in step.
 */
static void check_step(struct deframer *deframer, size_t from)
{
    struct tpiu_examiner *examiner = &deframer->examiner;
    struct piece before = window_part(deframer, 0, from);
    struct piece after = window_part(deframer, from, deframer->held);
    struct tpiu_reader reader = deframer->reader;
    tpiu_unpack(&reader, &before, &examiner->unpacked);
    struct tpiu_fit present = tpiu_examine(examiner, &reader, &after);

    if (present.cost >= (from ? SLIP_LEAST_COST : 1) && after.length >= TPIU_FRAME_SIZE) {
        struct tpiu_fit best = tpiu_align(examiner, &after, id_after_loss(deframer));
        if (!present.is_plausible || best.cost * SLIP_COST_RATIO < present.cost) {
            report_slip(deframer, deframer->offset);
            drop(deframer, from);
            deframer->is_in_step = false;
            return;
        }
    }
    deliver(deframer, MIN(deframer->held, WINDOW_SIZE / 4));
}

/* Takes some bytes out of the window, or leaves the deframer out of step. */
static void follow_step(struct deframer *deframer)
{
    struct piece all = window_part(deframer, 0, deframer->held);
    struct tpiu_reader reader = deframer->reader;
    struct tpiu_fit fit = tpiu_examine(&deframer->examiner, &reader, &all);
    if (fit.first_fault == UINT64_MAX) {
        deframer->reader = reader;
        deliver_unpacked(deframer);
        drop(deframer, deframer->held);
        return;
    }
    /* A loss may not show at once, so the frame before the fault is in doubt too. */
    size_t fault = (size_t)(fit.first_fault - MIN(fit.first_fault, deframer->offset));
    if (fault > TPIU_FRAME_SIZE)
        deliver(deframer, fault - TPIU_FRAME_SIZE);
    else
        check_step(deframer, deframer->follows_flush && deframer->reader.filled ? 0 : fault + 1);
}

static void advance(struct deframer *deframer)
{
    if (deframer->is_in_step)
        follow_step(deframer);
    else
        find_step(deframer);
}

static size_t feed_aligned(struct deframer *deframer, const uint8_t *bytes, size_t length)
{
    struct piece part = {bytes, MIN(length, TPIU_UNPACK_SIZE), NULL, deframer->offset};
    tpiu_unpack(&deframer->reader, &part, &deframer->examiner.unpacked);
    deliver_unpacked(deframer);
    deframer->offset += part.length;
    return part.length;
}

static size_t feed_window(struct deframer *deframer, const uint8_t *bytes, size_t length)
{
    size_t count = MIN(length, WINDOW_SIZE - deframer->held);
    memcpy(deframer->window + deframer->held, bytes, count);
    deframer->held += count;
    while (deframer->held == WINDOW_SIZE)
        advance(deframer);
    return count;
}

void deframer_feed(struct deframer *deframer, const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        at += deframer->client.is_aligned ? feed_aligned(deframer, bytes + at, length - at)
                                          : feed_window(deframer, bytes + at, length - at);
    }
}

void deframer_flush(struct deframer *deframer)
{
    while (deframer->held >= (deframer->is_in_step ? 1 : TPIU_FRAME_SIZE))
        advance(deframer);
    deframer->follows_flush = true;
}

void deframer_gap(struct deframer *deframer)
{
    deframer_flush(deframer);
    start_frames_after(deframer, deframer->held);
    deframer->is_in_step = deframer->has_delivered = false;
}

uint64_t deframer_size_of(const struct deframer *deframer, unsigned id)
{
    return deframer->sizes[id];
}

size_t deframer_leftover(const struct deframer *deframer)
{
    return deframer->held + deframer->reader.filled;
}

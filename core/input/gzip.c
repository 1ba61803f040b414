/* gzip files, also several joined end to end. */
#include <stdlib.h>
#include <string.h>

#include "input/inflate.h"
#include "input/unpack.h"

/* A trace packs to a tenth or so, and blank RAM to a thousandth, but no RAM is this large. */
#define ANY_RATIO_UP_TO (96 * MIB)
enum { MAX_RATIO = 400 };

struct gzip {
    struct inflater *inflater;
    uint64_t consumed, produced;
    bool between_members, ended;
};

static enum packing_match recognise_gzip(const uint8_t *head, size_t length)
{
    static const uint8_t magic[] = {0x1F, 0x8B, 0x08};
    enum { RESERVED_FLAGS = 0xE0 };
    if (memcmp(head, magic, MIN(length, sizeof magic)) != 0)
        return PACKING_NO;
    if (length <= sizeof magic)
        return PACKING_BEGUN;
    return head[sizeof magic] & RESERVED_FLAGS ? PACKING_NO : PACKING_YES;
}

static void *start_gzip(struct job *job)
{
    struct gzip *self = job_alloc(job, 1, sizeof *self);
    if (self)
        self->inflater = inflater_new(job);
    return self;
}

static void destroy_gzip(void *state)
{
    struct gzip *self = state;
    inflater_free(self->inflater);
    free(self);
}

static void inflate_some(struct unpacker *unpacker, struct gzip *self, uint8_t *bytes,
                         size_t *length)
{
    size_t before = unpacker->left;
    enum inflate_result result =
        inflater_run(self->inflater, &unpacker->next, &unpacker->left, bytes, length);
    self->consumed += before - unpacker->left;
    self->produced += *length;
    self->between_members = result == INFLATE_END;
    if (result == INFLATE_END) {
        inflater_reset(self->inflater);
    } else if (result == INFLATE_DAMAGED) {
        unpacker_report(
            unpacker,
            "the gzip data is damaged: what was unpacked may be wrong, and the rest is lost");
        self->ended = true;
    } else if (!before && !*length) {
        unpacker_report(unpacker, "the gzip data is cut short");
        self->ended = true;
    }
    if (self->produced > ANY_RATIO_UP_TO && self->produced / MAX_RATIO > self->consumed)
        job_fail(unpacker->input.job, TRC_BAD_INPUT,
                 "the gzip data unpacks to over %zu MiB and %d times its size, which is the limit; "
                 "if it is a trace, unpack it with gunzip",
                 ANY_RATIO_UP_TO / MIB, MAX_RATIO);
}

static enum input_result read_gzip(struct unpacker *unpacker, uint8_t *bytes, size_t *length)
{
    struct gzip *self = unpacker->state;
    size_t room = *length;
    *length = 0;
    while (!*length && !self->ended && job_continue(unpacker->input.job)) {
        if (unpacker_refill(unpacker) == INPUT_SILENCE)
            return INPUT_SILENCE;
        /* Zeros may pad a file after its last member. */
        if (self->between_members && (!unpacker->left || !unpacker->next[0]))
            break;
        *length = room;
        inflate_some(unpacker, self, bytes, length);
    }
    return *length ? INPUT_BYTES : INPUT_END;
}

const struct packing gzip_packing = {recognise_gzip, start_gzip, read_gzip, destroy_gzip};

#include "input/unpack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads more of the inner input, and takes on what that has learnt of itself. */
static enum input_result read_inner(struct unpacker *self, uint8_t *bytes, size_t *length)
{
    enum input_result result = INPUT_END;
    if (!self->inner_ended)
        result = self->inner->read(self->inner, bytes, length);
    if (result != INPUT_BYTES)
        *length = 0;
    self->inner_ended = result == INPUT_END;
    self->input.is_packed |= self->inner->is_packed;
    if (self->input.is_packed)
        self->input.size = 0;
    if (self->inner->is_from_hex) {
        self->input.is_from_hex = true;
        self->input.has_address = self->inner->has_address;
        self->input.address_bias = self->inner->address_bias;
    }
    if (self->inner->flaw[0])
        unpacker_report(self, "%s", self->inner->flaw);
    return result;
}

enum input_result unpacker_refill(struct unpacker *unpacker)
{
    if (unpacker->left)
        return INPUT_BYTES;
    unpacker->next = unpacker->buffer;
    unpacker->left = sizeof unpacker->buffer;
    return read_inner(unpacker, unpacker->buffer, &unpacker->left);
}

enum input_result unpacker_pass(struct unpacker *unpacker, uint8_t *bytes, size_t *length)
{
    if (!unpacker->left)
        return read_inner(unpacker, bytes, length);
    *length = MIN(*length, unpacker->left);
    memcpy(bytes, unpacker->next, *length);
    unpacker->next += *length;
    unpacker->left -= *length;
    return INPUT_BYTES;
}

void unpacker_report(struct unpacker *unpacker, const char *format, ...)
{
    if (unpacker->input.flaw[0])
        return;
    FORMAT_ARGUMENTS(unpacker->input.flaw, format);
}

/* Unless it has begun, a silence settles it too, because a live stream must not be kept waiting. */
static bool decide(struct unpacker *self)
{
    enum packing_match match = PACKING_TOO_SHORT;
    while (match != PACKING_NO && match < PACKING_MAYBE && self->left < sizeof self->buffer) {
        size_t length = sizeof self->buffer - self->left;
        enum input_result result = read_inner(self, self->buffer + self->left, &length);
        self->left += length;
        if (self->left)
            match = self->packing->recognise(self->buffer, self->left);
        if (result == INPUT_SILENCE && match == PACKING_BEGUN)
            return false;
        if (result != INPUT_BYTES)
            break;
    }
    if (match >= PACKING_MAYBE && !self->inner->is_from_hex)
        self->state = self->packing->start(self->input.job);
    if (match == PACKING_YES) {
        self->input.is_packed = true;
        self->input.size = 0;
    }
    return self->left || self->inner_ended;
}

static enum input_result read_unpacked(struct input *input, uint8_t *bytes, size_t *length)
{
    struct unpacker *self = CONTAINER_OF(input, struct unpacker, input);
    self->decided = self->decided || decide(self);
    if (!self->decided || !job_ok(input->job)) {
        *length = 0;
        return job_ok(input->job) ? INPUT_SILENCE : INPUT_END;
    }
    return self->state ? self->packing->read(self, bytes, length)
                       : unpacker_pass(self, bytes, length);
}

static void close_unpacked(struct input *input)
{
    struct unpacker *self = CONTAINER_OF(input, struct unpacker, input);
    if (self->state)
        self->packing->destroy(self->state);
    input_close(self->inner);
    free(self);
}

static struct input *wrap(struct input *inner, const struct packing *packing)
{
    struct unpacker *self = inner ? job_alloc(inner->job, 1, sizeof *self) : NULL;
    if (!self) {
        input_close(inner);
        return NULL;
    }
    self->input = *inner;
    self->input.read = read_unpacked;
    self->input.close = close_unpacked;
    self->inner = inner;
    self->packing = packing;
    self->next = self->buffer;
    return &self->input;
}

struct input *input_unpacked(struct input *input)
{
    if (!input || input->is_endless)
        return input;
    bool keeps_text = input->keeps_text;
    input = wrap(wrap(input, &gzip_packing), &hex_packing);
    return keeps_text ? input : wrap(input, &listing_packing);
}

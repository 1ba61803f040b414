/*
 * Text with a hexadecimal listing somewhere in it, read as the memory that is listed. The text is
 * held back while no listing has shown itself, and is given as it is if none does.
 */
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "input/listing/layout.h"

#define MAX_LINE (1 * MIB)
#define MAX_HELD (64 * MIB)
#define HEAD_SIZE (4 * KIB)

/* So many lines in a row that agree, with so many bytes, are a listing. So is one long line. */
enum { TELLING_LINES = 4, TELLING_BYTES = 64, LONG_LINE_BYTES = 256 };
/* A serial log has a little noise, from a reset. More than this is a binary that began as text. */
enum { NOISE_ALLOWED = 256, BYTES_FOR_A_NOISE = 16 };
/* A pipe may be live, so its text is not held for longer than this. */
enum { PATIENCE_MS = 500 };

enum listing_phase { PHASE_LOOKING, PHASE_LISTING, PHASE_LAID_OUT, PHASE_NO_LISTING };

struct listing_reader {
    enum listing_phase phase;
    struct bytes line, held;
    bool in_escape, is_releasing;
    uint32_t line_number;
    size_t given, streak_lines, streak_bytes;
    uint64_t size, noise, release_at_ms;
    struct listed_lines listed;
    struct hex_memory memory;
};

static bool is_noise(uint8_t byte)
{
    return byte >= 0x7F || (byte && byte < ' ' && !strchr("\t\r\n\033", byte));
}

/* Zeros are let through for UTF-16's sake. */
static enum packing_match recognise_text(const uint8_t *head, size_t length)
{
    size_t size = MIN(length, HEAD_SIZE), noise = 0, zeros = 0;
    for (size_t i = 0; i < size; i++) {
        noise += is_noise(head[i]);
        zeros += !head[i];
    }
    return noise <= size / BYTES_FOR_A_NOISE && zeros <= size * 2 / 3 ? PACKING_MAYBE : PACKING_NO;
}

static void weigh(struct listing_reader *self, const struct listing_line *line)
{
    if (self->listed.lines.count < 2 || !listing_lines_agree(line - 1, line))
        self->streak_lines = self->streak_bytes = 0;
    self->streak_bytes += line->length;
    if ((++self->streak_lines >= TELLING_LINES && self->streak_bytes >= TELLING_BYTES) ||
        line->length >= LONG_LINE_BYTES)
        self->phase = PHASE_LISTING;
}

static void end_line(struct job *job, struct listing_reader *self)
{
    struct listed_lines *listed = &self->listed;
    if (!self->line.count || !bytes_append(job, &self->line, "", 1))
        return;
    const char *text = (const char *)self->line.items + strspn((char *)self->line.items, " \t");
    struct listing_line *last =
        listed->lines.count ? &listed->lines.items[listed->lines.count - 1] : NULL;
    struct listing_line line;
    self->line.count = 0;
    self->line_number += *text != '\0';
    if (last && text[0] == '*' && !text[1 + strspn(text + 1, " ")])
        last->repeats = true;
    if (!listing_line_parse(job, text, &line, &listed->bytes))
        return;
    line.number = self->line_number;
    if (last && last->repeats && line.is_one_value && !line.has_address) {
        /* hexdump ends with an address alone. */
        line.address = strtoull(text, NULL, 16);
        line.has_address = true;
        line.length = 0;
    }
    if (!hex_size_is_allowed(job, listed->bytes.count + listed->lines.count * sizeof line) ||
        !(last = ARRAY_PUSH(job, &listed->lines)))
        return;
    *last = line;
    weigh(self, last);
}

/* Leaves out what is no part of the text: zeros, noise, and a terminal's colours. */
static void take(struct job *job, struct listing_reader *self, uint8_t byte)
{
    self->noise += is_noise(byte);
    if (byte == '\n' || byte == '\r') {
        self->in_escape = false;
        end_line(job, self);
    } else if (self->in_escape || byte == '\033') {
        self->in_escape = byte < '@' || byte == '[';
    } else if (byte && !is_noise(byte) && self->line.count < MAX_LINE) {
        bytes_append(job, &self->line, &byte, 1);
    }
}

static void take_all(struct unpacker *unpacker, struct listing_reader *self)
{
    struct job *job = unpacker->input.job;
    if (self->phase == PHASE_LOOKING)
        bytes_append(job, &self->held, unpacker->next, unpacker->left);
    self->size += unpacker->left;
    for (; unpacker->left; unpacker->left--)
        take(job, self, *unpacker->next++);
    if (self->phase == PHASE_LOOKING &&
        self->noise > NOISE_ALLOWED + self->size / BYTES_FOR_A_NOISE)
        self->phase = PHASE_NO_LISTING;
    self->is_releasing |=
        self->held.count >= MAX_HELD ||
        (!unpacker->input.is_file && system_monotonic_ms() >= self->release_at_ms);
}

static void end_text(struct unpacker *unpacker, struct listing_reader *self)
{
    end_line(unpacker->input.job, self);
    self->phase = self->phase == PHASE_LISTING ? PHASE_LAID_OUT : PHASE_NO_LISTING;
    if (self->phase != PHASE_LAID_OUT || !job_ok(unpacker->input.job))
        return;
    uint64_t offset = self->memory.offset;
    listing_lay_out(unpacker, &self->listed, &self->memory);
    self->memory.offset = offset;
    unpacker->input.is_packed = true;
    unpacker->input.size = 0;
}

static enum input_result give_held(struct listing_reader *self, uint8_t *bytes, size_t *length)
{
    *length = MIN(*length, self->held.count - self->given);
    memcpy(bytes, self->held.items + self->given, *length);
    self->given += *length;
    self->memory.offset += *length;
    if (self->given == self->held.count)
        self->given = self->held.count = 0;
    return INPUT_BYTES;
}

static enum input_result read_listing(struct unpacker *unpacker, uint8_t *bytes, size_t *length)
{
    struct listing_reader *self = unpacker->state;
    struct job *job = unpacker->input.job;
    while (job_continue(job)) {
        if (self->phase == PHASE_LAID_OUT)
            return hex_memory_read(unpacker, &self->memory, bytes, length);
        bool gives_text =
            self->phase == PHASE_NO_LISTING || (self->phase == PHASE_LOOKING && self->is_releasing);
        if (gives_text && self->held.count)
            return give_held(self, bytes, length);
        if (self->phase == PHASE_NO_LISTING)
            return unpacker_pass(unpacker, bytes, length);
        enum input_result result = unpacker_refill(unpacker);
        if (result == INPUT_BYTES) {
            take_all(unpacker, self);
        } else if (result == INPUT_END) {
            end_text(unpacker, self);
        } else if (self->phase == PHASE_LOOKING && !self->is_releasing) {
            self->is_releasing = true;
        } else {
            *length = 0;
            return result;
        }
    }
    *length = 0;
    return INPUT_END;
}

static void *start_listing(struct job *job)
{
    struct listing_reader *self = job_alloc(job, 1, sizeof *self);
    if (self)
        self->release_at_ms = system_monotonic_ms() + PATIENCE_MS;
    return self;
}

static void destroy_listing(void *state)
{
    struct listing_reader *self = state;
    free(self->line.items);
    free(self->held.items);
    free(self->listed.lines.items);
    free(self->listed.bytes.items);
    hex_memory_free(&self->memory);
    free(self);
}

const struct packing listing_packing = {recognise_text, start_listing, read_listing,
                                        destroy_listing};

/* Intel HEX and S-record files, read as the memory that they describe, in the order of address. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "input/hex_record.h"
#include "input/unpack.h"

#define MAX_DATA (256 * MIB)

/* The hole left by a few bad lines is filled, so that what follows stays in its place. */
#define MAX_FILLED_HOLE (4 * KIB)
#define MAX_FILLED_IN_ALL (16 * MIB)

/* A title or comments may come before the first record, but no more than this. */
#define MAX_PREAMBLE (2 * KIB)

struct hex_line {
    char text[HEX_LINE_MAX + 1];
    size_t length;
};

struct run {
    uint64_t address;
    size_t start, length; /* in the file's data */
};

struct hex_file {
    struct hex_line line;
    uint64_t line_number;
    uint8_t previous;
    uint32_t base;
    bool loaded;
    struct bytes data;
    ARRAY_OF(struct run) runs;

    size_t next_run, filled;
    uint64_t next_address, offset;
};

/* Returns true at a line end. Dropping what no record holds also drops a BOM and UTF-16's zeros. */
static bool line_take(struct hex_line *line, uint8_t byte)
{
    if (byte > ' ' && byte < 0x7F && line->length < sizeof line->text)
        line->text[line->length++] = (char)byte;
    return byte == '\n' || byte == '\r';
}

static enum packing_match recognise_hex(const uint8_t *head, size_t length)
{
    struct hex_line line = {.length = 0};
    struct hex_record record;
    for (size_t at = 0; at < MIN(length, MAX_PREAMBLE); at++) {
        bool is_control = head[at] && head[at] < ' ' && !strchr("\t\r\n", head[at]);
        if (is_control)
            return PACKING_NO;
        if (!line_take(&line, head[at]))
            continue;
        hex_record_parse(line.text, line.length, &record);
        if (record.type >= HEX_DATA)
            return PACKING_YES;
        line.length = 0;
    }
    if (length >= MAX_PREAMBLE)
        return PACKING_NO;
    return hex_record_has_begun(line.text, line.length) ? PACKING_BEGUN : PACKING_TOO_SHORT;
}

static void add_data(struct job *job, struct hex_file *self, uint64_t address,
                     const struct hex_record *record)
{
    if (self->data.count > MAX_DATA) {
        job_fail(job, TRC_BAD_INPUT,
                 "the HEX or S-record file holds more than the limit of %zu MiB", MAX_DATA / MIB);
        return;
    }
    struct run *run = self->runs.count ? &self->runs.items[self->runs.count - 1] : NULL;
    if (!run || run->address + run->length != address) {
        run = ARRAY_PUSH(job, &self->runs);
        if (!run)
            return;
        *run = (struct run){address, self->data.count, 0};
    }
    if (bytes_append(job, &self->data, record->data, record->length))
        run->length += record->length;
}

static void end_line(struct unpacker *unpacker, struct hex_file *self)
{
    struct hex_record record;
    hex_record_parse(self->line.text, self->line.length, &record);
    self->line.length = 0;
    if (record.type == HEX_MALFORMED || record.type == HEX_BAD_CHECKSUM) {
        unpacker_report(
            unpacker, "line %" PRIu64 " %s, so its bytes are missing; save the dump again",
            self->line_number + 1,
            record.type == HEX_MALFORMED ? "is not a whole record" : "has a wrong checksum");
    } else if (record.type == HEX_BASE) {
        self->base = record.address;
    } else if (record.type == HEX_DATA && record.length) {
        add_data(unpacker->input.job, self, (uint64_t)self->base + record.address, &record);
    }
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

/* Returns false while the file has more to come. */
static bool load(struct unpacker *unpacker, struct hex_file *self)
{
    enum input_result result = INPUT_END;
    while (job_continue(unpacker->input.job) &&
           (result = unpacker_refill(unpacker)) == INPUT_BYTES) {
        for (; unpacker->left; unpacker->left--) {
            uint8_t byte = *unpacker->next++;
            if (line_take(&self->line, byte) && !(byte == '\n' && self->previous == '\r')) {
                end_line(unpacker, self);
                self->line_number++;
            }
            self->previous = byte ? byte : self->previous;
        }
    }
    if (result == INPUT_SILENCE)
        return false;
    end_line(unpacker, self);
    if (self->runs.count) {
        qsort(self->runs.items, self->runs.count, sizeof *self->runs.items, compare_runs);
        self->next_address = self->runs.items[0].address;
    }
    return true;
}

static size_t copy_next(struct unpacker *unpacker, struct hex_file *self, uint8_t *bytes,
                        size_t room)
{
    const struct run *run = &self->runs.items[self->next_run];
    if (self->next_address < run->address) {
        uint64_t hole = run->address - self->next_address;
        if (hole <= MAX_FILLED_HOLE && self->filled < MAX_FILLED_IN_ALL) {
            unpacker_report(unpacker,
                            "no line gives the %" PRIu64 " bytes at 0x%08" PRIx64
                            "; save the dump again",
                            hole, self->next_address);
            size_t length = MIN(room, (size_t)hole);
            memset(bytes, 0, length);
            self->filled += length;
            return length;
        }
        self->next_address = run->address;
    }
    size_t done = (size_t)(self->next_address - run->address);
    size_t length = MIN(room, run->length - done);
    memcpy(bytes, self->data.items + run->start + done, length);
    return length;
}

static enum input_result read_hex(struct unpacker *unpacker, uint8_t *bytes, size_t *length)
{
    struct hex_file *self = unpacker->state;
    size_t room = *length;
    *length = 0;
    self->loaded = self->loaded || load(unpacker, self);
    if (!self->loaded)
        return INPUT_SILENCE;
    while (self->next_run < self->runs.count &&
           self->runs.items[self->next_run].address + self->runs.items[self->next_run].length <=
               self->next_address)
        self->next_run++;
    if (self->next_run == self->runs.count || !job_ok(unpacker->input.job))
        return INPUT_END;

    *length = copy_next(unpacker, self, bytes, room);
    /* A file that was made from a raw dump starts at 0, which says nothing of the target. */
    unpacker->input.has_address = self->runs.items[0].address != 0;
    unpacker->input.address_bias = self->next_address - self->offset;
    self->next_address += *length;
    self->offset += *length;
    return INPUT_BYTES;
}

static void *start_hex(struct job *job)
{
    return job_alloc(job, 1, sizeof(struct hex_file));
}

static void destroy_hex(void *state)
{
    struct hex_file *self = state;
    free(self->data.items);
    free(self->runs.items);
    free(self);
}

const struct packing hex_packing = {recognise_hex, start_hex, read_hex, destroy_hex};

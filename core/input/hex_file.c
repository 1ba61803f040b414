/* Intel HEX and S-record files, read as the memory that they describe, in the order of address. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/hex_memory.h"
#include "input/hex_record.h"

/* A title or comments may come before the first record, but no more than this. */
#define MAX_PREAMBLE (2 * KIB)

struct hex_line {
    char text[HEX_LINE_MAX + 1];
    size_t length;
};

struct hex_file {
    struct hex_line line;
    uint64_t line_number;
    uint8_t previous;
    uint32_t base;
    bool loaded;
    struct hex_memory memory;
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
        hex_memory_add(unpacker->input.job, &self->memory, (uint64_t)self->base + record.address,
                       record.data, record.length);
    }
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
    hex_memory_sort(&self->memory);
    return true;
}

static enum input_result read_hex(struct unpacker *unpacker, uint8_t *bytes, size_t *length)
{
    struct hex_file *self = unpacker->state;
    self->loaded = self->loaded || load(unpacker, self);
    if (self->loaded)
        return hex_memory_read(unpacker, &self->memory, bytes, length);
    *length = 0;
    return INPUT_SILENCE;
}

static void *start_hex(struct job *job)
{
    return job_alloc(job, 1, sizeof(struct hex_file));
}

static void destroy_hex(void *state)
{
    struct hex_file *self = state;
    hex_memory_free(&self->memory);
    free(self);
}

const struct packing hex_packing = {recognise_hex, start_hex, read_hex, destroy_hex};

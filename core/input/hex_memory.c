#include "input/hex_memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILLED_HOLE (4 * KIB)
#define MAX_FILLED_IN_ALL (16 * MIB)

bool hex_size_is_allowed(struct job *job, uint64_t size)
{
    return size <= HEX_MAX_DATA ||
           job_fail(job, TRC_BAD_INPUT,
                    "the hexadecimal text holds more than the limit of %zu MiB; save the memory as "
                    "binary",
                    HEX_MAX_DATA / MIB);
}

static uint64_t end_of(const struct hex_run *run)
{
    return run->address + run->length;
}

void hex_memory_add(struct job *job, struct hex_memory *memory, uint64_t address,
                    const uint8_t *bytes, size_t length)
{
    if (!length || address + length < address ||
        !hex_size_is_allowed(job, (uint64_t)memory->data.count + length))
        return;
    struct hex_run *run = memory->runs.count ? &memory->runs.items[memory->runs.count - 1] : NULL;
    if (!run || end_of(run) != address) {
        bool starts_over = !run || address < end_of(run);
        run = ARRAY_PUSH(job, &memory->runs);
        if (!run)
            return;
        *run = (struct hex_run){address, memory->data.count, 0, starts_over};
    }
    if (bytes_append(job, &memory->data, bytes, length))
        run->length += length;
}

static int compare_runs(const void *left, const void *right)
{
    const struct hex_run *a = left;
    const struct hex_run *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

void hex_memory_sort(struct hex_memory *memory)
{
    if (memory->runs.count)
        qsort(memory->runs.items, memory->runs.count, sizeof *memory->runs.items, compare_runs);
    for (size_t i = 0; i < memory->runs.count; i++)
        memory->runs.items[i].starts_over = i == 0;
}

static size_t copy_next(struct unpacker *unpacker, struct hex_memory *self, uint8_t *bytes,
                        size_t room)
{
    const struct hex_run *run = &self->runs.items[self->next_run];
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

enum input_result hex_memory_read(struct unpacker *unpacker, struct hex_memory *memory,
                                  uint8_t *bytes, size_t *length)
{
    size_t room = *length;
    *length = 0;
    for (; memory->next_run < memory->runs.count; memory->next_run++) {
        struct hex_run *run = &memory->runs.items[memory->next_run];
        if (run->starts_over)
            memory->next_address = run->address;
        run->starts_over = false;
        if (end_of(run) > memory->next_address)
            break;
    }
    if (memory->next_run == memory->runs.count || !job_ok(unpacker->input.job))
        return INPUT_END;

    *length = copy_next(unpacker, memory, bytes, room);
    unpacker->input.is_from_hex = true;
    /* A file that was made from a raw dump starts at 0, which says nothing of the target. */
    unpacker->input.has_address = memory->runs.items[0].address != 0;
    unpacker->input.address_bias = memory->next_address - memory->offset;
    memory->next_address += *length;
    memory->offset += *length;
    return INPUT_BYTES;
}

void hex_memory_free(struct hex_memory *memory)
{
    free(memory->data.items);
    free(memory->runs.items);
    *memory = (struct hex_memory){0};
}

/* Ranges of an address space, and a copy of one that is read piece by piece. */
#include "command/target/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/parse.h"

/* Between reads of this size, the user can cancel. */
#define LARGEST_READ (256 * KIB)

enum { RANGE_MAX_TEXT = 96 };

/* The Arm M-profile's map, which many other microcontrollers follow. */
static const struct memory_range usual_ram = {0x10000000, 0x30000000};
static const struct memory_range usual_devices[] = {
    {0x40000000, 0x20000000}, {0xA0000000, 0x20000000}, {0xE0000000, 0x20000000}};

bool memory_range_holds(struct memory_range range, uint64_t address)
{
    return address - range.address < range.length;
}

static bool parse_range(const char *text, struct memory_range *range)
{
    char words[RANGE_MAX_TEXT] = {0};
    size_t length = 0;
    for (; *text && length < sizeof words - 1; text++) {
        if (*text != ' ')
            words[length++] = *text;
    }
    char *dots = strstr(words, "..");
    char *divider = dots ? dots : strpbrk(words, ",+");
    if (*text || !divider)
        return false;
    *divider = '\0';
    if (!parse_number(words, &range->address))
        return false;
    if (!dots)
        return parse_size(divider + 1, &range->length);
    uint64_t end;
    if (!parse_number(dots + 2, &end) || end < range->address)
        return false;
    range->length = end - range->address;
    return true;
}

bool memory_range_parse(struct job *job, const char *text, struct memory_range *range)
{
    if (parse_range(text, range) && range->length && range->length - 1 <= ~range->address)
        return true;
    return job_fail(job, TRC_BAD_USAGE,
                    "--range takes ADDRESS,SIZE or START..END, such as 0x20000000,128K, not '%s'",
                    text);
}

bool memory_add_writable(struct memory *memory, uint64_t address, uint64_t length)
{
    struct memory_range *range = ARRAY_PUSH(memory->job, &memory->writable);
    if (range)
        *range = (struct memory_range){address, MIN(length, ~address)};
    return range;
}

static int by_address(const void *a, const void *b)
{
    const struct memory_range *first = a, *second = b;
    return (first->address > second->address) - (first->address < second->address);
}

void memory_sort_writable(struct memory *memory)
{
    if (!memory->writable.count)
        return;
    struct memory_range *ranges = memory->writable.items, *last = ranges;
    qsort(ranges, memory->writable.count, sizeof *ranges, by_address);
    for (size_t i = 1; i < memory->writable.count; i++) {
        uint64_t distance = ranges[i].address - last->address;
        if (distance <= last->length)
            last->length = MAX(last->length, distance + ranges[i].length);
        else
            *++last = ranges[i];
    }
    memory->writable.count = (size_t)(last - ranges) + 1;
}

bool memory_is_device(const struct memory *memory, uint64_t address)
{
    if (!memory->is_live || memory->pointer_size != 4)
        return false;
    bool has_usual_map = false;
    for (size_t i = 0; i < memory->writable.count; i++)
        has_usual_map |= memory_range_holds(usual_ram, memory->writable.items[i].address);
    for (size_t i = 0; i < COUNT_OF(usual_devices); i++) {
        if (memory_range_holds(usual_devices[i], address))
            return has_usual_map;
    }
    return false;
}

/* Reads a run that belongs before the fetched run with this index. */
static bool fetch_run(struct memory_copy *copy, size_t index, struct byte_run run)
{
    struct memory *memory = copy->memory;
    for (size_t at = run.start; at < run.end; at += LARGEST_READ) {
        if (at > run.start)
            job_progress(memory->job, at, copy->bytes.count);
        if (!job_continue(memory->job))
            return false;
        copy->is_unreadable = !memory->read(memory, copy->address + at, copy->bytes.items + at,
                                            MIN(run.end - at, LARGEST_READ));
        if (copy->is_unreadable)
            return false;
    }
    if (!ARRAY_RESERVE(memory->job, &copy->fetched, copy->fetched.count + 1))
        return false;
    struct byte_run *place = copy->fetched.items + index;
    memmove(place + 1, place, (copy->fetched.count++ - index) * sizeof run);
    *place = run;
    return true;
}

bool memory_copy_fetch(struct memory_copy *copy, size_t start, size_t end)
{
    if (copy->is_unreadable || !ARRAY_RESERVE(copy->memory->job, &copy->bytes, end))
        return false;
    copy->bytes.count = MAX(copy->bytes.count, end);
    for (size_t i = 0; start < end; i++) {
        size_t stop = i < copy->fetched.count ? MIN(copy->fetched.items[i].start, end) : end;
        if (start < stop && !fetch_run(copy, i, (struct byte_run){start, stop}))
            return false;
        start = MAX(start, copy->fetched.items[i].end);
    }
    return true;
}

void memory_copy_free(struct memory_copy *copy)
{
    free(copy->bytes.items);
    free(copy->fetched.items);
}

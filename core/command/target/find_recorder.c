/* Finds the recorder through its pointer, or by searching for its start marker. */
#include "command/target/find_recorder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/cursor.h"

#define SEARCH_READ (32 * KIB)
/* A read that fails is halved down to this, to get what lies before the end of RAM. */
#define SMALLEST_SEARCH_READ ((size_t)256)

static const char pointer_name[] = "RecorderDataPtr";

/* Firmware with one of these and no RecorderDataPtr has a recorder that keeps no snapshot. */
static const char *const streaming_symbols[] = {"pxTraceRecorderData", "pxStreamPortData",
                                                "RecorderEnabled", "xTraceEnable", "vTraceEnable"};

enum pointer_state { POINTER_UNKNOWN, POINTER_UNREADABLE, POINTER_NULL, POINTER_WILD, POINTER_SET };

struct finder {
    struct memory *memory;
    struct program *program;
    const struct snapshot *before;
    struct snapshot *found;
    struct memory_range range; /* empty unless the user gave one */

    enum pointer_state pointer;
    uint64_t pointer_address, pointer_value;
    enum snapshot_outcome pointed_at;

    uint64_t searched; /* bytes */
    bool saw_data, saw_bad_size, was_limited;
    bool range_is_unreadable, range_is_zeros;
};

static bool is_writable(const struct memory *memory, uint64_t address)
{
    for (size_t i = 0; i < memory->writable.count; i++) {
        if (memory_range_holds(memory->writable.items[i], address))
            return true;
    }
    return false;
}

static enum pointer_state read_pointer(struct finder *finder)
{
    struct memory *memory = finder->memory;
    struct trc_symbol symbol = {.size = sizeof symbol};
    uint8_t bytes[sizeof(uint64_t)];
    if (!program_find_symbol(finder->program, pointer_name, &symbol))
        return POINTER_UNKNOWN;
    finder->pointer_address = symbol.address;
    if (!memory->read(memory, symbol.address, bytes, memory->pointer_size))
        return POINTER_UNREADABLE;
    uint64_t value = load_number(bytes, memory->pointer_size, memory->big_endian);
    finder->pointer_value = value;
    if (!value)
        return POINTER_NULL;
    /* Until the start-up code has run, it holds whatever the RAM woke up with. */
    bool is_vouched_for = is_writable(memory, value) || memory_range_holds(finder->range, value);
    return value % 2 || (!is_vouched_for && memory_is_device(memory, value)) ? POINTER_WILD
                                                                             : POINTER_SET;
}

static bool follow_pointer(struct finder *finder)
{
    if (finder->pointer != POINTER_SET)
        return false;
    finder->pointed_at =
        snapshot_read(finder->memory, finder->pointer_value, finder->before, finder->found);
    return finder->pointed_at == SNAPSHOT_READ;
}

/* Returns true once the search has a whole recorder. */
static bool feed_range(struct finder *finder, struct memory_range range,
                       struct recorder_search *search)
{
    struct memory *memory = finder->memory;
    uint8_t *bytes = job_alloc(memory->job, SEARCH_READ, 1);
    bool is_found = false;
    size_t most = SEARCH_READ;
    for (uint64_t at = 0; at < range.length && !is_found && job_continue(memory->job);) {
        size_t length = (size_t)MIN(range.length - at, most);
        if (!memory->read(memory, range.address + at, bytes, length)) {
            most = length / 2;
            if (most < SMALLEST_SEARCH_READ)
                break;
            continue;
        }
        at += length;
        finder->searched += length;
        finder->saw_data = finder->saw_data || !bytes_are_zero(bytes, length);
        is_found = recorder_search_feed(search, bytes, length);
        job_progress(memory->job, at, range.length);
    }
    job_clear_progress(memory->job);
    free(bytes);
    return is_found;
}

/* The range may have cut the recorder, or its last read have run off the RAM and given zeros. */
static void take_found(struct finder *finder, struct recorder_image *image, uint64_t marker_address)
{
    size_t whole_size = image->extent.lead + image->extent.size + image->extent.trail;
    bool is_whole =
        recorder_image_is_whole(image) && image->bytes.count == whole_size &&
        !memcmp(image->bytes.items + image->marker_at + image->extent.size - RECORDER_MARKER_SIZE,
                image->format->end_marker, RECORDER_MARKER_SIZE);
    if (!is_whole && snapshot_read(finder->memory, marker_address - image->extent.lead, NULL,
                                   finder->found) == SNAPSHOT_READ)
        return;
    *finder->found = (struct snapshot){*image, marker_address - image->marker_at};
    finder->found->image.offset = image->marker_at;
    image->bytes = (struct bytes){0};
}

static bool search_range(struct finder *finder, struct memory_range range)
{
    struct memory *memory = finder->memory;
    const struct snapshot *before = finder->before;
    if (before && memory_range_holds(range, before->address + before->image.marker_at) &&
        snapshot_read(memory, before->address, before, finder->found) == SNAPSHOT_READ)
        return true;

    uint64_t allowed = memory->search_limit - finder->searched;
    finder->was_limited |= range.length > allowed;
    range.length = MIN(range.length, allowed);
    struct recorder_search search = {.job = memory->job};
    bool is_found = feed_range(finder, range, &search) ||
                    (job_ok(memory->job) && recorder_search_finish(&search));
    if (is_found)
        take_found(finder, &search.found, range.address + search.found.offset);
    finder->saw_bad_size |= search.saw_too_large;
    recorder_search_free(&search);
    return is_found;
}

static bool search_writable(struct finder *finder)
{
    struct memory *memory = finder->memory;
    for (size_t i = 0; i < memory->writable.count && job_ok(memory->job); i++) {
        struct memory_range range = memory->writable.items[i];
        if (!memory_is_device(memory, range.address) && search_range(finder, range))
            return true;
    }
    return false;
}

static bool streams(const struct finder *finder)
{
    for (size_t i = 0; i < COUNT_OF(streaming_symbols); i++) {
        struct trc_symbol symbol = {.size = sizeof symbol};
        if (program_find_symbol(finder->program, streaming_symbols[i], &symbol))
            return true;
    }
    return false;
}

static void explain_pointer(const struct finder *finder)
{
    struct job *job = finder->memory->job;
    uint64_t value = finder->pointer_value;
    if (finder->pointer == POINTER_UNREADABLE)
        job_fail(job, TRC_IO_FAILED, "cannot read %s, at 0x%08" PRIx64 " in %s", pointer_name,
                 finder->pointer_address, finder->memory->name);
    else if (finder->pointer == POINTER_NULL)
        job_fail(job, TRC_BAD_INPUT,
                 "the recorder is not yet initialised (%s is null); let the firmware run past "
                 "xTraceEnable()",
                 pointer_name);
    else if (finder->pointer == POINTER_WILD || finder->pointed_at == SNAPSHOT_NO_RECORDER)
        job_fail(job, TRC_BAD_INPUT,
                 "the recorder is not yet initialised, or was overwritten: %s is 0x%08" PRIx64
                 ", and no recorder is there; is this the firmware that is running?",
                 pointer_name, value);
    else if (finder->pointed_at == SNAPSHOT_ZEROS)
        job_fail(job, TRC_IO_FAILED,
                 "the recorder at 0x%08" PRIx64 " reads as zeros: that memory is unreadable "
                 "(OpenOCD gives zeros then), or the recorder is still being initialised",
                 value);
    else if (finder->pointed_at == SNAPSHOT_BAD_SIZE)
        job_fail(job, TRC_BAD_INPUT,
                 "the recorder at 0x%08" PRIx64 " is damaged: it does not end where its size says",
                 value);
    else
        job_fail(job, TRC_IO_FAILED, "cannot read the recorder, at 0x%08" PRIx64 " in %s", value,
                 finder->memory->name);
}

static void explain_search(const struct finder *finder)
{
    struct job *job = finder->memory->job;
    const char *name = finder->memory->name;
    const char *place = finder->range.length ? "that range" : "its writable memory";
    if (finder->saw_bad_size)
        job_fail(job, TRC_BAD_INPUT,
                 "the recorder in %s claims more than %zu MiB, so it is damaged", name,
                 RECORDER_MAX_SIZE / MIB);
    else if (streams(finder))
        job_fail(job, TRC_NOT_FOUND,
                 "this firmware streams its trace and keeps no snapshot; read the stream with `trc "
                 "rtt` or `trc swo`, or build it with the RingBuffer stream port");
    else if (!finder->range.length && !finder->memory->writable.count)
        job_fail(
            job, TRC_NOT_FOUND,
            "no recorder is known in %s, for want of symbols; give the firmware's ELF file, or "
            "its RAM as --range ADDRESS,SIZE",
            name);
    else if (finder->range_is_unreadable || !finder->searched)
        job_fail(job, TRC_IO_FAILED, "cannot search %s for a recorder: %s is unreadable", name,
                 place);
    else if (finder->range_is_zeros)
        job_fail(job, TRC_IO_FAILED,
                 "that range reads as zeros: it is unreadable (OpenOCD gives zeros then), or the "
                 "recorder is not yet initialised");
    else if (finder->was_limited)
        job_fail(job, TRC_NOT_FOUND,
                 "no recorder in %s, of which the first %" PRIu64
                 " MiB were searched; say where it "
                 "is with --range ADDRESS,SIZE",
                 name, finder->searched / MIB);
    else
        job_fail(job, TRC_NOT_FOUND,
                 "no recorder in %s: there is no symbol %s, and no start marker in %s; if it is "
                 "elsewhere, give --range ADDRESS,SIZE",
                 name, pointer_name, place);
}

static bool find(struct finder *finder)
{
    finder->pointer = read_pointer(finder);
    /* A range that leaves the pointer's recorder out asks for another, as on a second core. */
    bool asks_for_other =
        finder->range.length && !memory_range_holds(finder->range, finder->pointer_value);
    if (!asks_for_other && follow_pointer(finder))
        return true;
    bool is_found = finder->range.length && search_range(finder, finder->range);
    finder->range_is_unreadable = finder->range.length && !finder->searched;
    finder->range_is_zeros = finder->searched && !finder->saw_data;
    if (!is_found && asks_for_other && follow_pointer(finder))
        return true;
    if (!is_found && !search_writable(finder))
        return false;
    /* The start-up code clears the pointer, and may leave the ring. */
    finder->found->maybe_earlier_run =
        finder->pointer == POINTER_NULL || finder->pointer == POINTER_WILD ||
        finder->pointed_at == SNAPSHOT_ZEROS || finder->pointed_at == SNAPSHOT_NO_RECORDER;
    return true;
}

bool find_recorder(struct invocation *invocation, struct memory *memory,
                   const struct snapshot *before, struct snapshot *snapshot)
{
    struct finder finder = {memory, invocation->trace->program, before, snapshot};
    const char *range = arguments_text(&invocation->arguments, "range");
    if (range && !memory_range_parse(memory->job, range, &finder.range))
        return false;
    memory_sort_writable(memory);

    *snapshot = (struct snapshot){0};
    if (find(&finder) && job_ok(memory->job))
        return true;
    free(snapshot->image.bytes.items);
    if (finder.pointer == POINTER_UNKNOWN)
        explain_search(&finder);
    else
        explain_pointer(&finder);
    return false;
}

/* Finds the recorder through the firmware's symbols, or by searching for its signature. */
#include "decode/memory/finder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decode/memory/search.h"

#define LIVE_SEARCH_LIMIT (64 * MIB)
#define SEARCH_READ (32 * KIB)
/* A read that fails is halved down to this, to get what lies before the end of RAM. */
#define SMALLEST_SEARCH_READ ((size_t)256)

struct finder {
    struct trace *trace;
    struct target *target;
    const struct finder_hints *hints;
    const struct format *only;
    const struct snapshot *unchanged; /* whose bytes need not be read again; may be null */
    struct snapshot *found;

    const struct format *clue_format;
    struct recorder_clue clue;
    enum snapshot_outcome pointed_at;

    uint64_t searched; /* bytes */
    bool saw_data, saw_bad_size, was_limited;
    bool range_is_unreadable, range_is_zeros;
};

static const struct recorder *wanted_recorder(const struct finder *finder,
                                              const struct format *format)
{
    return !finder->only || finder->only == format ? format->recorder : NULL;
}

static void look_for_clue(struct finder *finder)
{
    struct recorder_clue *clue = &finder->clue;
    for (const struct format *const *format = formats; *format && !clue->state; format++) {
        const struct recorder *recorder = wanted_recorder(finder, *format);
        if (recorder && recorder->locate) {
            finder->clue_format = *format;
            *clue = recorder->locate(finder->trace);
        }
    }
    bool is_vouched_for = target_is_writable(finder->target, clue->address) ||
                          memory_range_holds(finder->hints->range, clue->address);
    if (clue->state == CLUE_SET && !is_vouched_for &&
        target_is_peripheral(finder->target, clue->address))
        clue->state = CLUE_WILD;
}

static bool follow_clue(struct finder *finder)
{
    if (finder->clue.state != CLUE_SET)
        return false;
    finder->pointed_at = snapshot_read_by_clue(finder->trace, finder->clue_format, &finder->clue,
                                               finder->unchanged, finder->found);
    return finder->pointed_at == SNAPSHOT_READ;
}

/* Returns true once the search has a whole recorder. */
static bool feed_range(struct finder *finder, struct memory_range range,
                       struct recorder_search *search)
{
    struct target *target = finder->target;
    uint8_t *bytes = job_alloc(target->job, SEARCH_READ, 1);
    bool is_found = false;
    size_t most = SEARCH_READ;
    for (uint64_t at = 0; at < range.length && !is_found && job_continue(target->job);) {
        size_t length = (size_t)MIN(range.length - at, most);
        if (!target_read(target, range.address + at, bytes, length)) {
            most = length / 2;
            if (most < SMALLEST_SEARCH_READ)
                break;
            continue;
        }
        at += length;
        finder->searched += length;
        finder->saw_data = finder->saw_data || !bytes_are_zero(bytes, length);
        is_found = recorder_search_feed(search, bytes, length);
        job_progress(target->job, at, range.length);
    }
    job_clear_progress(target->job);
    free(bytes);
    return is_found;
}

/* The range may have cut the recorder, or its last read have run off the RAM and given zeros. */
static void take_found(struct finder *finder, struct recorder_image *image, uint64_t marker_address)
{
    size_t whole_size = image->extent.lead + image->extent.size + image->extent.trail;
    bool is_whole = recorder_image_is_whole(image) && image->bytes.count == whole_size &&
                    recorder_ends_well(image->format->recorder,
                                       image->bytes.items + image->marker_at, image->extent.size);
    if (!is_whole && snapshot_read(finder->target, marker_address - image->extent.lead, NULL,
                                   finder->found) == SNAPSHOT_READ)
        return;
    *finder->found = (struct snapshot){*image, marker_address - image->marker_at};
    finder->found->image.offset = image->marker_at;
    image->bytes = (struct bytes){0};
}

static bool search_range(struct finder *finder, struct memory_range range)
{
    struct target *target = finder->target;
    const struct snapshot *before = finder->hints->before;
    if (before && memory_range_holds(range, before->address + before->image.marker_at) &&
        snapshot_read(target, before->address, finder->unchanged, finder->found) == SNAPSHOT_READ)
        return true;

    uint64_t allowed = (target->is_live ? LIVE_SEARCH_LIMIT : UINT64_MAX) - finder->searched;
    finder->was_limited |= range.length > allowed;
    range.length = MIN(range.length, allowed);
    struct recorder_search search;
    recorder_search_init(&search, target->job, finder->only);
    search.address_bias = range.address;
    bool is_found = feed_range(finder, range, &search) ||
                    (job_ok(target->job) && recorder_search_finish(&search));
    if (is_found)
        take_found(finder, &search.found, range.address + search.found.offset);
    finder->saw_bad_size |= search.saw_too_large;
    recorder_search_free(&search);
    return is_found;
}

static bool search_writable(struct finder *finder)
{
    struct target *target = finder->target;
    for (size_t i = 0; i < target->writable.count && job_ok(target->job); i++) {
        struct memory_range range = target->writable.items[i];
        if (!target_is_peripheral(target, range.address) && search_range(finder, range))
            return true;
    }
    return false;
}

static bool a_recorder_explains(const struct finder *finder, struct absence *absence)
{
    for (const struct format *const *format = formats; *format; format++) {
        const struct recorder *recorder = wanted_recorder(finder, *format);
        if (recorder && recorder->explain_absence &&
            recorder->explain_absence(finder->target, absence))
            return true;
    }
    return false;
}

static void explain_clue(const struct finder *finder, struct absence *absence)
{
    const struct recorder_clue *clue = &finder->clue;
    uint64_t value = clue->address;
    if (clue->state == CLUE_UNREADABLE)
        absence_explain(absence, TRC_IO_FAILED, "cannot read %s, at 0x%08" PRIx64 " in %s",
                        clue->symbol, clue->symbol_address, finder->target->name);
    else if (clue->state == CLUE_NULL)
        absence_explain(
            absence, TRC_BAD_INPUT,
            "the recorder is not yet initialised (%s is null); let the firmware run past %s",
            clue->symbol, clue->starter);
    else if (clue->state == CLUE_WILD || finder->pointed_at == SNAPSHOT_NO_RECORDER)
        absence_explain(
            absence, TRC_BAD_INPUT,
            "the recorder is not yet initialised, or was overwritten: %s is 0x%08" PRIx64
            ", and no recorder is there; is this the firmware that is running?",
            clue->symbol, value);
    else if (finder->pointed_at == SNAPSHOT_ZEROS)
        absence_explain(absence, TRC_IO_FAILED,
                        "the recorder at 0x%08" PRIx64 " reads as zeros: that memory is unreadable "
                        "(OpenOCD gives zeros then), or the recorder is still being initialised",
                        value);
    else if (finder->pointed_at == SNAPSHOT_BAD_SIZE)
        absence_explain(absence, TRC_BAD_INPUT,
                        "the recorder at 0x%08" PRIx64
                        " is damaged: it does not end where its size says",
                        value);
    else
        absence_explain(absence, TRC_IO_FAILED,
                        "cannot read the recorder, at 0x%08" PRIx64 " in %s", value,
                        finder->target->name);
}

static void explain_search(const struct finder *finder, struct absence *absence)
{
    const char *name = finder->target->name;
    const char *place = finder->hints->range.length ? "that range" : "its writable memory";
    if (finder->saw_bad_size)
        absence_explain(absence, TRC_BAD_INPUT,
                        "the recorder in %s claims more than %zu MiB, so it is damaged", name,
                        RECORDER_MAX_SIZE / MIB);
    else if (a_recorder_explains(finder, absence))
        return;
    else if (!finder->hints->range.length && !finder->target->writable.count)
        absence_explain(
            absence, TRC_NOT_FOUND,
            "no recorder is known in %s, for want of symbols; give the firmware's ELF file, or "
            "its RAM as --range ADDRESS,SIZE",
            name);
    else if (finder->range_is_unreadable || !finder->searched)
        absence_explain(absence, TRC_IO_FAILED, "cannot search %s for a recorder: %s is unreadable",
                        name, place);
    else if (finder->range_is_zeros)
        absence_explain(
            absence, TRC_IO_FAILED,
            "that range reads as zeros: it is unreadable (OpenOCD gives zeros then), or the "
            "recorder is not yet initialised");
    else if (finder->was_limited)
        absence_explain(absence, TRC_NOT_FOUND,
                        "no recorder in %s, of which the first %" PRIu64
                        " MiB were searched; say where it "
                        "is with --range ADDRESS,SIZE",
                        name, finder->searched / MIB);
    else
        absence_explain(
            absence, TRC_NOT_FOUND,
            "no recorder in %s: it has no symbol of one, and no signature in %s; if it is "
            "elsewhere, give --range ADDRESS,SIZE",
            name, place);
}

static bool find(struct finder *finder)
{
    struct memory_range range = finder->hints->range;
    look_for_clue(finder);
    /* A range that leaves the symbol's recorder out asks for another, as on a second core. */
    bool asks_for_other = range.length && !memory_range_holds(range, finder->clue.address);
    if (!asks_for_other && follow_clue(finder))
        return true;
    bool is_found = range.length && search_range(finder, range);
    finder->range_is_unreadable = range.length && !finder->searched;
    finder->range_is_zeros = finder->searched && !finder->saw_data;
    if (!is_found && asks_for_other && follow_clue(finder))
        return true;
    if (!is_found && !search_writable(finder))
        return false;
    /* The start-up code clears the pointer, and may leave the ring. */
    finder->found->maybe_earlier_run =
        finder->clue.state == CLUE_NULL || finder->clue.state == CLUE_WILD ||
        finder->pointed_at == SNAPSHOT_ZEROS || finder->pointed_at == SNAPSHOT_NO_RECORDER;
    return true;
}

bool find_recorder(struct trace *trace, const struct finder_hints *hints, struct snapshot *snapshot,
                   struct absence *absence)
{
    struct finder finder = {
        .trace = trace,
        .target = trace->target,
        .hints = hints,
        .only = trace->options.format ? format_named(trace->options.format) : NULL,
        .unchanged = hints->reads_changes ? hints->before : NULL,
        .found = snapshot,
    };
    trace_use_options(trace, "format,range");
    *snapshot = (struct snapshot){0};
    if (find(&finder) && job_ok(trace->job))
        return true;
    free(snapshot->image.bytes.items);
    if (finder.clue.state == CLUE_NONE)
        explain_search(&finder, absence);
    else
        explain_clue(&finder, absence);
    return false;
}

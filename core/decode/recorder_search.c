#include "decode/recorder_search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/scan.h"

/* The most padding that a recorder has on either side of its markers. */
enum { MAX_PADDING = 16 };

/* Markers are looked for a stretch at a time, so that a dump full of decoys stays linear. */
#define SCAN_STRETCH (16 * KIB)

bool recorder_image_is_whole(const struct recorder_image *image)
{
    return image->bytes.count - image->marker_at >= image->extent.size;
}

static bool ends_in_marker(const struct format *format, const uint8_t *bytes, size_t size)
{
    return size >= 2 * RECORDER_MARKER_SIZE &&
           !memcmp(bytes + size - RECORDER_MARKER_SIZE, format->end_marker, RECORDER_MARKER_SIZE);
}

void recorder_image_decode(const struct recorder_image *image, struct trace *trace)
{
    const struct recorder_extent *extent = &image->extent;
    const uint8_t *bytes = image->bytes.items + image->marker_at;
    size_t length = MIN(image->bytes.count - image->marker_at, extent->size);
    trace->info.format = image->format->name;
    trace->info.is_snapshot = true;
    trace->info.sources = 0;
    trace->info.size = extent->lead + extent->size + extent->trail;
    image->format->decode(trace, bytes, length, image->offset);

    if (length < extent->size) {
        struct recorder_extent measured = {0};
        bool is_exact = image->format->measure(bytes, length, &measured) == MEASURE_DONE;
        trace_add_damage(
            trace, TRC_FROM_RECORDER, image->offset + length,
            "the dump is cut short: it has %zu bytes of the recorder, and should have had %s%zu",
            image->bytes.count, is_exact ? "" : "more than ",
            image->marker_at + extent->size + extent->trail);
    } else if (!ends_in_marker(image->format, bytes, length)) {
        trace_add_damage(trace, TRC_FROM_RECORDER,
                         image->offset + length - MIN(length, RECORDER_MARKER_SIZE),
                         "the recorder's end marker is overwritten, so its events may be too");
    }
}

const struct format *recorder_format_at(const uint8_t *bytes, size_t length)
{
    for (const struct format *const *format = formats; *format && length >= RECORDER_MARKER_SIZE;
         format++) {
        if ((*format)->start_marker &&
            !memcmp(bytes, (*format)->start_marker, RECORDER_MARKER_SIZE))
            return *format;
    }
    return NULL;
}

/* Moves `scanned` to the next start marker. Without one, it stops where one could still begin. */
static const struct format *next_marker(struct recorder_search *search)
{
    const size_t overlap = RECORDER_MARKER_SIZE - 1;
    while (search->window.count - search->scanned > overlap) {
        const uint8_t *bytes = search->window.items + search->scanned;
        size_t length = MIN(search->window.count - search->scanned, SCAN_STRETCH);
        const struct format *nearest = NULL;
        for (const struct format *const *format = formats; *format; format++) {
            if (!(*format)->start_marker || (search->only && search->only != *format))
                continue;
            size_t at = scan_for(bytes, length, (*format)->start_marker, RECORDER_MARKER_SIZE);
            if (at < length) {
                nearest = *format;
                length = at + RECORDER_MARKER_SIZE;
            }
        }
        search->scanned += length - (nearest ? RECORDER_MARKER_SIZE : overlap);
        if (nearest)
            return nearest;
    }
    return NULL;
}

/* Copies the candidate at `scanned`, as far as the window has it. */
static void keep(struct recorder_search *search, const struct format *format,
                 struct recorder_extent extent, struct recorder_image *image)
{
    size_t lead = MIN(extent.lead, search->scanned);
    size_t length = MIN(extent.size + extent.trail, search->window.count - search->scanned);
    image->bytes.count = 0;
    if (!bytes_append(search->job, &image->bytes, search->window.items + search->scanned - lead,
                      lead + length))
        return;
    image->format = format;
    image->extent = extent;
    image->marker_at = lead;
    image->offset = search->window_offset + search->scanned;
}

/* Tries each marker in turn, until one is a recorder or needs bytes that may still come. */
static void examine(struct recorder_search *search, bool at_end)
{
    search->needed = 0;
    for (; !search->found.format && job_continue(search->job); search->scanned++) {
        const struct format *format = next_marker(search);
        if (!format)
            return;
        const uint8_t *bytes = search->window.items + search->scanned;
        size_t length = search->window.count - search->scanned;
        struct recorder_extent extent = {0};
        enum measure measure = format->measure(bytes, length, &extent);
        search->saw_too_large |= measure == MEASURE_TOO_LARGE;
        if (measure == MEASURE_NO_RECORDER || measure == MEASURE_TOO_LARGE)
            continue;
        if (!at_end && (measure == MEASURE_NEEDS_MORE || length < extent.size + extent.trail)) {
            search->needed = MAX(extent.size + extent.trail, length + 1);
            return;
        }
        bool is_measured = measure == MEASURE_DONE;
        if (is_measured && length >= extent.size && ends_in_marker(format, bytes, extent.size)) {
            keep(search, format, extent, &search->found);
        } else if (!search->doubtful.format || (is_measured && !search->doubtful_is_measured)) {
            keep(search, format, extent, &search->doubtful);
            search->doubtful_is_measured = is_measured;
        }
    }
}

bool recorder_search_feed(struct recorder_search *search, const uint8_t *bytes, size_t length)
{
    if (search->found.format || !bytes_append(search->job, &search->window, bytes, length))
        return search->found.format;
    if (search->window.count - search->scanned >= search->needed)
        examine(search, false);
    size_t spent = search->scanned - MIN(search->scanned, MAX_PADDING);
    if (spent >= search->window.count / 2) {
        bytes_drop_front(&search->window, spent);
        search->window_offset += spent;
        search->scanned -= spent;
    }
    return search->found.format;
}

bool recorder_search_has_candidate(const struct recorder_search *search)
{
    /* Shorter than this, the start of a marker is too like the start of a stream. */
    enum { TELLING = 5 };
    size_t unscanned = search->window.count - search->scanned;
    for (size_t length = TELLING; length <= MIN(unscanned, RECORDER_MARKER_SIZE); length++) {
        const uint8_t *tail = search->window.items + search->window.count - length;
        for (const struct format *const *format = formats; *format; format++) {
            if ((*format)->start_marker && !memcmp(tail, (*format)->start_marker, length))
                return true;
        }
    }
    return search->needed || search->doubtful.format;
}

bool recorder_search_finish(struct recorder_search *search)
{
    examine(search, true);
    if (!search->found.format) {
        free(search->found.bytes.items);
        search->found = search->doubtful;
        search->doubtful = (struct recorder_image){0};
    }
    if (!search->found.format && search->saw_too_large)
        job_fail(search->job, TRC_BAD_INPUT,
                 "the recorder claims more than the limit of %zu MiB; its header is probably "
                 "overwritten",
                 RECORDER_MAX_SIZE / MIB);
    return search->found.format && job_ok(search->job);
}

void recorder_search_free(struct recorder_search *search)
{
    free(search->window.items);
    free(search->found.bytes.items);
    free(search->doubtful.bytes.items);
    *search = (struct recorder_search){.job = search->job, .only = search->only};
}

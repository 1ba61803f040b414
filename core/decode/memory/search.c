#include "decode/memory/search.h"

#include <stdlib.h>
#include <string.h>

#include "decode/foreign.h"

/* Looking for the pieces of a recorder is slow, and a dump has one set for each core at most. */
enum { MOST_ASSEMBLIES = 4 };

/* So many failed recorders are looked at for signs of text mode, as far as SCAN_STRETCH. */
enum { MOST_POST_MORTEMS = 4 };

/* Signatures are looked for a stretch at a time, so that a dump full of decoys stays linear. */
#define SCAN_STRETCH (16 * KIB)

void recorder_search_init(struct recorder_search *search, struct job *job,
                          const struct format *only)
{
    *search = (struct recorder_search){.job = job, .only = only};
}

static bool list_signatures(struct recorder_search *search)
{
    for (const struct format *const *format = formats; *format; format++) {
        if (!(*format)->recorder || (search->only && search->only != *format))
            continue;
        for (size_t i = 0; i < MAX_SIGNATURES && (*format)->recorder->starts[i].size; i++) {
            struct signature *signature = ARRAY_PUSH(search->job, &search->signatures);
            const struct format **owner = ARRAY_PUSH(search->job, &search->owners);
            if (!signature || !owner)
                return false;
            *signature = (*format)->recorder->starts[i];
            *owner = *format;
        }
    }
    return true;
}

/* Moves `scanned` to the next signature. Without one, it stops where one could still begin. */
static const struct format *next_signature(struct recorder_search *search)
{
    if (!search->signatures.count && !list_signatures(search))
        return NULL;
    for (;;) {
        size_t left = search->window.count - search->scanned, length = MIN(left, SCAN_STRETCH);
        size_t which = 0;
        size_t at = left ? scan_for_any(search->window.items + search->scanned, length,
                                        search->signatures.items, search->signatures.count, &which)
                         : 0;
        if (at < length) {
            search->scanned += at;
            return search->owners.items[which];
        }
        search->scanned += length - MIN(length, SIGNATURE_MAX_SIZE - 1);
        if (length == left)
            return NULL;
    }
}

/* The two buffers change places, so that only the few bytes that are not yet scanned are moved. */
static void set_scanned_aside(struct recorder_search *search)
{
    struct bytes rest = search->earlier;
    rest.count = 0;
    bool is_moved = bytes_append(search->job, &rest, search->window.items + search->scanned,
                                 search->window.count - search->scanned);
    search->earlier = rest;
    if (!is_moved)
        return;
    search->earlier = search->window;
    search->earlier.count = search->scanned;
    search->window = rest;
    search->window_offset += search->scanned;
    search->scanned = 0;
    search->has_recalled = false;
}

/* Puts what was set aside in front of the window again. */
static bool recall_earlier(struct recorder_search *search)
{
    struct bytes *earlier = &search->earlier;
    if (!earlier->count)
        return true;
    bytes_drop_front(earlier, earlier->count - RECORDER_PIECES_REACH);
    if (!bytes_append(search->job, earlier, search->window.items, search->window.count))
        return false;
    struct bytes whole = *earlier;
    *earlier = search->window;
    earlier->count = 0;
    search->window = whole;
    search->window_offset -= RECORDER_PIECES_REACH;
    search->scanned += RECORDER_PIECES_REACH;
    search->has_recalled = true;
    return true;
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

/* False while more of the dump is to come that may hold the pieces. */
static bool assemble(struct recorder_search *search, const struct format *format, bool at_end)
{
    if (search->assemblies == MOST_ASSEMBLIES)
        return true;
    size_t before = MIN(search->scanned, RECORDER_PIECES_REACH), from = search->scanned - before;
    size_t after = MIN(search->window.count - search->scanned, RECORDER_PIECES_REACH);
    if (!search->awaits_pieces)
        search->candidate_bias = search->address_bias;
    search->awaits_pieces = !at_end && after < RECORDER_PIECES_REACH;
    if (search->awaits_pieces) {
        search->needed = RECORDER_PIECES_REACH;
        return false;
    }
    search->assemblies++;
    struct dump_window dump = {search->window.items + from, before + after, before,
                               search->window_offset + from + search->candidate_bias};
    if (format->recorder->assemble(search->job, &dump, &search->found)) {
        search->found.format = format;
        search->found.offset = search->window_offset + search->scanned;
    }
    return true;
}

static void look_for_text_mode(struct recorder_search *search, const struct format *format)
{
    if (format->recorder->end.size && search->failures++ < MOST_POST_MORTEMS)
        search->saw_text_mode |=
            was_saved_in_text_mode(search->window.items + search->scanned,
                                   MIN(search->window.count - search->scanned, SCAN_STRETCH));
}

/* Tries each signature in turn, until one is a recorder or needs bytes that may still come. */
static void examine(struct recorder_search *search, bool at_end)
{
    search->needed = 0;
    for (; !search->found.format && job_continue(search->job); search->scanned++) {
        const struct format *format = next_signature(search);
        if (!format || !recall_earlier(search))
            return;
        const uint8_t *bytes = search->window.items + search->scanned;
        size_t length = search->window.count - search->scanned;
        struct recorder_extent extent = {0};
        enum measure measure = format->recorder->measure(bytes, length, &extent);
        search->saw_too_large |= measure == MEASURE_TOO_LARGE;
        if (measure == MEASURE_IN_PIECES && !assemble(search, format, at_end))
            return;
        if (measure == MEASURE_NO_RECORDER || measure == MEASURE_TOO_LARGE)
            look_for_text_mode(search, format);
        if (measure != MEASURE_NEEDS_MORE && measure != MEASURE_DONE)
            continue;
        if (!at_end && (measure == MEASURE_NEEDS_MORE || length < extent.size + extent.trail)) {
            search->needed = MAX(extent.size + extent.trail, length + 1);
            return;
        }
        bool is_measured = measure == MEASURE_DONE;
        if (is_measured && length >= extent.size &&
            recorder_ends_well(format->recorder, bytes, extent.size)) {
            keep(search, format, extent, &search->found);
            continue;
        }
        look_for_text_mode(search, format);
        if (!search->doubtful.format || (is_measured && !search->doubtful_is_measured)) {
            keep(search, format, extent, &search->doubtful);
            search->doubtful_is_measured = is_measured;
        }
    }
}

bool recorder_search_feed(struct recorder_search *search, const uint8_t *bytes, size_t length)
{
    if (search->found.format || !bytes_append(search->job, &search->window, bytes, length))
        return search->found.format;
    return recorder_search_advance(search, 0);
}

uint8_t *recorder_search_room(struct recorder_search *search, size_t most)
{
    return bytes_room(search->job, &search->window, most);
}

bool recorder_search_advance(struct recorder_search *search, size_t length)
{
    search->window.count += length;
    if (search->window.count - search->scanned >= search->needed)
        examine(search, false);
    /* After a recall the window begins with a whole reach, and must gain another first. */
    size_t enough = (search->has_recalled ? 2 : 1) * RECORDER_PIECES_REACH;
    if (search->scanned >= MAX(enough, search->window.count / 2))
        set_scanned_aside(search);
    return search->found.format;
}

bool recorder_search_has_candidate(const struct recorder_search *search)
{
    /* Shorter than this, the start of a signature is too like the start of a stream. */
    enum { TELLING = 5 };
    size_t unscanned = search->window.count - search->scanned;
    for (const struct format *const *format = formats; *format; format++) {
        for (size_t i = 0; (*format)->recorder && i < MAX_SIGNATURES; i++) {
            struct signature start = (*format)->recorder->starts[i];
            for (size_t length = TELLING; length <= MIN(unscanned, start.size); length++) {
                if (!memcmp(search->window.items + search->window.count - length, start.bytes,
                            length))
                    return true;
            }
        }
    }
    return search->needed || search->doubtful.format;
}

bool recorder_search_finish(struct recorder_search *search)
{
    examine(search, true);
    if (!search->found.format && search->saw_text_mode)
        return refuse_text_mode(search->job);
    if (!search->found.format) {
        free(search->found.bytes.items);
        search->found = search->doubtful;
        search->doubtful = (struct recorder_image){0};
    }
    if (!search->found.format && search->saw_too_large && !search->has_taken)
        job_fail(search->job, TRC_BAD_INPUT,
                 "the recorder claims more than the limit of %zu MiB; its header is probably "
                 "overwritten",
                 RECORDER_MAX_SIZE / MIB);
    return search->found.format && job_ok(search->job);
}

struct recorder_image recorder_search_take(struct recorder_search *search)
{
    struct recorder_image image = search->found;
    uint64_t end = image.offset + image.extent.size;
    end -= MIN(end, search->window_offset);
    search->scanned = (size_t)MIN(MAX(end, search->scanned), search->window.count);
    search->found = (struct recorder_image){0};
    search->doubtful.format = NULL;
    search->doubtful_is_measured = search->awaits_pieces = search->saw_text_mode = false;
    search->needed = search->failures = 0;
    /* Further pieces are more likely another core's than another dump's. */
    search->assemblies = MOST_ASSEMBLIES;
    search->has_taken = true;
    return image;
}

void recorder_search_free(struct recorder_search *search)
{
    free(search->signatures.items);
    free(search->owners.items);
    free(search->window.items);
    free(search->earlier.items);
    free(search->found.bytes.items);
    free(search->doubtful.bytes.items);
    recorder_search_init(search, search->job, search->only);
}

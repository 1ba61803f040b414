/* Reads the recorder at a known address. */
#include "command/target/snapshot.h"

#include <string.h>

#include "command/target/changes.h"

enum {
    HEAD_SIZE = 128, /* less than any recorder, and enough to measure most */
    MOST_LEAD = 8
};

/* A damaged size must not cost minutes: beyond this, the end marker is read first. */
#define TRUSTED_SIZE (256 * KIB)

bool bytes_are_zero(const uint8_t *bytes, size_t length)
{
    return !length || (!bytes[0] && !memcmp(bytes, bytes + 1, length - 1));
}

/* Sets all of the image but its bytes. */
static enum snapshot_outcome measure_copy(struct memory_copy *copy, size_t known,
                                          struct recorder_image *image)
{
    if (!memory_copy_fetch(copy, 0, known))
        return SNAPSHOT_UNREADABLE;
    for (size_t at = 0; at <= MOST_LEAD && !image->format; at += 4) {
        image->format = recorder_format_at(copy->bytes.items + at, known - at);
        image->offset = image->marker_at = at;
    }
    if (!image->format)
        return bytes_are_zero(copy->bytes.items, known) ? SNAPSHOT_ZEROS : SNAPSHOT_NO_RECORDER;

    for (;;) {
        enum measure measure = image->format->measure(copy->bytes.items + image->marker_at,
                                                      known - image->marker_at, &image->extent);
        if (measure == MEASURE_DONE)
            return SNAPSHOT_READ;
        if (measure == MEASURE_NO_RECORDER)
            return SNAPSHOT_NO_RECORDER;
        if (measure == MEASURE_TOO_LARGE)
            return SNAPSHOT_BAD_SIZE;
        known = image->marker_at + image->extent.size;
        if (!memory_copy_fetch(copy, 0, known))
            return SNAPSHOT_UNREADABLE;
    }
}

static bool ends_where_it_says(const struct memory_copy *copy, const struct recorder_image *image)
{
    uint8_t marker[RECORDER_MARKER_SIZE];
    uint64_t address = copy->address + image->marker_at + image->extent.size - sizeof marker;
    return !memory_is_device(copy->memory, address) &&
           copy->memory->read(copy->memory, address, marker, sizeof marker) &&
           !memcmp(marker, image->format->end_marker, sizeof marker);
}

static enum snapshot_outcome fill_copy(struct memory_copy *copy,
                                       const struct recorder_image *before,
                                       struct recorder_image *image)
{
    size_t tables_size = before ? recorder_tables_size(before) : 0;
    if (tables_size &&
        !bytes_append(copy->memory->job, &copy->bytes, before->bytes.items, before->bytes.count))
        return SNAPSHOT_UNREADABLE;
    enum snapshot_outcome outcome = measure_copy(copy, MAX(tables_size, HEAD_SIZE), image);
    if (outcome != SNAPSHOT_READ)
        return outcome;

    size_t size = image->marker_at + image->extent.size + image->extent.trail;
    bool is_alike = tables_size && image->format == before->format &&
                    image->marker_at == before->marker_at && size == before->bytes.count;
    if (is_alike && recorder_fetch_changes(copy, before))
        return SNAPSHOT_READ;
    if (!is_alike && size > TRUSTED_SIZE && !ends_where_it_says(copy, image))
        return SNAPSHOT_BAD_SIZE;
    if (!memory_copy_fetch(copy, 0, size))
        return SNAPSHOT_UNREADABLE;
    copy->bytes.count = size;
    return SNAPSHOT_READ;
}

enum snapshot_outcome snapshot_read(struct memory *memory, uint64_t address,
                                    const struct snapshot *before, struct snapshot *snapshot)
{
    struct memory_copy copy = {.memory = memory, .address = address};
    struct recorder_image image = {0};
    bool is_same_place = before && before->address == address;
    enum snapshot_outcome outcome = fill_copy(&copy, is_same_place ? &before->image : NULL, &image);
    job_clear_progress(memory->job);
    if (outcome == SNAPSHOT_READ) {
        image.bytes = copy.bytes;
        copy.bytes = (struct bytes){0};
        *snapshot = (struct snapshot){.image = image, .address = address};
    }
    memory_copy_free(&copy);
    return outcome;
}

void snapshot_describe(const struct snapshot *snapshot, struct trace *trace)
{
    trace->info.has_address = true;
    trace->info.address = snapshot->address;
    trace->info.maybe_earlier_run = snapshot->maybe_earlier_run;
}

void snapshot_decode(const struct snapshot *snapshot, struct trace *trace)
{
    /* Before, for sinks that look at once; after, over the address that a RingBuffer works out. */
    snapshot_describe(snapshot, trace);
    recorder_image_decode(&snapshot->image, trace);
    snapshot_describe(snapshot, trace);
}

/* Reads the recorder at a known address. */
#include "decode/memory/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEAD_SIZE = 128, /* less than any recorder, and enough to measure most */
    MOST_LEAD = 8
};

/* A damaged size must not cost minutes: beyond this, its end is read first. */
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
        enum measure measure = image->format->recorder->measure(
            copy->bytes.items + image->marker_at, known - image->marker_at, &image->extent);
        if (measure == MEASURE_DONE)
            return SNAPSHOT_READ;
        if (measure == MEASURE_NO_RECORDER || measure == MEASURE_IN_PIECES)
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
    uint8_t tail[SIGNATURE_MAX_SIZE];
    uint64_t address = copy->address + image->marker_at + image->extent.size - sizeof tail;
    return !target_is_peripheral(copy->target, address) &&
           target_read(copy->target, address, tail, sizeof tail) &&
           recorder_ends_well(image->format->recorder, tail, sizeof tail);
}

/* How much of the image must be read again to tell what else has changed; 0 if that is all of it.
 */
static size_t tables_size_of(const struct recorder_image *image)
{
    const struct recorder *recorder = image->format->recorder;
    size_t size =
        recorder->tables_size && recorder_image_is_whole(image)
            ? recorder->tables_size(image->bytes.items + image->marker_at, image->extent.size)
            : 0;
    return size ? image->marker_at + size : 0;
}

static enum snapshot_outcome fill_copy(struct memory_copy *copy,
                                       const struct recorder_image *before,
                                       struct recorder_image *image)
{
    size_t tables_size = before ? tables_size_of(before) : 0;
    if (tables_size &&
        !bytes_append(copy->target->job, &copy->bytes, before->bytes.items, before->bytes.count))
        return SNAPSHOT_UNREADABLE;
    enum snapshot_outcome outcome = measure_copy(copy, MAX(tables_size, HEAD_SIZE), image);
    if (outcome != SNAPSHOT_READ)
        return outcome;

    size_t size = image->marker_at + image->extent.size + image->extent.trail;
    bool is_alike = tables_size && image->format == before->format &&
                    image->marker_at == before->marker_at && size == before->bytes.count;
    if (is_alike && image->format->recorder->fetch_changes(copy, before))
        return SNAPSHOT_READ;
    if (!is_alike && size > TRUSTED_SIZE && !ends_where_it_says(copy, image))
        return SNAPSHOT_BAD_SIZE;
    if (!memory_copy_fetch(copy, 0, size))
        return SNAPSHOT_UNREADABLE;
    copy->bytes.count = size;
    return SNAPSHOT_READ;
}

enum snapshot_outcome snapshot_read(struct target *target, uint64_t address,
                                    const struct snapshot *before, struct snapshot *snapshot)
{
    struct memory_copy copy = memory_copy_at(target, address);
    struct recorder_image image = {0};
    bool is_same_place = before && before->address == address;
    enum snapshot_outcome outcome = fill_copy(&copy, is_same_place ? &before->image : NULL, &image);
    job_clear_progress(target->job);
    if (outcome == SNAPSHOT_READ) {
        image.bytes = copy.bytes;
        copy.bytes = (struct bytes){0};
        *snapshot = (struct snapshot){.image = image, .address = address};
    }
    memory_copy_free(&copy);
    return outcome;
}

static enum snapshot_outcome read_unmeasured(struct target *target,
                                             const struct recorder_clue *clue,
                                             struct recorder_image *image)
{
    if (clue->length > RECORDER_MAX_SIZE)
        return SNAPSHOT_BAD_SIZE;
    struct memory_copy copy = memory_copy_at(target, clue->address);
    bool is_read = memory_copy_fetch(&copy, 0, (size_t)clue->length);
    job_clear_progress(target->job);
    image->bytes = copy.bytes;
    image->extent.size = copy.bytes.count;
    copy.bytes = (struct bytes){0};
    memory_copy_free(&copy);
    return is_read ? SNAPSHOT_READ : SNAPSHOT_UNREADABLE;
}

enum snapshot_outcome snapshot_read_by_clue(struct trace *trace, const struct format *format,
                                            const struct recorder_clue *clue,
                                            const struct snapshot *before,
                                            struct snapshot *snapshot)
{
    if (!format->recorder->gather && !clue->length)
        return snapshot_read(trace->target, clue->address, before, snapshot);
    struct recorder_image image = {.format = format};
    enum snapshot_outcome outcome = format->recorder->gather
                                        ? format->recorder->gather(trace, clue, &image)
                                        : read_unmeasured(trace->target, clue, &image);
    if (outcome == SNAPSHOT_READ)
        *snapshot = (struct snapshot){image, clue->address};
    else
        free(image.bytes.items);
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

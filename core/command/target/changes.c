/*
 * Reads the new part of each ring, with the bytes just before it as a witness. They were the newest
 * last time: while they stand unchanged, the recorder has neither gone round nor begun again.
 */
#include "command/target/changes.h"

#include <string.h>

#include "decode/classic/continuity.h"
#include "decode/psf/record.h"
#include "decode/psf/ring_layout.h"

enum {
    /* Beyond its write index, the recorder writes one event and blanks those that it cuts. */
    CLASSIC_AHEAD_SLOTS = 2 * CLASSIC_LONGEST_LOG,
    CLASSIC_WITNESS_SLOTS = 4,
    FIRST_VERSION_WITH_NEXT_HEAD = 12
};

struct comparison {
    struct memory_copy *copy;
    const struct recorder_image *before;
};

/* All but `at` count units. */
struct ring_advance {
    size_t at; /* from the start marker */
    size_t unit, size;
    size_t old_head, new_head;
    size_t witness, ahead;
};

static const uint8_t *old_bytes(const struct comparison *both)
{
    return both->before->bytes.items + both->before->marker_at;
}

static const uint8_t *new_bytes(const struct comparison *both)
{
    return both->copy->bytes.items + both->before->marker_at;
}

static bool fetch(const struct comparison *both, size_t start, size_t end)
{
    size_t marker_at = both->before->marker_at;
    return memory_copy_fetch(both->copy, marker_at + start, marker_at + end);
}

static size_t distance_of(const struct ring_advance *ring)
{
    return ring->new_head - ring->old_head + (ring->new_head < ring->old_head ? ring->size : 0);
}

/* The two runs of bytes that `count` units from `first` take up; the second may be empty. */
static void find_runs(const struct ring_advance *ring, size_t first, size_t count,
                      struct byte_run runs[2])
{
    size_t before_end = MIN(count, ring->size - first);
    runs[0] = (struct byte_run){ring->at + first * ring->unit,
                                ring->at + (first + before_end) * ring->unit};
    runs[1] = (struct byte_run){ring->at, ring->at + (count - before_end) * ring->unit};
}

static bool fetch_advance(const struct comparison *both, const struct ring_advance *ring)
{
    size_t count = ring->witness + distance_of(ring) + ring->ahead;
    if (count >= ring->size)
        return false;
    size_t first = (ring->old_head + ring->size - ring->witness) % ring->size;
    struct byte_run news[2], witness[2];
    find_runs(ring, first, count, news);
    find_runs(ring, first, ring->witness, witness);
    for (size_t i = 0; i < 2; i++) {
        if (!fetch(both, news[i].start, news[i].end) ||
            memcmp(old_bytes(both) + witness[i].start, new_bytes(both) + witness[i].start,
                   witness[i].end - witness[i].start) != 0)
            return false;
    }
    return true;
}

static bool read_classic(const uint8_t *bytes, size_t size, struct classic_layout *layout)
{
    return classic_layout_read(bytes, size, layout) && !layout->flaw;
}

static bool fetch_classic_ring(const struct comparison *both, const struct classic_layout *old,
                               const struct classic_layout *now)
{
    struct ring_advance ring = {.at = old->ring_at,
                                .unit = CLASSIC_SLOT_SIZE,
                                .size = old->header.ring_slots,
                                .old_head = old->header.write_index,
                                .new_head = now->header.write_index,
                                .witness = CLASSIC_WITNESS_SLOTS,
                                .ahead = CLASSIC_AHEAD_SLOTS};
    /* Slots hold no absolute time, so another run could have the same witness, but not the same
     * clock. */
    return classic_is_within_a_lap(old, now) && fetch_advance(both, &ring) &&
           classic_clocks_agree(old, now);
}

static bool fetch_classic_logs(const struct comparison *both, const struct classic_log_buffer *old,
                               const struct classic_log_buffer *now)
{
    struct ring_advance tags = {.at = old->tags_at,
                                .unit = 1,
                                .size = old->slots,
                                .old_head = old->write_index,
                                .new_head = now->write_index,
                                .witness = CLASSIC_LONGEST_LOG,
                                .ahead = CLASSIC_LONGEST_LOG};
    struct ring_advance data = tags;
    data.at = old->data_at;
    data.unit = CLASSIC_SLOT_SIZE;
    return (fetch_advance(both, &tags) && fetch_advance(both, &data)) ||
           fetch(both, tags.at, data.at + data.size * data.unit);
}

static bool fetch_classic(const struct comparison *both)
{
    size_t size = both->before->extent.size;
    struct classic_layout old, now;
    if (!read_classic(old_bytes(both), size, &old))
        return false;
    size_t ring_end = old.ring_at + (size_t)old.header.ring_slots * CLASSIC_SLOT_SIZE;
    if (old.logs.slots && !fetch(both, ring_end, old.logs.tags_at))
        return false;
    if (!read_classic(new_bytes(both), size, &now) || now.ring_at != old.ring_at ||
        now.logs.slots != old.logs.slots || now.logs.tags_at != old.logs.tags_at ||
        !classic_may_follow(&old, &now))
        return false;
    return fetch_classic_ring(both, &old, &now) &&
           (!old.logs.slots || fetch_classic_logs(both, &old.logs, &now.logs));
}

/* Whether the `length` bytes before `end` are among the records that the ring holds. */
static bool is_held(const struct ring_control *control, size_t end, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(control->spans); i++) {
        if (control->spans[i].start + length <= end && end <= control->spans[i].end)
            return true;
    }
    return !length;
}

static bool fetch_core(const struct comparison *both, const struct ring_layout *layout,
                       unsigned core)
{
    const struct ring_share *share = &layout->shares[core];
    struct ring_control old, now;
    if (!fetch(both, share->control_at, share->records_at) ||
        !ring_control_read(layout, core, old_bytes(both) + share->control_at, &old) ||
        !ring_control_read(layout, core, new_bytes(both) + share->control_at, &now))
        return false;

    /* The witness must hold a record's head, with its counter and time. */
    size_t longest_record = PSF_RECORD_HEAD_SIZE + (size_t)PSF_MAX_WORDS * layout->header.word_size;
    bool splits_records = layout->header.version < FIRST_VERSION_WITH_NEXT_HEAD;
    size_t before_head = MIN(old.head, longest_record);
    size_t before_end =
        splits_records && old.spans[0].end == share->capacity ? longest_record - before_head : 0;
    struct ring_advance ring = {.at = share->records_at,
                                .unit = 1,
                                .size = share->capacity,
                                .old_head = old.head,
                                .new_head = now.head,
                                .witness = before_head + before_end};
    if (splits_records || now.next_head != now.head)
        ring.ahead = 2 * longest_record;
    /* Bytes that are no longer held prove nothing: those in the slack can outlast a lap. */
    return ring.witness && is_held(&now, old.head, before_head) &&
           is_held(&now, share->capacity, before_end) && fetch_advance(both, &ring);
}

static bool fetch_ring_buffer(const struct comparison *both)
{
    size_t size = both->before->extent.size;
    struct ring_layout old, now;
    if (ring_layout_read(old_bytes(both), size, &old) != MEASURE_DONE ||
        ring_layout_read(new_bytes(both), size, &now) != MEASURE_DONE ||
        now.header.version != old.header.version || now.header.cores != old.header.cores ||
        now.shares[0].records_at != old.shares[0].records_at)
        return false;
    /* Where one core has gone round, another's witness still shows that it is the same run. */
    bool is_same_run = false;
    for (unsigned core = 0; core < now.header.cores; core++) {
        const struct ring_share *share = &now.shares[core];
        if (fetch_core(both, &now, core))
            is_same_run = true;
        else if (!fetch(both, share->records_at, share->records_at + share->capacity))
            return false;
    }
    return is_same_run;
}

size_t recorder_tables_size(const struct recorder_image *image)
{
    const uint8_t *bytes = image->bytes.items + image->marker_at;
    struct classic_layout classic;
    struct ring_layout ring;
    if (image->format == &classic_format)
        return read_classic(bytes, image->extent.size, &classic)
                   ? image->marker_at + classic.ring_at
                   : 0;
    if (ring_layout_read(bytes, image->extent.size, &ring) != MEASURE_DONE)
        return 0;
    return image->marker_at + ring.shares[0].records_at;
}

bool recorder_fetch_changes(struct memory_copy *copy, const struct recorder_image *before)
{
    struct comparison both = {copy, before};
    size_t trailer_at = before->marker_at + before->extent.size - CLASSIC_TRAILER_SIZE;
    return (before->format == &classic_format ? fetch_classic(&both) : fetch_ring_buffer(&both)) &&
           memory_copy_fetch(copy, trailer_at, before->bytes.count);
}

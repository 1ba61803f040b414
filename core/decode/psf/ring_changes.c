/* Bringing the copy of a RingBuffer up to date by reading only what can have changed. */
#include "decode/psf/record.h"
#include "decode/psf/ring_layout.h"
#include "decode/tracerecorder/ring_advance.h"

enum { FIRST_VERSION_WITH_NEXT_HEAD = 12 };

/* Whether the `length` bytes before `end` are among the records that the ring holds. */
static bool is_held(const struct ring_control *control, size_t end, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(control->spans); i++) {
        if (control->spans[i].start + length <= end && end <= control->spans[i].end)
            return true;
    }
    return !length;
}

static bool fetch_core(const struct ring_comparison *both, const struct ring_layout *layout,
                       unsigned core)
{
    const struct ring_share *share = &layout->shares[core];
    struct ring_control old, now;
    if (!comparison_fetch(both, share->control_at, share->records_at) ||
        !ring_control_read(layout, core, comparison_old(both) + share->control_at, &old) ||
        !ring_control_read(layout, core, comparison_new(both) + share->control_at, &now))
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
    /* Bytes past the last record prove nothing: they may be unchanged after the ring has wrapped.
     */
    return ring.witness && is_held(&now, old.head, before_head) &&
           is_held(&now, share->capacity, before_end) && ring_fetch_advance(both, &ring);
}

static bool fetch_ring_buffer(const struct ring_comparison *both)
{
    size_t size = both->before->extent.size;
    struct ring_layout old, now;
    if (ring_layout_read(comparison_old(both), size, &old) != MEASURE_DONE ||
        ring_layout_read(comparison_new(both), size, &now) != MEASURE_DONE ||
        now.header.version != old.header.version || now.header.cores != old.header.cores ||
        now.shares[0].records_at != old.shares[0].records_at)
        return false;
    /* Where one core has gone round, another's witness still shows that it is the same run. */
    bool is_same_run = false;
    for (unsigned core = 0; core < now.header.cores; core++) {
        const struct ring_share *share = &now.shares[core];
        if (fetch_core(both, &now, core))
            is_same_run = true;
        else if (!comparison_fetch(both, share->records_at, share->records_at + share->capacity))
            return false;
    }
    return is_same_run;
}

size_t ring_tables_size(const uint8_t *bytes, size_t size)
{
    struct ring_layout layout;
    return ring_layout_read(bytes, size, &layout) == MEASURE_DONE ? layout.shares[0].records_at : 0;
}

bool ring_fetch_changes(struct memory_copy *copy, const struct recorder_image *before)
{
    struct ring_comparison both = {copy, before};
    return fetch_ring_buffer(&both) && comparison_fetch_end(&both, RECORDER_MARKER_SIZE);
}

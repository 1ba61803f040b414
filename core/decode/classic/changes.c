/* Bringing the copy of a classic snapshot up to date by reading only what can have changed. */
#include "decode/classic/continuity.h"
#include "decode/tracerecorder/ring_advance.h"

enum {
    /* Beyond its write index, the recorder writes one event and blanks those that it cuts. */
    CLASSIC_AHEAD_SLOTS = 2 * CLASSIC_LONGEST_LOG,
    CLASSIC_WITNESS_SLOTS = 4
};

static bool read_classic(const uint8_t *bytes, size_t size, struct classic_layout *layout)
{
    return classic_layout_read(bytes, size, layout) && !layout->flaw;
}

static bool fetch_classic_ring(const struct ring_comparison *both, const struct classic_layout *old,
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
    return classic_is_within_a_lap(old, now) && ring_fetch_advance(both, &ring) &&
           classic_clocks_agree(old, now);
}

static bool fetch_classic_logs(const struct ring_comparison *both,
                               const struct classic_log_buffer *old,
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
    return (ring_fetch_advance(both, &tags) && ring_fetch_advance(both, &data)) ||
           comparison_fetch(both, tags.at, data.at + data.size * data.unit);
}

static bool fetch_classic(const struct ring_comparison *both)
{
    size_t size = both->before->extent.size;
    struct classic_layout old, now;
    if (!read_classic(comparison_old(both), size, &old))
        return false;
    size_t ring_end = old.ring_at + (size_t)old.header.ring_slots * CLASSIC_SLOT_SIZE;
    if (old.logs.slots && !comparison_fetch(both, ring_end, old.logs.tags_at))
        return false;
    if (!read_classic(comparison_new(both), size, &now) || now.ring_at != old.ring_at ||
        now.logs.slots != old.logs.slots || now.logs.tags_at != old.logs.tags_at ||
        !classic_may_follow(&old, &now))
        return false;
    return fetch_classic_ring(both, &old, &now) &&
           (!old.logs.slots || fetch_classic_logs(both, &old.logs, &now.logs));
}

size_t classic_tables_size(const uint8_t *bytes, size_t size)
{
    struct classic_layout layout;
    return read_classic(bytes, size, &layout) ? layout.ring_at : 0;
}

bool classic_fetch_changes(struct memory_copy *copy, const struct recorder_image *before)
{
    struct ring_comparison both = {copy, before};
    return fetch_classic(&both) && comparison_fetch_end(&both, CLASSIC_TRAILER_SIZE);
}

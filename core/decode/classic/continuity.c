/* Compares two classic snapshots by their counters and clocks. */
#include "decode/classic/continuity.h"

#include <string.h>

#include "decode/classic/records.h"

bool classic_may_follow(const struct classic_layout *earlier, const struct classic_layout *later)
{
    /* Slots and symbols are only ever added, until a reset or vTraceClear(). */
    uint32_t added = later->header.slots_written - earlier->header.slots_written;
    if (added > INT32_MAX || (earlier->header.wrapped && !later->header.wrapped))
        return false;
    return !earlier->symbols_used || later->flaw ||
           (earlier->symbols_used <= later->symbols_used &&
            !memcmp(earlier->symbols, later->symbols, earlier->symbols_used));
}

static struct slot_span new_slots(const struct classic_header *earlier,
                                  const struct classic_header *later)
{
    uint32_t count = later->write_index - earlier->write_index;
    if (later->write_index < earlier->write_index)
        count += later->ring_slots;
    return (struct slot_span){earlier->write_index % later->ring_slots, count};
}

static bool has_whole_ring(const struct classic_layout *layout)
{
    return layout->ring_at && layout->length == layout->header.size &&
           layout->header.write_index <= layout->header.ring_slots;
}

bool classic_is_within_a_lap(const struct classic_layout *earlier,
                             const struct classic_layout *later)
{
    if (!has_whole_ring(earlier) || !has_whole_ring(later) ||
        earlier->header.ring_slots != later->header.ring_slots)
        return false;
    /* The counter misses blanks at the ring's end, and moves a moment apart from the index. */
    uint32_t counted = later->header.slots_written - earlier->header.slots_written;
    uint32_t moved = new_slots(&earlier->header, &later->header).count;
    return counted < later->header.ring_slots &&
           MAX(counted, moved) - MIN(counted, moved) <= 2 * CLASSIC_LONGEST_LOG;
}

static uint32_t duration_of(const struct classic_layout *layout, struct slot_span span)
{
    struct record_reader reader = record_reader_over(layout, span);
    struct classic_record record;
    while (record_reader_next(&reader, &record)) {
    }
    return (uint32_t)reader.ticks;
}

static uint32_t time_at_write_index(const struct classic_layout *layout)
{
    if (layout->header.wrapped)
        return (uint32_t)layout->header.last_ticks;
    return duration_of(layout, (struct slot_span){0, layout->header.write_index});
}

/*
 * For two within a lap. It is 0 unless they are of different runs, or one was halted in the middle
 * of an event: a wrapped ring's times count back from the recorder's clock, which has then moved
 * on.
 */
static uint32_t clock_shift(const struct classic_layout *earlier,
                            const struct classic_layout *later)
{
    uint32_t since = duration_of(later, new_slots(&earlier->header, &later->header));
    return time_at_write_index(earlier) + since - time_at_write_index(later);
}

bool classic_clocks_agree(const struct classic_layout *earlier, const struct classic_layout *later)
{
    return duration_of(later, new_slots(&earlier->header, &later->header)) ==
           (uint32_t)(later->header.last_ticks - earlier->header.last_ticks);
}

struct continuation classic_continue_series(const uint8_t *earlier, const uint8_t *later,
                                            size_t size)
{
    struct continuation continuation = {0};
    struct classic_layout old, now;
    if (!classic_layout_read(later, size, &now))
        return continuation;
    continuation.has_log_buffer = now.logs.slots != 0;
    continuation.lacks_timer_laps = !now.header.frequency;
    if (!earlier || !classic_layout_read(earlier, size, &old))
        return continuation;
    continuation.is_new_run = !classic_may_follow(&old, &now);
    if (now.header.kernel == CLASSIC_FREERTOS && classic_is_within_a_lap(&old, &now))
        continuation.clock_shift = clock_shift(&old, &now);
    return continuation;
}

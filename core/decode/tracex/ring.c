#include "decode/tracex/ring.h"

#include "base/clock.h"
#include "decode/tracex/rules.h"

bool tracex_record_is_sound(const struct tracex_record *record)
{
    return record->thread && record->id && record->id <= TRACEX_LAST_USER_ID &&
           record->core < TRACEX_MAX_CORES;
}

/* The stamp as a count that goes up, below the timer's period. */
static uint64_t phase_of(const struct tracex_ring *ring, uint32_t stamp)
{
    uint64_t count = MIN(stamp & ring->layout->timer_mask, ring->timer_period - 1);
    return ring->timer_counts_down ? ring->timer_period - 1 - count : count;
}

uint64_t tracex_ring_step(const struct tracex_ring *ring, uint32_t from, uint32_t to)
{
    uint64_t earlier = phase_of(ring, from), later = phase_of(ring, to);
    return later >= earlier ? later - earlier : later + ring->timer_period - earlier;
}

void tracex_clock_advance(struct tracex_clock *clock, const struct tracex_ring *ring,
                          const struct tracex_record *record)
{
    uint64_t step = clock->has_begun ? tracex_ring_step(ring, clock->stamp, record->stamp)
                                     : phase_of(ring, record->stamp);
    /* Each core reads the timer for itself, so its stamp may lie a little behind another's. */
    bool is_behind = clock->has_begun && record->core != clock->core &&
                     step > ring->timer_period - ring->timer_period / 256;
    if (!is_behind)
        *clock = (struct tracex_clock){true, clock->ticks + step, record->stamp, record->core};
}

uint64_t tracex_ring_ticks_at(const struct tracex_ring *ring, size_t index)
{
    struct tracex_clock clock = {0};
    for (size_t i = 0; i <= index; i++) {
        struct tracex_record record = tracex_ring_record(ring, i);
        if (tracex_record_is_sound(&record))
            tracex_clock_advance(&clock, ring, &record);
    }
    return clock.ticks;
}

/* Only the thread word of an unused record is set. */
static bool is_used(const struct tracex_ring *ring, size_t slot)
{
    return load_u32(ring->bytes + ring->layout->records_at + slot * TRACEX_RECORD_SIZE, false);
}

static void find_ends(struct tracex_ring *ring, size_t whole_slots)
{
    size_t slots = ring->layout->record_count, current = ring->layout->current;
    /* A halt may catch the record at `current` being written for the first time. */
    ring->wrapped = current < whole_slots && is_used(ring, current) &&
                    (current + 1 == whole_slots || is_used(ring, current + 1));
    if (ring->wrapped && whole_slots == slots) {
        ring->oldest = current;
        ring->count = slots;
    } else if (ring->wrapped && !current) {
        ring->count = whole_slots;
    } else {
        ring->count = MIN(current, whole_slots);
    }
}

static void survey(struct tracex_ring *ring)
{
    size_t rises = 0, falls = 0, single_steps = 0, laps = 0;
    uint32_t last = 0, highest = 0;
    bool has_last = false;
    for (size_t i = 0; i < ring->count; i++) {
        struct tracex_record record = tracex_ring_record(ring, i);
        if (!tracex_record_is_sound(&record))
            continue;
        uint32_t stamp = record.stamp & ring->layout->timer_mask;
        uint64_t step = has_last ? tracex_ring_step(ring, last, stamp) : 0;
        rises += step && step <= ring->timer_period / 2;
        falls += step > ring->timer_period / 2;
        single_steps += step == 1;
        laps += has_last && stamp < last && last - stamp > NS_PER_SECOND / 4;
        highest = MAX(highest, stamp);
        last = stamp;
        has_last = true;
        ring->cores = MAX(ring->cores, record.core + 1);
        ring->has_scheduling |= record.id == TRACEX_RESUME || record.id == TRACEX_SUSPEND;
    }
    ring->timer_counts_down = falls > rises;
    ring->timer_counts_records =
        rises > 1 && !falls && single_steps == rises && rises + 1 == ring->count;
    /* The Linux port stamps the nanoseconds of the current second, whatever the mask says. */
    if (laps && !ring->timer_counts_down && highest < NS_PER_SECOND &&
        ring->timer_period > NS_PER_SECOND)
        ring->timer_period = NS_PER_SECOND;
}

/* `current` moves after the write, so the oldest record may already have the newest time. */
static bool oldest_is_half_replaced(const struct tracex_ring *ring)
{
    struct tracex_record oldest = tracex_ring_record(ring, 0);
    uint32_t second = tracex_ring_record(ring, 1).stamp;
    uint32_t newest = tracex_ring_record(ring, ring->count - 1).stamp;
    uint64_t before_second = tracex_ring_step(ring, oldest.stamp, second);
    return !tracex_record_is_sound(&oldest) ||
           (before_second > ring->timer_period / 2 &&
            tracex_ring_step(ring, newest, oldest.stamp) < before_second);
}

void tracex_ring_open(struct tracex_ring *ring, const struct tracex_layout *layout,
                      const uint8_t *bytes, size_t length)
{
    *ring = (struct tracex_ring){.layout = layout,
                                 .bytes = bytes,
                                 .cores = 1,
                                 .timer_period = (uint64_t)layout->timer_mask + 1};
    if (length < layout->records_at || layout->current == layout->record_count)
        return;
    find_ends(ring, MIN(layout->record_count, (length - layout->records_at) / TRACEX_RECORD_SIZE));
    survey(ring);
    if (ring->wrapped && ring->oldest == layout->current && ring->count > 2 &&
        oldest_is_half_replaced(ring)) {
        ring->oldest = (ring->oldest + 1) % layout->record_count;
        ring->count--;
    }
}

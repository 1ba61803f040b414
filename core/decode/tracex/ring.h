/* The records of a TraceX buffer, oldest first, and what their stamps say of the timer. */
#ifndef TRC_DECODE_TRACEX_RING_H
#define TRC_DECODE_TRACEX_RING_H

#include "decode/tracex/layout.h"

enum { TRACEX_MAX_CORES = 32 };

struct tracex_ring {
    const struct tracex_layout *layout;
    const uint8_t *bytes;
    size_t oldest, count;
    bool wrapped;

    unsigned cores;
    bool has_scheduling; /* the firmware may have filtered the kernel's own records out */

    /* The buffer records none of these. */
    uint64_t timer_period;
    bool timer_counts_down;
    bool timer_counts_records; /* as it does in a port with no source of time */
};

/* `length` may be less than the layout's size. The ring then has the newest records that are whole.
 */
void tracex_ring_open(struct tracex_ring *ring, const struct tracex_layout *layout,
                      const uint8_t *bytes, size_t length);

/* Of the record at this index, counted from the header. */
static inline size_t tracex_ring_offset(const struct tracex_ring *ring, size_t index)
{
    size_t slot = ring->oldest + index, slots = ring->layout->record_count;
    return ring->layout->records_at + (slot < slots ? slot : slot - slots) * TRACEX_RECORD_SIZE;
}

static inline struct tracex_record tracex_ring_record(const struct tracex_ring *ring, size_t index)
{
    return tracex_record_read(ring->bytes + tracex_ring_offset(ring, index),
                              ring->layout->big_endian);
}

/* Whether the kernel can have written it. */
bool tracex_record_is_sound(const struct tracex_record *record);

/* The ticks from one stamp to a later one. */
uint64_t tracex_ring_step(const struct tracex_ring *ring, uint32_t from, uint32_t to);

/* The stamps of sound records, widened to a count that rises. A zeroed one has seen none. */
struct tracex_clock {
    bool has_begun;
    uint64_t ticks;
    uint32_t stamp, core; /* of the record that `ticks` stands for */
};

void tracex_clock_advance(struct tracex_clock *clock, const struct tracex_ring *ring,
                          const struct tracex_record *record);

/* What the clock shows at this record. It reads all that are before it. */
uint64_t tracex_ring_ticks_at(const struct tracex_ring *ring, size_t index);

#endif

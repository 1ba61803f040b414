/* Merges the bits of each global timestamp packet into the time so far. */
#include "decode/itm/global_time.h"

enum { LOW_BITS = 26, CLOCK_CHANGE_BIT = 26, WRAP_BIT = 27 };

#define LOW_MASK ((UINT64_C(1) << LOW_BITS) - 1)

bool global_time_update(struct global_time *time, enum itm_type type, itm_packet packet)
{
    uint64_t sent = itm_join_septets(itm_value(packet));
    if (type == ITM_GLOBAL_TIME_HIGH) {
        sent |= (uint64_t)itm_join_septets((uint32_t)(itm_bytes(packet) >> 40)) << 28;
        time->ticks = sent << LOW_BITS | (time->ticks & LOW_MASK);
        time->awaits_high = time->clock_changed = false;
    } else {
        uint64_t mask = ((UINT64_C(1) << 7 * (itm_length(packet) - 1)) - 1) & LOW_MASK;
        time->ticks = (time->ticks & ~mask) | (sent & mask);
        time->has_low |= mask == LOW_MASK;
        time->awaits_high |= sent >> WRAP_BIT & 1;
        time->clock_changed = sent >> CLOCK_CHANGE_BIT & 1;
    }
    return time->has_low && !time->awaits_high;
}

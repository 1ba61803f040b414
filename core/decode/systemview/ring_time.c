#include "decode/systemview/ring_time.h"

#include "base/clock.h"
#include "base/scan.h"
#include "decode/systemview/ports/port.h"
#include "decode/systemview/rtt.h"
#include "decode/systemview/step.h"

enum { LEAST_OVERLAP = 32, MOST_OVERLAPS_TRIED = 4096 };

struct ring_time {
    uint64_t origin, end; /* ticks */
    bool has_systime, in_cycles;
    uint64_t first_systime, last_systime; /* as ticks */
};

static bool says_systime_is_in_cycles(const struct systemview_packet *description)
{
    char kernel[16] = "";
    if (description->text_length < 2 || memcmp(description->text, "O=", 2) != 0)
        return false;
    memcpy(kernel, description->text + 2, MIN(description->text_length - 2, sizeof kernel - 1));
    const struct systemview_port *port = systemview_port_named(kernel, "");
    return port && port->systime_in_cycles;
}

/* Its `end` is that of the last packet within `reach` bytes. */
static struct ring_time time_of(const uint8_t *packets, size_t length, size_t reach)
{
    struct ring_time time = {0};
    struct systemview_packet packet;
    uint64_t ticks = 0, frequency = 0;
    size_t at;
    if (!systemview_find_first_packet(packets, MIN(length, SYSTEMVIEW_READ_AHEAD),
                                      length <= SYSTEMVIEW_READ_AHEAD, &at))
        return time;
    for (; systemview_packet_read(packets + at, length - at, &packet) == SYSTEMVIEW_WHOLE;
         at += packet.size) {
        ticks += packet.delta;
        time.end = at + packet.size <= reach ? ticks : time.end;
        if (packet.id == SYSTEMVIEW_INIT)
            frequency = packet.numbers[0];
        time.in_cycles |=
            packet.id == SYSTEMVIEW_SYSTIME_CYCLES ||
            (packet.id == SYSTEMVIEW_DESCRIPTION && says_systime_is_in_cycles(&packet));
        if (!frequency ||
            (packet.id != SYSTEMVIEW_SYSTIME_CYCLES && packet.id != SYSTEMVIEW_SYSTIME_US))
            continue;
        time.last_systime =
            time.in_cycles ? packet.numbers[0]
                           : scale_exactly((uint64_t)packet.numbers[1] << 32 | packet.numbers[0],
                                           frequency, US_PER_SECOND) %
                                 (UINT64_C(1) << 62);
        if (!time.has_systime) {
            time.first_systime = time.last_systime;
            time.origin = time.first_systime - MIN(time.first_systime, ticks);
        }
        time.has_systime = true;
    }
    time.end += time.origin;
    return time;
}

uint64_t systemview_ring_ticks(const uint8_t *packets, size_t length, size_t reach)
{
    return time_of(packets, length, reach).end;
}

/* How many of the earlier bytes' last are the later ones' first. */
static size_t overlap_of(const uint8_t *earlier, size_t earlier_length, const uint8_t *later,
                         size_t later_length)
{
    size_t at = earlier_length - MIN(earlier_length, later_length);
    for (unsigned tried = 0; earlier_length - at >= LEAST_OVERLAP && tried < MOST_OVERLAPS_TRIED;
         tried++, at++) {
        at += scan_for(earlier + at, earlier_length - at, later, LEAST_OVERLAP);
        if (memcmp(earlier + at, later, earlier_length - at) == 0)
            return earlier_length - at;
    }
    return 0;
}

struct continuation systemview_continue_series(const uint8_t *earlier, const uint8_t *later,
                                               size_t size)
{
    struct rtt_channel old, new;
    if (!earlier || size < RTT_IMAGE_HEAD_SIZE || !rtt_image_read(earlier, &old) ||
        !rtt_image_read(later, &new) || MIN(old.size, new.size) != size - RTT_IMAGE_HEAD_SIZE ||
        old.size != new.size)
        return (struct continuation){0};
    earlier += RTT_IMAGE_HEAD_SIZE;
    later += RTT_IMAGE_HEAD_SIZE;
    size_t overlap = overlap_of(earlier, old.write_at, later, new.write_at);
    struct ring_time before = time_of(earlier, old.write_at, old.write_at);
    struct ring_time after = time_of(later, new.write_at, overlap);

    uint64_t shift = before.end - after.end;
    if (!overlap) {
        bool has_systimes = before.has_systime && after.has_systime;
        if (!rtt_image_has_wrapped(&new, later) ||
            (has_systimes && !after.in_cycles && after.first_systime < before.last_systime))
            return (struct continuation){.is_new_run = old.write_at};
        /* A kernel's time is coarse, and a count of cycles repeats. */
        if (after.end >= before.end && has_systimes)
            shift = 0;
        else if (after.in_cycles && has_systimes)
            shift = (shift | UINT32_MAX) + 1;
    }
    return (struct continuation){
        .has_seam = true, .has_gap = !overlap, .old_records = overlap, .seam_shift = shift};
}

/* A queue of records for each core, from which the oldest is taken. */
#include "decode/psf/merge.h"

#include <stdlib.h>

/* What precedes the bytes of each record in a queue. */
struct merge_header {
    uint64_t ticks, arrival;
    uint16_t size, lost_before;
};

static struct merge_header front_of(const struct merge_queue *queue)
{
    struct merge_header place;
    memcpy(&place, queue->bytes.items + queue->taken, sizeof place);
    return place;
}

static void pass_on(struct psf_merge *merge, unsigned core, struct merge_header place)
{
    struct merge_queue *queue = &merge->queues[core];
    /* One that was not waited for is late. Ticks must not fall, so wait longer from now on. */
    if (place.ticks < merge->passed_ticks && merge->patience)
        merge->patience += merge->passed_ticks - place.ticks;
    merge->passed_ticks = MAX(merge->passed_ticks, place.ticks);
    struct timed_record record = {queue->bytes.items + queue->taken + sizeof place,
                                  merge->passed_ticks, (uint16_t)core, place.lost_before};
    psf_translate_timed(merge->translator, &record);

    queue->taken += sizeof place + place.size;
    merge->waiting_bytes -= sizeof place + place.size;
    if (queue->taken >= queue->bytes.count - queue->taken) {
        bytes_drop_front(&queue->bytes, queue->taken);
        queue->taken = 0;
    }
}

static bool pass_oldest(struct psf_merge *merge, bool regardless)
{
    struct merge_header oldest = {.ticks = UINT64_MAX, .arrival = UINT64_MAX};
    unsigned oldest_core = 0;
    bool all_have_one = true;
    if (!merge->waiting_bytes)
        return false;
    for (unsigned core = 0; core < merge->translator->core_count; core++) {
        if (!merge->queues[core].bytes.count) {
            all_have_one = false;
            continue;
        }
        struct merge_header place = front_of(&merge->queues[core]);
        if (place.ticks < oldest.ticks ||
            (place.ticks == oldest.ticks && place.arrival < oldest.arrival)) {
            oldest = place;
            oldest_core = core;
        }
    }
    bool is_overdue = merge->waiting_bytes > PSF_MERGE_MAX_BYTES ||
                      (merge->patience && merge->newest_ticks - oldest.ticks > merge->patience);
    if (!regardless && !all_have_one && !is_overdue)
        return false;
    pass_on(merge, oldest_core, oldest);
    return true;
}

void psf_merge_add(struct psf_merge *merge, const struct timed_record *record)
{
    struct bytes *queue = &merge->queues[record->core].bytes;
    size_t size = psf_record_size(record->bytes, merge->translator->plans.words);
    struct merge_header place = {record->ticks, merge->arrivals++, (uint16_t)size,
                                 record->lost_before};
    if (!ARRAY_RESERVE(merge->translator->trace->job, queue, queue->count + sizeof place + size))
        return;
    memcpy(queue->items + queue->count, &place, sizeof place);
    memcpy(queue->items + queue->count + sizeof place, record->bytes, size);
    queue->count += sizeof place + size;
    merge->waiting_bytes += sizeof place + size;
    merge->newest_ticks = MAX(merge->newest_ticks, record->ticks);
    while (pass_oldest(merge, false)) {
    }
}

void psf_merge_drain(struct psf_merge *merge)
{
    while (pass_oldest(merge, true)) {
    }
}

void psf_merge_init(struct psf_merge *merge, struct psf_translator *translator)
{
    *merge = (struct psf_merge){.translator = translator};
}

void psf_merge_free(struct psf_merge *merge)
{
    for (size_t core = 0; core < PSF_MAX_CORES; core++)
        free(merge->queues[core].bytes.items);
}

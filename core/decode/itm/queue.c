/* Keeps packets and timestamps in two lists, and gives each packet the time that follows it. */
#include "decode/itm/queue.h"

#include <string.h>

/* Each packet is written to both lists, and then counted in one of them or in neither. */
void itm_queue_init(struct itm_queue *queue, const struct itm_rules *rules)
{
    memset(queue, 0, sizeof *queue);
    queue->rules = rules;
}

void itm_queue_add(struct itm_queue *queue, const itm_packet *packets, const uint64_t *offsets,
                   size_t packet_count)
{
    size_t count = queue->count, time_count = queue->time_count;
    for (size_t i = 0; i < packet_count; i++) {
        itm_packet packet = packets[i];
        struct itm_handling handling = queue->handling[itm_header(packet)];
        queue->packets[count] = packet;
        queue->offsets[count] = offsets[i];
        queue->stamps[count] = (uint16_t)time_count;
        count += handling.is_queued;
        queue->times[time_count] = packet;
        time_count += handling.is_local_time;
    }
    queue->count = count;
    queue->time_count = time_count;
}

static size_t date_by_local_time(struct itm_queue *queue)
{
    uint64_t ticks = queue->ticks;
    for (size_t i = 0, count = queue->time_count; i < count; i++)
        queue->times[i] = ticks += itm_local_ticks(queue->times[i]);
    queue->ticks = ticks;
    size_t dated = queue->count;
    while (dated && queue->stamps[dated - 1] == queue->time_count)
        dated--;
    return dated;
}

static size_t date_by_global_time(struct itm_queue *queue)
{
    size_t dated = 0;
    for (size_t i = 0; i < queue->count; i++) {
        enum itm_type type = itm_queue_type(queue, i);
        if (LIKELY(type != ITM_GLOBAL_TIME_LOW && type != ITM_GLOBAL_TIME_HIGH))
            continue;
        bool is_time = global_time_update(&queue->global_time, type, queue->packets[i]);
        queue->packets[i] = itm_mark_stretch(MARK_SYNC, 1); /* so that it is not read again */
        if (!is_time ||
            (i + 1 < queue->count && itm_queue_type(queue, i + 1) == ITM_GLOBAL_TIME_HIGH))
            continue;
        while (dated <= i)
            queue->stamps[dated++] = (uint16_t)queue->time_count;
        queue->ticks = MAX(queue->ticks, queue->global_time.ticks);
        queue->times[queue->time_count++] = queue->ticks;
    }
    return dated;
}

/* Global timestamps are the clock only of a stream that has no local ones. */
size_t itm_queue_date(struct itm_queue *queue)
{
    queue->has_local_time |= queue->time_count > 0;
    return queue->has_local_time ? date_by_local_time(queue) : date_by_global_time(queue);
}

static ALWAYS_INLINE void move_packet(struct itm_queue *queue, size_t to, size_t from)
{
    queue->packets[to] = queue->packets[from];
    queue->offsets[to] = queue->offsets[from];
    queue->stamps[to] = queue->stamps[from];
}

size_t itm_queue_remove_writes(struct itm_queue *queue, size_t from, size_t to)
{
    if (from == to)
        return to;
    size_t first = from, last = to - 1;
    while (first < last && itm_queue_type(queue, first) < ITM_WRITE)
        first++;
    while (first < last && itm_queue_type(queue, last) < ITM_WRITE)
        last--;
    size_t kept = first + 1, i = kept;
    for (; i < last; i++) {
        size_t is_kept = queue->handling[itm_header(queue->packets[i])].is_not_write;
        move_packet(queue, kept, i);
        kept += is_kept;
    }
    for (; i < to; i++)
        move_packet(queue, kept++, i);
    return kept;
}

void itm_queue_drop_front(struct itm_queue *queue, size_t count)
{
    queue->count -= count;
    queue->time_count = 0;
    memmove(queue->packets, queue->packets + count, queue->count * sizeof *queue->packets);
    memmove(queue->offsets, queue->offsets + count, queue->count * sizeof *queue->offsets);
    memset(queue->stamps, 0, queue->count * sizeof *queue->stamps);
}

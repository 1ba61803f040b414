/* Packets that wait for their time: a timestamp follows the packets that it dates. */
#ifndef TRC_DECODE_ITM_QUEUE_H
#define TRC_DECODE_ITM_QUEUE_H

#include "decode/itm/global_time.h"

enum { ITM_QUEUE_SIZE = 4096 };

/* What to do with a header, as numbers that need no branch. */
struct itm_handling {
    _Alignas(8) uint16_t is_queued;
    uint16_t is_local_time, is_not_write;
};

struct itm_queue {
    const struct itm_rules *rules;
    struct itm_handling handling[256];

    size_t count, time_count;
    itm_packet packets[ITM_QUEUE_SIZE];
    uint64_t offsets[ITM_QUEUE_SIZE];
    uint16_t stamps[ITM_QUEUE_SIZE]; /* the index in `times` of the timestamp that follows */
    uint64_t times[ITM_QUEUE_SIZE];  /* the timestamp packets themselves, until they are added up */

    uint64_t ticks;
    bool has_local_time;
    struct global_time global_time;
};

/* The queue keeps no packet until its `handling` says so. */
void itm_queue_init(struct itm_queue *queue, const struct itm_rules *rules);

/* Adding a packet raises this by one at most. */
static inline size_t itm_queue_level(const struct itm_queue *queue)
{
    return MAX(queue->count, queue->time_count);
}

static inline enum itm_type itm_queue_type(const struct itm_queue *queue, size_t index)
{
    return queue->rules->of[itm_header(queue->packets[index])].type;
}

/* The level must stay within ITM_QUEUE_SIZE. */
void itm_queue_add(struct itm_queue *queue, const itm_packet *packets, const uint64_t *offsets,
                   size_t packet_count);

/* Returns how many packets at the front have their time. Those must then be dropped. */
size_t itm_queue_date(struct itm_queue *queue);

static inline uint64_t itm_queue_time(const struct itm_queue *queue, size_t index)
{
    return queue->times[queue->stamps[index]];
}

/*
 * Takes the writes out of a stretch of packets, and returns its new end. Its first and last event
 * stay, since they may bound the trace's time.
 */
size_t itm_queue_remove_writes(struct itm_queue *queue, size_t from, size_t to);

void itm_queue_drop_front(struct itm_queue *queue, size_t count);

#endif

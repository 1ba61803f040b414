/* Copies of events, first in and first out. A zeroed queue is empty. */
#ifndef TRC_BASE_EVENT_QUEUE_H
#define TRC_BASE_EVENT_QUEUE_H

#include "base/event.h"
#include "base/job.h"

struct event_queue {
    struct event_block *oldest, *newest;
    size_t count;
    size_t size; /* the bytes that its events take */
};

/* Returns the copy, which stays where it is until it is popped; null when out of memory. */
struct trc_event *event_queue_push(struct job *job, struct event_queue *queue,
                                   const struct trc_event *event);

/* The oldest event, or null. */
const struct trc_event *event_queue_front(const struct event_queue *queue);
void event_queue_pop(struct event_queue *queue);
void event_queue_free(struct event_queue *queue);

/* A walk from the oldest event to the newest. The queue must not be popped meanwhile. */
struct event_walk {
    struct event_block *block;
    size_t offset;
};

struct event_walk event_queue_walk(const struct event_queue *queue);
/* Null after the newest. */
const struct trc_event *event_walk_next(struct event_walk *walk);

#endif

/* The schedule as spans of time in lanes, for anything that draws it. */
#ifndef TRC_ANALYZE_SCHEDULE_H
#define TRC_ANALYZE_SCHEDULE_H

#include "analyze/keyed.h"
#include "analyze/model.h"
#include "analyze/slices.h"

enum { SCHEDULE_MAX_LANES = 4096 };

/* A task, an interrupt, or a track of slices. */
struct schedule_lane {
    const struct actor *actor; /* null for a track */
    trc_name track_name;
};

enum activity {
    ACTIVITY_RUNNING,
    ACTIVITY_READY,
    ACTIVITY_BLOCKED,
    ACTIVITY_SLEEPING,
    ACTIVITY_SUSPENDED,
    ACTIVITY_SLICE,
    ACTIVITY_GAP /* it is in no lane */
};

struct lane_span {
    uint64_t start, end;
    uint32_t lane;
    trc_name object; /* what it is blocked on, or the slice's name */
    uint16_t level;  /* the core that it runs on, or the slice's depth */
    uint16_t activity;
};

/* Spans come as they end. */
struct schedule {
    struct observer observer;
    struct model *model;
    void (*add)(struct schedule *schedule, const struct lane_span *span);
    struct slices slices;
    KEYED_OF(struct schedule_lane) lanes;
    bool lanes_left_out;
    bool in_gap;
    uint64_t gap_start;
};

void schedule_init(struct schedule *schedule, struct model *model,
                   void (*add)(struct schedule *schedule, const struct lane_span *span));
/* To be called once the model has finished. */
void schedule_finish(struct schedule *schedule);
void schedule_free(struct schedule *schedule);

/* The index of the lane of the track that the event is on, or -1. */
int32_t schedule_track_of(const struct schedule *schedule, const struct trc_event *event);

trc_name lane_name(const struct schedule_lane *lane);
/* Greater for a lane that belongs further up: interrupts, tasks by priority, idle, then tracks. */
uint64_t lane_height(const struct schedule *schedule, const struct schedule_lane *lane);
const char *activity_text(enum activity activity);

/* Spans, first in and first out. A zeroed queue is empty; release it with free(queue.items). */
struct span_queue {
    struct lane_span *items;
    size_t first, count, capacity;
};

bool span_queue_push(struct job *job, struct span_queue *queue, const struct lane_span *span);

static inline const struct lane_span *span_queue_at(const struct span_queue *queue, size_t index)
{
    return &queue->items[(queue->first + index) & (queue->capacity - 1)];
}

static inline void span_queue_pop(struct span_queue *queue)
{
    queue->first++;
    queue->count--;
}

#endif

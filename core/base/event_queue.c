#include "base/event_queue.h"

#include <stdlib.h>

#define BLOCK_SIZE (32 * KIB)

struct event_block {
    struct event_block *newer;
    size_t front, back, size;
    _Alignas(8) char bytes[];
};

/* Each event follows its own size, because its keeper may change it. */
struct queued_event {
    uint64_t size;
    struct trc_event event;
};

static struct queued_event *entry_at(struct event_block *block, size_t offset)
{
    return (void *)(block->bytes + offset);
}

static struct event_block *block_with_room(struct job *job, struct event_queue *queue, size_t size)
{
    struct event_block *newest = queue->newest;
    if (newest && newest->size - newest->back >= size)
        return newest;
    size = MAX(size, BLOCK_SIZE);
    struct event_block *block = malloc(sizeof *block + size);
    if (!block) {
        job_out_of_memory(job);
        return NULL;
    }
    *block = (struct event_block){.size = size};
    if (newest && queue->count) {
        newest->newer = block;
    } else {
        free(queue->oldest);
        queue->oldest = block;
    }
    queue->newest = block;
    return block;
}

struct trc_event *event_queue_push(struct job *job, struct event_queue *queue,
                                   const struct trc_event *event)
{
    size_t size = offsetof(struct queued_event, event) + event_copy_size(event);
    struct event_block *block = block_with_room(job, queue, size);
    if (!block)
        return NULL;
    struct queued_event *entry = entry_at(block, block->back);
    entry->size = size;
    block->back += size;
    queue->count++;
    queue->size += size;
    return event_copy(&entry->event, event);
}

const struct trc_event *event_queue_front(const struct event_queue *queue)
{
    return queue->count ? &entry_at(queue->oldest, queue->oldest->front)->event : NULL;
}

void event_queue_pop(struct event_queue *queue)
{
    if (!queue->count)
        return;
    struct event_block *block = queue->oldest;
    size_t size = (size_t)entry_at(block, block->front)->size;
    block->front += size;
    queue->count--;
    queue->size -= size;
    if (!queue->count) {
        block->front = block->back = 0;
    } else if (block->front == block->back) {
        queue->oldest = block->newer;
        free(block);
    }
}

void event_queue_free(struct event_queue *queue)
{
    while (queue->oldest) {
        struct event_block *newer = queue->oldest->newer;
        free(queue->oldest);
        queue->oldest = newer;
    }
    *queue = (struct event_queue){0};
}

struct event_walk event_queue_walk(const struct event_queue *queue)
{
    return (struct event_walk){queue->oldest, queue->oldest ? queue->oldest->front : 0};
}

const struct trc_event *event_walk_next(struct event_walk *walk)
{
    if (walk->block && walk->offset == walk->block->back)
        *walk = (struct event_walk){walk->block->newer, 0};
    if (!walk->block)
        return NULL;
    const struct queued_event *entry = entry_at(walk->block, walk->offset);
    walk->offset += (size_t)entry->size;
    return &entry->event;
}

/* What the files of the FreeRTOS reader share. */
#ifndef TRC_KERNEL_FREERTOS_FREERTOS_H
#define TRC_KERNEL_FREERTOS_FREERTOS_H

#include "kernel/reader/linked_list.h"

/* A list item's list. Its name depends on the option of backward compatibility. */
#define CONTAINER "pxContainer|pvContainer"

struct freertos {
    struct kernel_reader *reader;
    struct kernel_state *state;
    struct program_type *task_type, *list_type;
    struct program_type *queue_type, *event_group_type, *stream_buffer_type, *timer_type;
    uint64_t last_tick;              /* portMAX_DELAY */
    struct memory_range heap;        /* empty unless it is one array */
    struct program_type *block_type; /* null unless each block's header says that it is in use */
    struct id_map stream_waits;      /* from a task to the number of the buffer that it waits for */
    struct list_nodes nodes;         /* of the list that was walked last */
};

static inline struct value freertos_task(const struct freertos *self, uint64_t address)
{
    return value_at(self->reader->target, self->task_type, address);
}

/* Leaves the items in `nodes`, and returns whether they are surely all. */
bool freertos_walk(struct freertos *self, struct value list, const char *name, bool is_unguarded);

/* A pointer, or an array of them with one for each core. */
struct value freertos_current_tasks(struct kernel_reader *reader);
/* Adds the task, if a control block is there. */
struct kernel_task *freertos_add_task(struct freertos *self, uint64_t address);
/* Whether the memory holds a control block, which may be that of a task that was deleted. */
bool freertos_is_task(struct freertos *self, uint64_t address);
void freertos_find_tasks(struct freertos *self);
void freertos_describe_tasks(struct freertos *self);

/* Adds those that the registry, the timer lists and the firmware's variables hold. */
void freertos_find_objects(struct freertos *self);
/* Sets what a task waits for, from the list that its event item is on. */
void freertos_find_wait(struct freertos *self, struct kernel_task *task, struct value event_item);
/* For when the tasks are described: finds each mutex's owner, and checks the lists of waiters. */
void freertos_check_objects(struct freertos *self);
void freertos_name_remaining_objects(struct freertos *self);

/* These add the object, if one of the kind is there. */
struct kernel_object *freertos_add_queue(struct freertos *self, uint64_t address);
struct kernel_object *freertos_add_event_group(struct freertos *self, uint64_t address);
struct kernel_object *freertos_add_stream_buffer(struct freertos *self, uint64_t address);
struct kernel_object *freertos_add_timer(struct freertos *self, uint64_t address);

void freertos_read_heap(struct freertos *self);
/* The bytes that pvPortMalloc() gave at this address, or 0 if the heap does not say. */
uint64_t freertos_block_length(struct freertos *self, uint64_t address);
bool freertos_is_freed(struct freertos *self, uint64_t address);

#endif

/* FreeRTOS's objects. It keeps no list of them and marks none, so each is known by its shape. */
#include "kernel/freertos/freertos.h"

enum { IS_MESSAGE_BUFFER = 1, TIMER_RELOADS = 4 };

#define MUTEX_HOLDER "u.xSemaphore.xMutexHolder|pcTail"

static struct value object_at(struct freertos *self, struct program_type *type, uint64_t address)
{
    struct value record = value_at(self->reader->target, type, address);
    return is_readable_record(self->reader, record) ? record : (struct value){0};
}

/* This holds at every step of a change to the list. */
static bool is_list(struct freertos *self, struct value list)
{
    return member_number(list, "xListEnd.xItemValue") == self->last_tick &&
           !is_wild_pointer(self->reader, member_number(list, "pxIndex"));
}

struct kernel_object *freertos_add_queue(struct freertos *self, uint64_t address)
{
    struct value queue = object_at(self, self->queue_type, address);
    uint64_t length = member_number(queue, "uxLength");
    if (!length || !is_list(self, value_member(queue, "xTasksWaitingToSend")) ||
        !is_list(self, value_member(queue, "xTasksWaitingToReceive")))
        return NULL;
    struct kernel_object *object =
        member_number(queue, "uxItemSize")
            ? reader_add_object(self->reader, address, OBJECT_QUEUE, "queue")
        : member_number(queue, "pcHead")
            ? reader_add_object(self->reader, address, OBJECT_SEMAPHORE, "semaphore")
            : reader_add_object(self->reader, address, OBJECT_MUTEX, "mutex");
    if (object)
        object->recorder_number = (uint16_t)member_number(queue, "uxQueueNumber");
    if (object && object->type != OBJECT_MUTEX) {
        object->has_count = object->has_capacity = true;
        object->count = member_number(queue, "uxMessagesWaiting");
        object->capacity = length;
    }
    if (object && object->type == OBJECT_QUEUE) {
        object->read_position = member_number(queue, "u.xQueue.pcReadFrom|u.pcReadFrom");
        object->write_position = member_number(queue, "pcWriteTo");
    }
    return object;
}

struct kernel_object *freertos_add_event_group(struct freertos *self, uint64_t address)
{
    struct value group = object_at(self, self->event_group_type, address);
    struct kernel_object *object =
        is_list(self, value_member(group, "xTasksWaitingForBits"))
            ? reader_add_object(self->reader, address, OBJECT_EVENT_GROUP, "event group")
            : NULL;
    if (!object)
        return NULL;
    object->has_count = value_read(value_member(group, "uxEventBits"), &object->count);
    object->recorder_number = (uint16_t)member_number(group, "uxEventGroupNumber");
    return object;
}

struct kernel_object *freertos_add_stream_buffer(struct freertos *self, uint64_t address)
{
    struct value buffer = object_at(self, self->stream_buffer_type, address);
    uint64_t length = member_number(buffer, "xLength");
    uint64_t head = member_number(buffer, "xHead"), tail = member_number(buffer, "xTail");
    if (head >= length || tail >= length || !member_number(buffer, "pucBuffer"))
        return NULL;
    struct kernel_object *object =
        member_number(buffer, "ucFlags") & IS_MESSAGE_BUFFER
            ? reader_add_object(self->reader, address, OBJECT_MESSAGE_BUFFER, "message buffer")
            : reader_add_object(self->reader, address, OBJECT_STREAM_BUFFER, "stream buffer");
    if (!object)
        return NULL;
    object->has_count = object->has_capacity = true;
    object->count = head >= tail ? head - tail : length - tail + head;
    object->capacity = length - 1;
    object->recorder_number = (uint16_t)member_number(buffer, "uxStreamBufferNumber");
    object->read_position = tail;
    object->write_position = head;
    object->waiting_sender = member_number(buffer, "xTaskWaitingToSend");
    /* A task waits here as for any notification, and only the buffer knows of it. */
    uint32_t number = id_map_get(&self->state->object_numbers, address);
    struct job *job = self->reader->job;
    id_map_set(job, &self->stream_waits, member_number(buffer, "xTaskWaitingToReceive"), number);
    id_map_set(job, &self->stream_waits, object->waiting_sender, number);
    return object;
}

struct kernel_object *freertos_add_timer(struct freertos *self, uint64_t address)
{
    struct value block = object_at(self, self->timer_type, address);
    uint64_t period = member_number(block, "xTimerPeriodInTicks");
    uint64_t callback = member_number(block, "pxCallbackFunction") & ~(uint64_t)1;
    struct kernel_object *object =
        period && target_locate(self->reader->target, callback).function
            ? reader_add_object(self->reader, address, OBJECT_TIMER, "timer")
            : NULL;
    if (!object)
        return NULL;
    reader_name_object(self->reader, object, value_member(block, "pcTimerName"));
    struct value item = value_member(block, "xTimerListItem");
    uint64_t left =
        (member_number(item, "xItemValue") - self->state->scheduler.ticks) & self->last_tick;
    bool is_active = member_number(item, CONTAINER);
    /* A timer is never further from its time than its period, unless that time has passed. */
    bool is_late = is_active && left > period;
    object->timer = (struct kernel_timer){
        .callback = callback,
        .period = period,
        .is_active = is_active,
        .repeats = member_number(block, "ucStatus") & TIMER_RELOADS ||
                   member_number(block, "uxAutoReload"),
        .ticks_left = is_active && !is_late ? left : 0,
        .ticks_overdue = is_late ? self->last_tick - left + 1 : 0,
    };
    return object;
}

/* The record of this type whose member lies at the address. */
static uint64_t around(struct freertos *self, struct program_type *type, const char *member,
                       uint64_t address)
{
    return address - value_member(value_at(self->reader->target, type, 0), member).address;
}

void freertos_find_wait(struct freertos *self, struct kernel_task *task, struct value event_item)
{
    uint64_t list = member_number(event_item, CONTAINER);
    struct program_type *queue = self->queue_type;
    struct kernel_object *object = NULL;
    /* The top bit says that the item's value holds the bits that are awaited. */
    if (member_number(event_item, "xItemValue") > self->last_tick / 2) {
        task->wait = WAIT_EVENT_GROUP;
        object = freertos_add_event_group(
            self, around(self, self->event_group_type, "xTasksWaitingForBits", list));
    } else if ((object = freertos_add_queue(self,
                                            around(self, queue, "xTasksWaitingToReceive", list)))) {
        task->wait = object->type == OBJECT_MUTEX       ? WAIT_MUTEX
                     : object->type == OBJECT_SEMAPHORE ? WAIT_SEMAPHORE
                                                        : WAIT_QUEUE_RECEIVE;
    } else {
        object = freertos_add_queue(self, around(self, queue, "xTasksWaitingToSend", list));
        task->wait = object ? WAIT_QUEUE_SEND : WAIT_OTHER;
    }
    task->waits_for = object;
}

static void find_owner(struct freertos *self, struct kernel_object *mutex, struct value queue)
{
    struct kernel_state *state = self->state;
    uint64_t holder = member_number(queue, MUTEX_HOLDER);
    if (member_number(queue, "uxMessagesWaiting"))
        return;
    struct value block = freertos_task(self, holder);
    const struct kernel_task *task = kernel_task_at(state, holder);
    bool is_intact = freertos_is_task(self, holder);
    bool has_ended = false;
    if (task && task->state != TASK_DELETED) {
        /* A new task may have the address of the one that was deleted, and it holds no mutex. */
        uint64_t held = 0;
        has_ended = value_read(value_member(block, "uxMutexesHeld"), &held) && !held &&
                    !state->scheduler.is_changing;
        is_intact = false;
    } else {
        has_ended = task || (holder && !state->may_lack_tasks);
    }
    trc_name name = is_intact
                        ? reader_name_in(self->reader, holder, value_member(block, "pcTaskName"))
                        : TRC_NO_NAME;
    reader_set_owner(self->reader, mutex, holder, has_ended, name);
    if (task && has_ended && !is_intact)
        mutex->owner_name = TRC_NO_NAME;
    mutex->recursion =
        MAX(member_number(queue, "u.xSemaphore.uxRecursiveCallCount|u.uxRecursiveCallCount"), 1);
}

static void check_waiters(struct freertos *self, const struct kernel_object *object,
                          struct value list)
{
    const struct trc_names *names = self->reader->target->names;
    trc_name name =
        object->name_origin ? object->name : reader_variable_name(self->reader, object->address);
    char what[2 * READER_NAME_ROOM];
    snprintf(what, sizeof what, "the list of tasks that wait for %s", names_label(names, name));
    freertos_walk(self, list, what, false);
}

void freertos_check_objects(struct freertos *self)
{
    struct kernel_state *state = self->state;
    struct id_map checked = {0};
    for (size_t i = 0; i < state->objects.count; i++) {
        struct kernel_object *object = state->objects.items[i];
        if (object->type == OBJECT_MUTEX)
            find_owner(self, object, object_at(self, self->queue_type, object->address));
    }
    /* A handle may outlive its object, so only a list that a task is on has to be sound. */
    for (size_t i = 0; i < state->tasks.count && job_continue(self->reader->job); i++) {
        const struct kernel_task *task = state->tasks.items[i];
        struct value item = value_member(freertos_task(self, task->address), "xEventListItem");
        struct value list =
            value_at(self->reader->target, self->list_type, member_number(item, CONTAINER));
        if (!task->wait || !list.address || id_map_get(&checked, list.address))
            continue;
        id_map_set(self->reader->job, &checked, list.address, 1);
        if (task->waits_for)
            check_waiters(self, task->waits_for, list);
        else if (is_wild_pointer(self->reader, list.address) ||
                 (is_readable_record(self->reader, list) && !is_list(self, list)))
            reader_add_damage(self->reader, names_label(self->reader->target->names, task->name),
                              task->address, "waits for an object that has been overwritten",
                              false);
    }
    id_map_free(&checked);
}

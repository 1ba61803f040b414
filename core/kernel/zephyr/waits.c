/* What each Zephyr thread waits for, and which owns each mutex. */
#include "base/pattern.h"
#include "kernel/zephyr/zephyr.h"
#include "target/backtrace.h"

/* It may be on a stack or the heap. Only a mutex has a thread's address just after its queue. */
static void add_untyped(struct zephyr *self, struct value queue)
{
    struct kernel_reader *reader = self->reader;
    struct value mutex = value_at(reader->target, target_record(reader->target, "k_mutex"), 0);
    mutex.address = queue.address - value_member(mutex, "wait_q").address;
    uint64_t owner = member_number(mutex, "owner"), takes = member_number(mutex, "lock_count");
    uint64_t joined = queue.address - value_member(zephyr_thread(self, 0), "join_queue").address;
    const struct program_variable *variable = target_variable_at(reader->target, queue.address);
    if (kernel_task_at(self->state, joined)) {
        zephyr_add_wait_queue(self, queue, NULL, WAIT_JOIN);
        return;
    }
    if (kernel_task_at(self->state, owner) && takes && takes <= UINT16_MAX)
        zephyr_add_mutex(self, mutex);
    else
        zephyr_add_wait_queue(self, queue,
                              reader_add_object(reader, queue.address, OBJECT_OTHER, "object"),
                              WAIT_OTHER);
    if (variable && variable->address == queue.address)
        reader_note_variable(reader, queue.address, variable->name);
}

/* Where nothing gives the object's type, the call that the thread is in gives it. */
static enum wait_kind wait_by_call(struct zephyr *self, const struct kernel_task *task)
{
    static const struct {
        const char *functions;
        enum wait_kind wait;
    } calls[] = {
        {"z_impl_k_sem_take*", WAIT_SEMAPHORE},
        {"z_impl_k_msgq_get*,z_impl_k_queue_get*,z_impl_k_stack_pop*", WAIT_QUEUE_RECEIVE},
        {"z_impl_k_msgq_put*", WAIT_QUEUE_SEND},
        {"k_event_wait_internal*,z_impl_k_event_wait*", WAIT_EVENT_GROUP},
        {"z_impl_k_condvar_wait*", WAIT_CONDITION},
        {"z_impl_k_timer_status_sync*", WAIT_TIMER},
        {"z_impl_k_poll*", WAIT_POLL},
        {"k_mem_slab_alloc*,k_heap_*alloc*", WAIT_MEMORY},
        {"work_queue_main*", WAIT_WORK_QUEUE},
    };
    struct target *target = self->reader->target;
    struct backtrace stack =
        backtrace_from(target, &(struct kernel_functions){0}, &task->registers);
    for (size_t frame = 0; frame < stack.count; frame++) {
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            if (pattern_list_matches(calls[i].functions,
                                     names_label(target->names, stack.frames[frame].function)))
                return calls[i].wait;
        }
    }
    return WAIT_OTHER;
}

void zephyr_find_wait(struct zephyr *self, struct kernel_task *task)
{
    struct value thread = zephyr_thread(self, task->address);
    struct value queue = value_pointee(value_member(thread, "base.pended_on"));
    task->wait = member_number(thread, "poller.is_polling") ? WAIT_POLL : WAIT_OTHER;
    if (task->wait == WAIT_POLL || !queue.address)
        return;
    if (!id_map_get(&self->wait_queue_numbers, queue.address))
        add_untyped(self, queue);
    uint32_t number = id_map_get(&self->wait_queue_numbers, queue.address);
    if (!number)
        return;
    struct wait_queue *known = &self->wait_queues.items[number - 1];
    task->wait = known->wait == WAIT_OTHER ? wait_by_call(self, task) : known->wait;
    task->waits_for = known->object;
    /* A message queue has one list for both ways, and only a full one keeps senders waiting. */
    if (task->wait == WAIT_QUEUE_RECEIVE && task->waits_for->has_capacity && task->waits_for->count)
        task->wait = WAIT_QUEUE_SEND;
    if (known->object && known->queue.type) {
        char what[2 * READER_NAME_ROOM];
        snprintf(what, sizeof what, "the list of threads that wait for %s",
                 names_label(self->reader->target->names,
                             reader_variable_name(self->reader, known->object->address)));
        zephyr_walk(self, value_member(known->queue, "waitq"), what);
        known->queue.type = NULL; /* it has been checked */
    }
}

void zephyr_find_owners(struct zephyr *self)
{
    struct kernel_reader *reader = self->reader;
    struct value value = value_at(reader->target, target_record(reader->target, "k_mutex"), 0);
    for (size_t i = 0; i < self->state->objects.count; i++) {
        struct kernel_object *mutex = self->state->objects.items[i];
        value.address = mutex->address;
        mutex->recursion = mutex->type == OBJECT_MUTEX ? member_number(value, "lock_count") : 0;
        if (!mutex->recursion)
            continue;
        uint64_t owner = member_number(value, "owner");
        struct value thread = zephyr_thread(self, owner);
        trc_name name =
            owner ? reader_name_in(reader, owner, value_member(thread, "name")) : TRC_NO_NAME;
        bool is_missing = self->has_all_threads && !kernel_task_at(self->state, owner) &&
                          !self->state->scheduler.is_changing;
        reader_set_owner(reader, mutex, owner,
                         owner && (zephyr_has_ended(self, owner) || is_missing),
                         name || !owner ? name : reader_variable_name(reader, owner));
        /* Each mutex keeps the priority that its owner had on taking it. The newest kernels don't.
         */
        struct value before = value_member(value, "owner_orig_prio");
        uint64_t priority = 0;
        if (mutex->owner &&
            value_read(before.type ? before : value_member(thread, "orig_prio|base.orig_prio"),
                       &priority))
            mutex->owner->base_priority = MAX(mutex->owner->base_priority, (int64_t)priority);
    }
}

/* Zephyr's objects. A thread points to a wait queue, and only a variable's type says whose it is.
 */
#include <string.h>

#include "kernel/reader/variable_search.h"
#include "kernel/zephyr/zephyr.h"

static const struct object_type {
    const char *tag, *kind;
    enum object_class type;
    enum wait_kind wait;
    const char *wait_queue, *count, *capacity;
    const char *second_wait_queue;
} object_types[] = {
    {"k_thread", NULL, OBJECT_TASK, WAIT_NONE, "", "", "", ""},
    {"k_mutex", "mutex", OBJECT_MUTEX, WAIT_MUTEX, "wait_q", "", "", ""},
    {"k_sem", "semaphore", OBJECT_SEMAPHORE, WAIT_SEMAPHORE, "wait_q", "count", "limit", ""},
    {"k_msgq", "message queue", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "wait_q", "used_msgs", "max_msgs",
     ""},
    {"k_fifo", "FIFO", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "_queue.wait_q", "", "", ""},
    {"k_lifo", "LIFO", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "_queue.wait_q", "", "", ""},
    {"k_queue", "queue", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "wait_q", "", "", ""},
    {"k_stack", "stack", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "wait_q", "", "", ""},
    {"k_mbox", "mailbox", OBJECT_QUEUE, WAIT_QUEUE_RECEIVE, "rx_msg_queue", "", "", "tx_msg_queue"},
    {"k_pipe", "pipe", OBJECT_STREAM_BUFFER, WAIT_STREAM_BUFFER, "wait_q.readers|data",
     "bytes_used", "size|buf.size", "wait_q.writers|space"},
    {"k_event", "event", OBJECT_EVENT_GROUP, WAIT_EVENT_GROUP, "wait_q", "events", "", ""},
    {"k_condvar", "condition variable", OBJECT_OTHER, WAIT_CONDITION, "wait_q", "", "", ""},
    {"k_timer", "timer", OBJECT_TIMER, WAIT_TIMER, "wait_q", "", "", ""},
    {"k_heap", "heap", OBJECT_OTHER, WAIT_MEMORY, "wait_q", "", "", ""},
    {"k_mem_slab", "memory slab", OBJECT_OTHER, WAIT_MEMORY, "wait_q", "info.num_used|num_used",
     "info.num_blocks|num_blocks", ""},
    {"k_work_q", "work queue", OBJECT_OTHER, WAIT_WORK_QUEUE, "notifyq", "", "", "drainq"},
};

enum { THREAD_ROW = 0, MUTEX_ROW = 1 };

struct object_search {
    struct variable_search search;
    struct zephyr *kernel;
};

static unsigned object_type_named(const char *tag)
{
    for (unsigned i = 0; i < COUNT_OF(object_types); i++) {
        if (!strcmp(object_types[i].tag, tag))
            return i + 1;
    }
    return 0;
}

static void add_wait_queue(struct zephyr *self, struct value queue, struct kernel_object *object,
                           enum wait_kind wait)
{
    struct job *job = self->reader->job;
    struct wait_queue *kept = queue.type ? ARRAY_PUSH(job, &self->wait_queues) : NULL;
    if (!kept)
        return;
    *kept = (struct wait_queue){queue, object, wait};
    id_map_set(job, &self->wait_queue_numbers, queue.address, (uint32_t)self->wait_queues.count);
    /* A thread on the heap is in no variable, but it may be the first to wait here. */
    struct value first = zephyr_thread(self, member_number(queue, "waitq.next"));
    for (size_t i = 0;
         !self->has_all_threads && i < READER_MAX_ITEMS && first.address != queue.address &&
         member_number(first, "base.pended_on") == queue.address &&
         zephyr_add_thread(self, first.address);
         i++)
        first.address = member_number(first, "base.qnode_dlist.next");
}

static struct kernel_timer read_timer(struct zephyr *self, struct value timer)
{
    struct value timeout = value_member(timer, "timeout");
    int64_t period = (int64_t)member_number(timer, "period.ticks");
    struct kernel_timer read = {.callback = member_number(timer, "expiry_fn") & ~(uint64_t)1,
                                .period = (uint64_t)MAX(period, 0),
                                .is_active = zephyr_timeout_is_set(timeout),
                                .repeats = period > 0};
    if (read.is_active)
        zephyr_ticks_left(self, timeout, &read.ticks_left);
    return read;
}

static struct kernel_object *add_object(struct zephyr *self, const struct object_type *type,
                                        struct value value, uint64_t address)
{
    /* One that was never initialised has no list of waiters yet. */
    struct value queue = value_member(value, type->wait_queue);
    if (is_wild_pointer(self->reader, member_number(queue, "waitq.next|waitq.tree.lessthan_fn")) &&
        !member_number(queue, "waitq.tree.lessthan_fn"))
        return NULL;
    struct kernel_object *object = reader_add_object(self->reader, address, type->type, type->kind);
    if (!object)
        return NULL;
    object->has_count =
        *type->count && value_read(value_member(value, type->count), &object->count);
    object->has_capacity =
        *type->capacity && value_read(value_member(value, type->capacity), &object->capacity);
    object->read_position = member_number(value, "read_ptr|read_index");
    object->write_position = member_number(value, "write_ptr|write_index");
    if (type->type == OBJECT_TIMER)
        object->timer = read_timer(self, value);
    add_wait_queue(self, queue, object, type->wait);
    if (*type->second_wait_queue)
        add_wait_queue(self, value_member(value, type->second_wait_queue), object,
                       type->wait == WAIT_QUEUE_RECEIVE ? WAIT_QUEUE_SEND
                       : type->wait == WAIT_WORK_QUEUE  ? WAIT_OTHER
                                                        : type->wait);
    if (type->type == OBJECT_MUTEX && !self->has_all_threads)
        zephyr_add_thread(self, member_number(value, "owner"));
    return object;
}

/* The name that the kernel itself would give, with CONFIG_THREAD_NAME. */
static const char *plain_name(const char *path)
{
    static const char prefix[] = "_k_thread_obj_";
    if (!strncmp(path, prefix, strlen(prefix)))
        return path + strlen(prefix);
    return !strcmp(path, "z_main_thread")       ? "main"
           : !strcmp(path, "z_idle_threads[0]") ? "idle"
                                                : path;
}

static void take_variable(struct variable_search *search, unsigned sought, struct value value,
                          const char *path)
{
    struct zephyr *self = CONTAINER_OF(search, struct object_search, search)->kernel;
    const struct object_type *type = &object_types[sought - 1];
    struct value thread = sought - 1 == THREAD_ROW ? value : value_member(value, "thread");
    if (thread.type) {
        reader_note_variable(self->reader, thread.address, plain_name(path));
        if (!self->has_all_threads)
            zephyr_add_thread(self, thread.address);
    }
    if (sought - 1 == THREAD_ROW)
        return;
    /* A work queue begins with its thread, and so needs another address to be known by. */
    uint64_t address = thread.type ? value_member(value, type->wait_queue).address : value.address;
    struct kernel_object *object = add_object(self, type, value, address);
    if (!object)
        return;
    reader_note_variable(self->reader, address, path);
    object->is_kernels_own = !strcmp(path, "k_sys_work_q") || *path == '_';
    uint64_t worker = member_number(value, "thread_id");
    if (type->wait == WAIT_WORK_QUEUE)
        id_map_set(self->reader->job, &self->work_threads, worker ? worker : thread.address, 1);
}

void zephyr_search_variables(struct zephyr *self)
{
    struct object_search objects = {
        {self->reader, object_type_named, take_variable, "_thread_dummy*"}, self};
    variable_search_run(&objects.search);
}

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
        add_wait_queue(self, queue, NULL, WAIT_JOIN);
        return;
    }
    if (kernel_task_at(self->state, owner) && takes && takes <= UINT16_MAX)
        add_object(self, &object_types[MUTEX_ROW], mutex, mutex.address);
    else
        add_wait_queue(self, queue,
                       reader_add_object(reader, queue.address, OBJECT_OTHER, "object"),
                       WAIT_OTHER);
    if (variable && variable->address == queue.address)
        reader_note_variable(reader, queue.address, variable->name);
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
    task->wait = known->wait;
    task->waits_for = known->object;
    /* A message queue has one list for both ways, and only a full one keeps senders waiting. */
    if (task->wait == WAIT_QUEUE_RECEIVE && task->waits_for->count)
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

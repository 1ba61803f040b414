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

void zephyr_add_wait_queue(struct zephyr *self, struct value queue, struct kernel_object *object,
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

/* A queue keeps no count. Each item begins with the link to the next, and flags in its low bits. */
static void count_items(struct zephyr *self, struct kernel_object *object, struct value head)
{
    struct target *target = self->reader->target;
    uint64_t item = object->read_position = value_number(head);
    bool is_whole = true;
    for (; item && is_whole; item &= ~(uint64_t)3)
        is_whole = object->count++ < READER_MAX_ITEMS &&
                   target_peek_number(target, item, target->pointer_size, &item);
    object->has_count = is_whole;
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
    struct value head = value_member(value, "_queue.data_q.head|data_q.head");
    if (head.type)
        count_items(self, object, head);
    if (type->type == OBJECT_TIMER)
        object->timer = read_timer(self, value);
    zephyr_add_wait_queue(self, queue, object, type->wait);
    if (*type->second_wait_queue)
        zephyr_add_wait_queue(self, value_member(value, type->second_wait_queue), object,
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

void zephyr_add_mutex(struct zephyr *self, struct value mutex)
{
    add_object(self, &object_types[MUTEX_ROW], mutex, mutex.address);
}

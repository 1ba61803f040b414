/* What the files of the Zephyr reader share. */
#ifndef TRC_KERNEL_ZEPHYR_ZEPHYR_H
#define TRC_KERNEL_ZEPHYR_ZEPHYR_H

#include "kernel/reader/linked_list.h"

struct wait_queue {
    struct value queue;
    struct kernel_object *object;
    enum wait_kind wait;
};

struct zephyr {
    struct kernel_reader *reader;
    struct kernel_state *state;
    struct value cpus;
    struct program_type *thread_type;
    bool has_all_threads; /* from the kernel's own list, which is an option */

    ARRAY_OF(struct wait_queue) wait_queues;
    struct id_map wait_queue_numbers; /* by address, counted from 1 */
    struct id_map ticks_left;         /* by timeout, one more than they are */
    struct id_map work_threads;
    struct list_nodes nodes;
};

static inline struct value zephyr_thread(const struct zephyr *self, uint64_t address)
{
    return value_at(self->reader->target, self->thread_type, address);
}

/* Adds the thread if one has been created there, and has not ended. */
struct kernel_task *zephyr_add_thread(struct zephyr *self, uint64_t address);
bool zephyr_has_ended(struct zephyr *self, uint64_t address);
/* `first` heads the list of them all, and may be absent. */
void zephyr_find_threads(struct zephyr *self, struct value first);
void zephyr_describe_threads(struct zephyr *self);

/* Leaves a sys_dlist_t's nodes in `nodes`. Returns whether they are surely all. */
bool zephyr_walk(struct zephyr *self, struct value list, const char *name);
/* Whether a struct _timeout is counting down. It gives the ticks that are left, if they are known.
 */
bool zephyr_timeout_is_set(struct value timeout);
bool zephyr_ticks_left(const struct zephyr *self, struct value timeout, uint64_t *ticks);

/* Adds the threads and the objects that are in variables. */
void zephyr_search_variables(struct zephyr *self);
void zephyr_add_mutex(struct zephyr *self, struct value mutex);
/* `object` may be null. */
void zephyr_add_wait_queue(struct zephyr *self, struct value queue, struct kernel_object *object,
                           enum wait_kind wait);

void zephyr_find_wait(struct zephyr *self, struct kernel_task *task);
/* For when the threads are described. It also works out the priorities that they had before. */
void zephyr_find_owners(struct zephyr *self);

#endif

/* What the files of the ThreadX reader share. */
#ifndef TRC_KERNEL_THREADX_THREADX_H
#define TRC_KERNEL_THREADX_THREADX_H

#include "kernel/reader/linked_list.h"

/* ThreadX keeps a ring of all that it has created of each kind. Its names follow one pattern. */
struct created_kind {
    const char *variables; /* the X of _tx_X_created_ptr */
    const char *members;   /* the X of tx_X_created_next */
    uint32_t id;           /* four letters, with which each block begins */
};

static inline struct value threadx_variable(struct kernel_reader *reader, const char *name)
{
    return reader_variable(reader, name, "tx_*");
}

/* The member tx_X_`suffix`. */
struct value threadx_member(struct value block, const struct created_kind *kind,
                            const char *suffix);

/* Returns whether `nodes` surely has them all. */
bool threadx_walk(struct kernel_reader *reader, const struct created_kind *kind,
                  struct list_nodes *nodes);

/* The kernel's wheel of timers, looked up once. */
struct timer_wheel {
    uint64_t start, slots, slot_size, current;
};

struct timer_wheel threadx_timer_wheel(struct kernel_reader *reader);
/* For a TX_TIMER_INTERNAL that is active. */
uint64_t threadx_ticks_left(const struct timer_wheel *wheel, struct value timer);

/* The threads must be in the state already. */
void threadx_read_objects(struct kernel_reader *reader, struct list_nodes *nodes);

#endif

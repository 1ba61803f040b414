/*
 * What a kernel knows at a halt, in terms that belong to no kernel. A zeroed state is that of
 * firmware with no kernel, and a zeroed field is unknown.
 *
 * A name is an object's whose identity is its address, as in a PSF trace. Times are the kernel's
 * ticks, and sizes are bytes. Pointers between tasks and objects last as long as the state.
 */
#ifndef TRC_KERNEL_STATE_H
#define TRC_KERNEL_STATE_H

#include "base/id_map.h"
#include "base/names.h"
#include "base/vocabulary.h"
#include "target/failure.h"
#include "target/memory_range.h"
#include "target/register_set.h"

enum task_state {
    TASK_UNKNOWN,
    TASK_RUNNING, /* also while an interrupt has its core */
    TASK_READY,
    TASK_BLOCKED, /* in a wait or a delay, with or without a timeout */
    TASK_SUSPENDED,
    TASK_DELETED
};

enum wait_kind {
    WAIT_NONE,
    WAIT_OTHER, /* for an object whose kind nothing tells */
    WAIT_DELAY,
    WAIT_MUTEX,
    WAIT_SEMAPHORE,
    WAIT_QUEUE_RECEIVE,
    WAIT_QUEUE_SEND,
    WAIT_NOTIFICATION,
    WAIT_EVENT_GROUP,
    WAIT_STREAM_BUFFER,
    WAIT_WORK_QUEUE,
    WAIT_MEMORY,
    WAIT_CONDITION,
    WAIT_TIMER,
    WAIT_POLL,
    WAIT_JOIN
};

enum task_role {
    TASK_ROLE_APPLICATION,
    TASK_ROLE_IDLE,
    TASK_ROLE_TIMER_SERVICE, /* it runs the callbacks of timers, which must not block */
    TASK_ROLE_WORK_QUEUE,    /* it runs work items in turn */
    TASK_ROLE_RECORDER
};

enum stack_overflow {
    STACK_NOT_OVERFLOWED, /* as far as can be seen */
    STACK_PAINT_GONE,     /* stacks are painted, and this one's last word has been written */
    STACK_GUARD_GONE,     /* so has the word that the kernel put at its end */
    STACK_POINTER_BEYOND  /* the stack pointer is past its end */
};

/* Where a name has come from, the best last. */
enum name_origin { NAMED_BY_ADDRESS, NAMED_BY_VARIABLE, NAMED_BY_RECORDER, NAMED_BY_KERNEL };

struct task_stack {
    uint64_t low, high; /* it grows down from `high`, which may be unknown on its own */
    uint64_t pointer;   /* as saved, which is stale while the task runs */
    struct memory_range for_system_calls; /* a second stack, which an MPU calls for */
    uint8_t paint;                        /* what the kernel fills it with, if it does */
    bool has_least_free;
    uint64_t least_free; /* in whole words */
    enum stack_overflow overflow;
};

struct kernel_task {
    uint64_t address;
    trc_name name;
    enum name_origin name_origin;
    enum task_state state;
    enum task_role role;
    int64_t priority, base_priority; /* with and without what it has inherited */
    bool is_cooperative;             /* while it runs, more urgent tasks wait */
    bool never_started;              /* it is suspended only because nothing has started it yet */
    unsigned core;                   /* where it runs */

    /* While it is blocked. */
    enum wait_kind wait;
    struct kernel_object *waits_for; /* null for a delay or a notification */
    bool can_time_out;
    bool has_ticks_left;
    uint64_t ticks_left;

    struct task_stack stack;
    struct register_set registers; /* none for a running task, or on an unknown processor */
    uint64_t entry;                /* its function, without the Thumb bit */

    bool has_run_count;
    uint64_t run_count; /* switches or run time: it rises when the task has run */
    /*
     * A digest of what running would change: the saved registers, the top of the stack, the waking
     * tick and any counts. If it differs between two looks, the task has run. The reverse is only
     * likely, since a task that waits for ever in a loop may come back to just where it was.
     */
    uint64_t progress;
    /* When its latest sleep or timeout was to end, if the kernel keeps that once it has woken. */
    uint64_t wake_tick;
};

enum owner_kind {
    OWNER_NONE,
    OWNER_LIVE,   /* `owner` is a task that has not ended */
    OWNER_ENDED,  /* it was deleted, or it returned; another task may have its address by now */
    OWNER_UNKNOWN /* it is held, by what cannot be told */
};

struct kernel_timer {
    uint64_t callback; /* without the Thumb bit */
    uint64_t period;
    bool is_active, repeats;
    uint64_t ticks_left;    /* 0 once it is due */
    uint64_t ticks_overdue; /* how long ago its callback should have run */
};

struct kernel_object {
    uint64_t address;
    trc_name name;
    enum name_origin name_origin;
    enum object_class type;
    const char *kind;         /* for people: "mutex", "message queue", "byte pool" */
    unsigned recorder_number; /* within its class, for a recorder that numbers objects */
    bool is_kernels_own;      /* such as the timer task's queue */

    /* For a mutex. */
    enum owner_kind owner_kind;
    struct kernel_task *owner; /* null unless OWNER_LIVE */
    trc_name owner_name;       /* also of one that has ended */
    uint64_t recursion;        /* how many times the owner has taken it */

    /* Items in a queue, a semaphore's count, bytes in a buffer, or an event group's bits. */
    bool has_count, has_capacity;
    uint64_t count, capacity;
    /* These move when a queue or a buffer is read and written, unless it has room for one item. */
    uint64_t read_position, write_position;
    uint64_t waiting_sender; /* the address of the task that waits for room in a buffer */

    struct kernel_task **waiters; /* in the order of the state's tasks */
    size_t waiter_count;

    struct kernel_timer timer;
};

struct kernel_heap {
    bool has_free, has_least_free, has_counts;
    uint64_t size, free, least_free;
    uint64_t allocations, frees;
};

struct kernel_scheduler {
    bool started;
    uint64_t suspended;    /* how many times it has been suspended or locked, and not released */
    uint64_t pended_ticks; /* that came meanwhile, and are not yet in `ticks` */
    bool has_ticks;
    uint64_t ticks;
    unsigned tick_bits; /* `ticks` wraps at this width */
    uint64_t tick_hz;
    bool low_priority_number_wins;
    unsigned cores;
    bool is_changing; /* the halt fell within a change to the kernel's lists, which is healthy */
};

/* A structure of the kernel that no healthy run could have left as it is. */
struct kernel_damage {
    trc_name what; /* the list or the object */
    uint64_t address;
    trc_name how; /* to follow its name: "loops back on itself" */
};

/* Functions of the kernel. Each is a list of patterns, as in base/pattern.h. */
struct kernel_code {
    const char *files, *functions;
};

/* What is true of a kernel in any firmware. Each list ends in a zeroed entry, and none is null. */
struct kernel_traits {
    const char *name; /* "FreeRTOS" */
    const struct kernel_code *own_code;
    const struct failure_hook *failure_hooks;
    const struct fatal_reason *fatal_reasons;
    const char *thread_start;   /* the function that calls each task's entry function, or null */
    bool mutexes_are_recursive; /* all of them, so a task cannot wait for one that it holds */
    bool idles_in_handler;      /* with no task to run, the core waits in the switching exception */
    bool inheritance_is_optional;
    const char *how_to_paint_stacks; /* the build option */
};

struct kernel_state {
    const struct kernel_traits *traits; /* null when no kernel was found */
    /* Why there are no tasks though there is a kernel, with the next step; else null. */
    const char *unreadable;

    ARRAY_OF(struct kernel_task *) tasks; /* by base priority, the most urgent first */
    ARRAY_OF(struct kernel_object *) objects;
    ARRAY_OF(struct kernel_damage) damage;
    /* What would be damage if the scheduler were not `is_changing`. It proves nothing by itself. */
    ARRAY_OF(struct kernel_damage) passing_damage;
    struct kernel_heap heap;
    struct kernel_scheduler scheduler;
    bool may_lack_tasks; /* the kernel keeps no list of them all, or that list is broken */

    struct id_map task_numbers, object_numbers; /* by address, counted from 1 */
    struct arena memory;
};

void kernel_state_free(struct kernel_state *state);

/* These give null when there is none. */
struct kernel_task *kernel_task_at(const struct kernel_state *state, uint64_t address);
struct kernel_object *kernel_object_at(const struct kernel_state *state, uint64_t address);
struct kernel_task *kernel_running_task(const struct kernel_state *state, unsigned core);

/* Whether a frame is in the kernel's code, and not the application's. Either text may be empty. */
bool kernel_owns_code(const struct kernel_traits *traits, const char *function, const char *file);

/* "running", "ready" and so on. */
const char *task_state_text(enum task_state state);
/* "mutex", "queue_receive" and so on; null for WAIT_NONE. */
const char *wait_kind_text(enum wait_kind kind);

#endif

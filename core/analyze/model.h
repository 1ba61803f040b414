/*
 * The state of the traced system, kept up event by event: what runs, what is ready, who waits for
 * what, and who holds what. Every analysis observes this one model, and none reads a wire format.
 *
 * Times are ticks. At a gap in the trace, and at its end, everything changes to unknown, so an
 * observer that closes a span at each change needs no special case for either.
 */
#ifndef TRC_ANALYZE_MODEL_H
#define TRC_ANALYZE_MODEL_H

#include "analyze/finding_kinds.h"
#include "analyze/model/heap.h"
#include "analyze/model/registry.h"
#include "analyze/persistence.h"
#include "decode/trace.h"

enum { MODEL_MAX_CORES = 4096, MODEL_MAX_NESTING = 32 };

/* A call that blocked, or a delay. It lasts until the call returns. */
struct wait {
    struct mark began;
    struct resource *resource; /* null for a delay or a notification */
    bool active;
    bool pending;             /* nothing has woken the task yet */
    bool forever;             /* the call is known to have no timeout */
    bool timed;               /* it is known to have one */
    bool nests;               /* it blocks in an inner call, whose return is not yet its own */
    bool is_one_sleep;        /* every look has found it in the same delay, which will end */
    struct persistence halts; /* set at the end, if the looks say more than the events do */
};

/* A task or an interrupt handler. It stays where it is for as long as the model. */
struct actor {
    struct member id;
    bool is_nameless; /* its label only describes it */
    bool is_isr;
    bool is_idle;
    bool is_startup; /* stands for the code that runs before the scheduler */
    bool has_priority;
    bool boosted;
    bool woken; /* it is ready because of a task_ready event, and has not run since */
    int64_t priority, base_priority;
    uint64_t runs; /* how often it was switched in, or entered */

    uint64_t cpu_ticks;          /* from the first task_switch on */
    struct actor_timing *timing; /* null unless the model wants it */
    uint64_t longest_lifetime;   /* of the heap blocks that it allocated and that were freed */

    /* For a task. */
    enum task_state state;
    struct mark changed; /* what brought that about; only its time, unless scheduling is observed */
    unsigned core;       /* where it runs, or last ran */
    struct wait wait;
    struct backtrace call_stack; /* from the application's own code outwards, if a halt shows it */
    struct actor *waker; /* while `woken`: whose call did it, or null for a timer or if unknown */
    bool listed;
};

/* A queue, a lock, or any other kernel object that a call names. It too stays where it is. */
struct resource {
    struct member id;
    enum object_class type;

    /* Who took it last and has not given it back. For a semaphore see resource_is_lock(). */
    struct actor *holder;
    uint32_t holder_life;
    uint32_t nesting;
    struct mark taken; /* of no kind when the take itself is not in the trace */
    uint64_t own_gives, foreign_gives;
    /* Who had it before a take that was recorded ahead of the give that allowed it. */
    const struct actor *late_giver;
    bool awaits_late_give;
    bool given_back; /* its last call was a give */
    bool signals;    /* an interrupt gave it, or it counts beyond one */

    /* Items in a queue. Without `depth_known` it is the change since the last gap. */
    int64_t depth;
    bool depth_known;
    bool refuses; /* the last send failed or blocked, and nothing has been received since */
    bool listed;
};

struct interrupt {
    struct actor *isr;
    uint64_t entered;
    uint64_t own_ticks; /* less those of the interrupts that it let in */
    bool seen_entering; /* off for one that was already active when the trace began */
};

struct core {
    unsigned number;
    struct actor *running; /* the innermost interrupt, else the task; null when unknown */
    uint64_t since;
    struct actor *task;
    trc_name signalled; /* the object of the last call that may have woken a task */
    bool used, listed;
    unsigned nesting;
    struct interrupt interrupts[MODEL_MAX_NESTING];
};

/* Any callback may be null. A change is reported once it is made; it happened at `model->now`. */
struct observer {
    /* `previous`, which may be null, had the core from `since` until `core->since`. */
    void (*core_changed)(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since);
    /* The task had been in the state `previous` from `since`. */
    void (*task_changed)(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since);
    void (*isr_entered)(struct observer *observer, const struct core *core,
                        const struct interrupt *interrupt);
    /* Innermost first. `whole` is off when a gap or the end cuts it short. */
    void (*isr_left)(struct observer *observer, const struct core *core,
                     const struct interrupt *interrupt, bool whole);
    void (*wait_began)(struct observer *observer, const struct actor *task);
    /* `task->wait` still describes it. There is no result for a delay, or when it is cut short. */
    void (*wait_ended)(struct observer *observer, const struct actor *task, enum trc_result result);
    void (*holder_changed)(struct observer *observer, const struct resource *lock);
    void (*depth_changed)(struct observer *observer, const struct resource *queue);
    void (*heap_changed)(struct observer *observer);
    /* Before the heap's blocks are forgotten: at a gap, at the end, and when there are too many. */
    void (*forgetting_heap)(struct observer *observer);
    /* Before everything is forgotten: at a gap, and at the end, when `model->ended` is set. */
    void (*forgetting)(struct observer *observer);
    /* Every event, after the changes that it caused. */
    void (*event)(struct observer *observer, const struct trc_event *event);

    struct model *model;
    struct observer *next;
};

/* What the gaps in the input have said. */
struct input_faults {
    uint64_t gap_events, lost;
    bool is_dump_damaged; /* a recorder's own bytes are, and not just another file beside it */
    bool ends_damaged;
};

struct model {
    struct trace *trace;
    struct job *job;
    struct observer *observers;
    bool observes_events, observes_scheduling;
    bool wants_timing; /* to be set before the first event */
    bool is_timing;
    /* A gap takes effect only if an event follows, so a trace that is cut short ends as it stood.
     */
    bool defers_gaps;

    const struct trc_event *event; /* the one being applied, or null */
    enum trc_source source;        /* whose clock the model keeps */
    uint32_t signature;
    trc_name preempted_key;
    bool has_time;
    uint64_t start, now;
    uint64_t before;      /* the time of the event before */
    uint64_t first_run;   /* from when running time counts; UINT64_MAX until then */
    uint64_t known_since; /* the first time after the last gap */
    uint64_t gaps;        /* restarts among them */
    uint64_t restarts;
    uint64_t unseen_ticks; /* in all the gaps */
    struct input_faults faults;
    unsigned evidence;        /* of enum evidence: what the rest of the model does not show */
    bool restarting;          /* the last gap is a restart, and no event has followed it yet */
    bool after_gap;           /* no event has followed the last one yet */
    bool scheduling;          /* a task_switch has been seen */
    bool shows_blocks;        /* so has a call that blocks */
    bool disordered;          /* time went backwards on a core */
    bool was_stopped;         /* the kernel has gone on since the recorder's last event */
    bool has_gap_before_halt; /* which `gaps` counts, though it is not within the trace */
    bool ends_early;          /* a filter has kept the last events from it */
    bool ended;

    struct registry actors, resources;
    size_t first_actor; /* those before it are exceptions that came before a recorder's stream */
    ARRAY_OF(struct core) cores;
    unsigned cores_used;
    struct heap heap;
    const struct actor *reprioritised; /* since the last switch */
    bool has_lent_priority;            /* that change was an inheritance */
    uint64_t marks;                    /* of takes and waits so far */

    /* What has been learnt of since the last gap. */
    ARRAY_OF(struct actor *) known_tasks;
    ARRAY_OF(struct resource *) known_resources;
    ARRAY_OF(unsigned) known_cores;

    struct id_map table_rows; /* from an identity to its place in the trace's table of objects */
    size_t table_rows_seen;
    struct id_map contexts;       /* the identities that events have happened in */
    struct id_map other_objects;  /* the identities of timers, counters and such in events */
    struct id_map actors_at_halt; /* from a kernel's task's address to one more than its index */
};

/* The model must not move afterwards. */
void model_init(struct model *model, struct trace *trace);
void model_free(struct model *model);

/* Observers are called in the order in which they were added. */
void model_observe(struct model *model, struct observer *observer);

void model_consume(struct model *model, const struct trc_event *events, size_t count);
/* For a model whose observers do not ask for every event. */
void model_consume_chosen(struct model *model, const struct trc_event *const *events, size_t count);

/* Reports each core's time so far, as a change from what runs to the same. For live views. */
void model_settle(struct model *model);
/* The input has ended. */
void model_finish(struct model *model);

/* By `id.index`, which counts from 0 in order of appearance. */
static inline struct actor *model_actor(const struct model *model, size_t index)
{
    return CONTAINER_OF(model->actors.members.items[index], struct actor, id);
}

static inline struct resource *model_resource(const struct model *model, size_t index)
{
    return CONTAINER_OF(model->resources.members.items[index], struct resource, id);
}

static inline size_t model_actor_count(const struct model *model)
{
    return model->actors.members.count;
}

static inline size_t model_resource_count(const struct model *model)
{
    return model->resources.members.count;
}

/* The object that has this name now, or null. */
static inline const struct resource *model_find_resource(const struct model *model, trc_name name)
{
    const struct member *member = registry_find(&model->resources, name);
    return member ? CONTAINER_OF(member, const struct resource, id) : NULL;
}

static inline const char *model_label(const struct model *model, const struct member *id)
{
    return names_label(&model->trace->names, id->name);
}

static inline uint64_t model_elapsed(const struct model *model, uint64_t since)
{
    return model->now > since ? model->now - since : 0;
}

/* While the state is being forgotten: whether the run ends here, and is not just out of sight. */
static inline bool model_run_ends(const struct model *model)
{
    return model->ended || model->restarting;
}

/* The task or interrupt that caused the event, or null if the trace does not show it. */
struct actor *model_caller(const struct model *model, const struct trc_event *event);

/* A task of the newest look as the model has it, once the model has finished. May be null. */
struct actor *model_actor_at_halt(const struct model *model, const struct kernel_task *task);

/* The object's row in the trace's own table, or null. */
const struct object_info *model_table_row(struct model *model, trc_name name);

/* Adds the tasks that only that table knows of. */
void model_adopt_table_tasks(struct model *model);

/* Also if it was running as the trace began. For a model whose observers ask for every event. */
bool model_has_run(const struct model *model, const struct actor *task);

/* Whether the table does not say what this is, and no event has named it as a task or an object. */
bool model_row_is_silent(const struct model *model, const struct object_info *row);

/* Gives that table the owners of mutexes that it lacks, as the events have left them. */
void model_complete_table_owners(const struct model *model);

/* Whether that table shows the state just after the last event. */
bool model_table_is_current(const struct model *model);

/* Whether both priorities are known, and the scheduler prefers `a`. */
static inline bool model_outranks(const struct model *model, const struct actor *a,
                                  const struct actor *b)
{
    if (!a->has_priority || !b->has_priority)
        return false;
    return model->trace->info.low_priority_number_wins ? a->priority < b->priority
                                                       : a->priority > b->priority;
}

static inline struct code_place actor_place(const struct actor *actor)
{
    return actor->call_stack.count ? frame_place(actor->call_stack.frames) : (struct code_place){0};
}

/* Its priority without what it has inherited. */
static inline int64_t actor_own_priority(const struct actor *actor)
{
    return actor->boosted ? actor->base_priority : actor->priority;
}

/* A mutex, or a semaphore that is given back by whoever took it, two times in three or more. */
bool resource_is_lock(const struct resource *resource);

/* Whether the lock's holder was deleted while it held it. */
bool resource_is_abandoned(const struct resource *lock);

/* Whether it is in a call that blocked, or a delay, and nothing has woken it. */
static inline bool task_is_waiting(const struct actor *task)
{
    return task->wait.active && task->wait.pending;
}

/* The holder of the lock that the task's call is to take, or null. */
struct actor *wait_holder(const struct actor *task);

/* The same, only while nothing has woken the task. */
static inline struct actor *task_blocker(const struct actor *task)
{
    return task->wait.pending ? wait_holder(task) : NULL;
}

#endif

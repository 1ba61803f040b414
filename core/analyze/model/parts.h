/* What the parts of the model call in each other. */
#ifndef TRC_ANALYZE_MODEL_PARTS_H
#define TRC_ANALYZE_MODEL_PARTS_H

#include "analyze/model/timing.h"

/* The arguments begin with `observer`. */
#define NOTIFY(model, callback, ...)                                                               \
    for (struct observer *observer = (model)->observers; observer; observer = observer->next)      \
        if (observer->callback)                                                                    \
    observer->callback(__VA_ARGS__)

/* tasks.c */
struct actor *admit_actor(struct model *model, trc_name name, bool is_isr);
void list_task(struct model *model, struct actor *task);
void report_task(struct model *model, struct actor *task, enum task_state previous, uint64_t since);
void forget_task(struct model *model, struct actor *task, enum task_state state);
void apply_task_create(struct model *model, const struct trc_event *event);
void apply_task_delete(struct model *model, const struct trc_event *event);
void apply_task_ready(struct model *model, const struct trc_event *event);
void apply_task_suspend(struct model *model, const struct trc_event *event);
void apply_priority(struct model *model, const struct trc_event *event);

/* cores.c */
void apply_task_switch(struct model *model, const struct trc_event *event);
void apply_isr_begin(struct model *model, const struct trc_event *event);
void apply_isr_resume(struct model *model, const struct trc_event *event);
void apply_isr_end(struct model *model, const struct trc_event *event);
void apply_exception(struct model *model, const struct trc_event *event);
void forget_cores(struct model *model);

/* resources.c */
struct resource *admit_resource(struct model *model, trc_name name, enum object_class type);
void apply_create(struct model *model, const struct trc_event *event);
void apply_delete(struct model *model, const struct trc_event *event);
void forget_resources(struct model *model);

/* calls.c */
void apply_delay(struct model *model, const struct trc_event *event);
void apply_task_call(struct model *model, const struct trc_event *event);
void apply_queue_call(struct model *model, const struct trc_event *event);
void apply_other_call(struct model *model, const struct trc_event *event);

/* locks.c */
void apply_take(struct model *model, const struct trc_event *event);
void apply_give(struct model *model, const struct trc_event *event);
void adopt_table_owners(struct model *model);

/* halt.c */
/* Whether the kernel has counted many more ticks than the recorder has recorded. */
bool has_outrun_trace(const struct model *model, const struct look *look);
void adopt_look(struct model *model, struct look *look);

/* heap.c */
void apply_malloc(struct model *model, const struct trc_event *event);
void apply_free(struct model *model, const struct trc_event *event);
/* The caller's newest blocks, up to two, have become a kernel object. */
void claim_blocks(struct model *model, const struct trc_event *create, size_t count);
void forget_heap(struct model *model);

/* Null for no name, and when the job fails. */
static inline struct actor *actor_named(struct model *model, trc_name name, bool is_isr)
{
    struct member *member = registry_find(&model->actors, name);
    if (UNLIKELY(!member))
        return admit_actor(model, name, is_isr);
    struct actor *actor = CONTAINER_OF(member, struct actor, id);
    return actor->is_isr == is_isr ? actor : NULL;
}

/* Null until something has run there. */
static inline struct core *core_of(const struct model *model, const struct trc_event *event)
{
    return event->core < model->cores.count ? &model->cores.items[event->core] : NULL;
}

static inline struct actor *caller_of(const struct model *model, const struct trc_event *event)
{
    const struct core *core = core_of(model, event);
    /* A handler that is not traced leaves its calls in the middle of a task. */
    if (!core || ((event->flags & TRC_FROM_ISR) && !core->nesting))
        return NULL;
    return core->running;
}

static ALWAYS_INLINE void set_task_state(struct model *model, struct actor *task,
                                         enum task_state state)
{
    if (UNLIKELY(!task->listed))
        list_task(model, task);
    enum task_state previous = task->state;
    uint64_t since = task->changed.ticks;
    task->state = state;
    task->changed.ticks = model->now;
    if (model->is_timing)
        timing_follow_task(model, task, state, previous, since);
    if (model->observes_scheduling)
        report_task(model, task, previous, since);
}

static inline void end_wait(struct model *model, struct actor *task, enum trc_result result)
{
    NOTIFY(model, wait_ended, observer, task, result);
    task->wait.active = task->wait.pending = false;
}

static inline void set_holder(struct model *model, struct resource *lock, struct actor *holder,
                              const struct trc_event *take)
{
    lock->holder = holder;
    lock->holder_life = holder ? holder->id.life : 0;
    lock->nesting = holder != NULL;
    lock->taken = mark_of(take, take ? model->now : model->known_since);
    lock->taken.sequence = ++model->marks;
    NOTIFY(model, holder_changed, observer, lock);
}

static inline void take_priority(struct actor *actor, const struct trc_event *event)
{
    const struct trc_arg *priority = event_arg(event, TRC_KEY_PRIORITY);
    if (priority) {
        actor->priority = priority->value.integer;
        actor->has_priority = true;
    }
}

#endif

/* What runs on each core: a task, and the interrupts nested on top of it. */
#include "analyze/model/parts.h"

static NEVER_INLINE struct core *wake_core(struct model *model, unsigned number)
{
    if (number >= MODEL_MAX_CORES) {
        job_fail(model->job, TRC_BAD_INPUT,
                 "the trace names core %u, and at most %d cores can be analysed; `trc events` can "
                 "still list it",
                 number, MODEL_MAX_CORES);
        return NULL;
    }
    if (!ARRAY_RESERVE(model->job, &model->cores, (size_t)number + 1))
        return NULL;
    for (; model->cores.count <= number; model->cores.count++)
        model->cores.items[model->cores.count].number = (unsigned)model->cores.count;
    unsigned *place = ARRAY_PUSH(model->job, &model->known_cores);
    if (!place)
        return NULL;
    *place = number;
    struct core *core = &model->cores.items[number];
    model->cores_used += !core->used;
    core->listed = core->used = true;
    core->since = model->now;
    model->first_run = MIN(model->first_run, model->now);
    return core;
}

/* Null when the job fails. */
static inline struct core *core_for(struct model *model, const struct trc_event *event)
{
    struct core *core = core_of(model, event);
    return LIKELY(core && core->listed) ? core : wake_core(model, event->core);
}

/* Charges the time so far to the innermost interrupt. To be called before the nesting changes. */
static inline void charge_interrupt(const struct model *model, struct core *core)
{
    if (core->nesting)
        core->interrupts[core->nesting - 1].own_ticks += model_elapsed(model, core->since);
}

static NEVER_INLINE void report_core(struct model *model, const struct core *core,
                                     const struct actor *previous, uint64_t since)
{
    NOTIFY(model, core_changed, observer, core, previous, since);
}

static inline void hand_over(struct model *model, struct core *core)
{
    struct actor *previous = core->running;
    uint64_t since = core->since;
    if (UNLIKELY(model->now < since))
        model->disordered = true;
    else
        core->since = model->now;
    core->running = core->nesting ? core->interrupts[core->nesting - 1].isr : core->task;
    core->signalled = TRC_NO_NAME;
    if (previous)
        previous->cpu_ticks += core->since - since;
    if (model->observes_scheduling)
        report_core(model, core, previous, since);
}

static inline void unwind(struct model *model, struct core *core, unsigned nesting, bool whole)
{
    while (core->nesting > nesting) {
        const struct interrupt *interrupt = &core->interrupts[--core->nesting];
        bool is_whole = whole && interrupt->seen_entering;
        if (is_whole && model->is_timing)
            distribution_add(model->job, &interrupt->isr->timing->measures[RUN_TIME],
                             interrupt->own_ticks, interrupt->entered);
        else if (model->is_timing)
            timing_bound(interrupt->isr, RUN_TIME, interrupt->own_ticks, interrupt->entered);
        NOTIFY(model, isr_left, observer, core, interrupt, is_whole);
    }
}

/* How many interrupts lie below this one: all of them, if it is not active. */
static inline unsigned depth_of(const struct core *core, const struct actor *isr)
{
    unsigned depth = 0;
    while (depth < core->nesting && core->interrupts[depth].isr != isr)
        depth++;
    return depth;
}

static inline void push_interrupt(struct model *model, struct core *core, struct actor *isr,
                                  bool seen_entering)
{
    struct interrupt *interrupt = &core->interrupts[core->nesting++];
    *interrupt = (struct interrupt){isr, model->now, 0, seen_entering};
    isr->runs += seen_entering;
    if (seen_entering && model->is_timing)
        timing_activate(model, isr);
    NOTIFY(model, isr_entered, observer, core, interrupt);
}

/* Why a task gives up its core. A recorder may leave out the call that blocked it. */
static enum task_state state_after_switch(const struct model *model, const struct actor *task,
                                          const struct actor *next, const struct trc_event *event)
{
    if (task->wait.pending)
        return task->wait.active ? TASK_BLOCKED : TASK_SUSPENDED;
    if (task->is_idle)
        return TASK_READY;
    if (model->source != TRC_FROM_RECORDER) {
        for (size_t i = 0; i < event->arg_count; i++) {
            if (event->args[i].key == model->preempted_key)
                return event->args[i].value.number ? TASK_READY : TASK_BLOCKED;
        }
        return TASK_UNKNOWN;
    }
    if (task->is_startup || !next)
        return TASK_UNKNOWN;
    if (model_outranks(model, next, task))
        return TASK_READY;
    if (next->is_idle || model_outranks(model, task, next))
        return TASK_BLOCKED;
    /* Tasks of one priority take turns. Otherwise only its own past shows how this one blocks. */
    bool equals = task->has_priority && next->has_priority;
    bool would_show = equals ? model->shows_blocks : task->wait.began.kind != TRC_NO_NAME;
    would_show &= !(model->trace->info.blind_spots & (BLIND_TO_RESULTS | BLIND_TO_WAKE_UPS));
    return would_show ? TASK_READY : TASK_UNKNOWN;
}

static void switch_task(struct model *model, const struct core *core, struct actor *task,
                        const struct trc_event *event)
{
    struct actor *next = core->task;
    model->reprioritised = NULL;
    if (task && task->state == TASK_RUNNING && task->core == core->number)
        set_task_state(model, task, state_after_switch(model, task, next, event));
    if (!next)
        return;
    next->core = core->number;
    next->runs++;
    next->wait.pending = false;
    if (next->state != TASK_RUNNING)
        set_task_state(model, next, TASK_RUNNING);
    next->woken = false;
    /* A delay has no event for its end, and nor has a wait in a call that is not recorded. */
    const struct mark *began = &next->wait.began;
    if (next->wait.active &&
        (began->result != TRC_BLOCKED || (!began->object && began->kind >= VOCABULARY_SIZE)))
        end_wait(model, next, TRC_NO_RESULT);
}

static NEVER_INLINE void leave_interrupts(struct model *model, struct core *core)
{
    charge_interrupt(model, core);
    unwind(model, core, 0, true);
}

static void resume_task(struct model *model, const struct trc_event *event)
{
    struct core *core = core_for(model, event);
    if (!core)
        return;
    struct actor *next = actor_named(model, event->object, false);
    if (next)
        take_priority(next, event);
    bool same_task = next == core->task && (!next || next->state == TASK_RUNNING);
    if (same_task && !core->nesting)
        return;
    if (UNLIKELY(core->nesting))
        leave_interrupts(model, core);
    /* Observers of the core see the tasks as they were during the time that is reported. */
    struct actor *task = core->task;
    core->task = next;
    hand_over(model, core);
    if (!same_task)
        switch_task(model, core, task, event);
}

static NEVER_INLINE void begin_scheduling(struct model *model)
{
    model_settle(model);
    model->scheduling = true;
    model->first_run = model->now;
    for (size_t i = 0; i < model_actor_count(model); i++)
        model_actor(model, i)->cpu_ticks = 0;
}

void apply_task_switch(struct model *model, const struct trc_event *event)
{
    if (UNLIKELY(!model->scheduling))
        begin_scheduling(model);
    resume_task(model, event);
}

void apply_isr_begin(struct model *model, const struct trc_event *event)
{
    struct core *core = core_for(model, event);
    struct actor *isr = actor_named(model, event->object, true);
    if (!core || !isr)
        return;
    charge_interrupt(model, core);
    /* No handler interrupts itself: if it is active, its end was not recorded. */
    unwind(model, core, MIN(depth_of(core, isr), (unsigned)MODEL_MAX_NESTING - 1), true);
    push_interrupt(model, core, isr, true);
    hand_over(model, core);
}

void apply_isr_resume(struct model *model, const struct trc_event *event)
{
    struct core *core = core_for(model, event);
    struct actor *isr = actor_named(model, event->object, true);
    if (!core || !isr || core->running == isr)
        return;
    charge_interrupt(model, core);
    unsigned depth = depth_of(core, isr);
    if (depth < core->nesting) {
        unwind(model, core, depth + 1, true);
    } else {
        /* It was entered before the trace began, so all that is known was on top of it. */
        unwind(model, core, 0, true);
        push_interrupt(model, core, isr, false);
    }
    hand_over(model, core);
}

void apply_isr_end(struct model *model, const struct trc_event *event)
{
    struct core *core = core_of(model, event);
    if (!core || !core->nesting)
        return;
    charge_interrupt(model, core);
    const struct member *named = registry_find(&model->actors, event->object);
    unsigned depth = named ? depth_of(core, CONTAINER_OF(named, struct actor, id)) : core->nesting;
    unwind(model, core, MIN(depth, core->nesting - 1), true);
    hand_over(model, core);
}

void apply_exception(struct model *model, const struct trc_event *event)
{
    /* Number 0 is thread mode, which counts as the one task. */
    if (!event_number(event, TRC_KEY_NUMBER, 0))
        resume_task(model, event);
    else if (event->kind == TRC_EXCEPTION_ENTER)
        apply_isr_begin(model, event);
    else
        apply_isr_resume(model, event);
}

void model_settle(struct model *model)
{
    for (size_t i = 0; i < model->known_cores.count; i++) {
        struct core *core = &model->cores.items[model->known_cores.items[i]];
        if (core->running && core->since < model->now) {
            trc_name signalled = core->signalled;
            charge_interrupt(model, core);
            hand_over(model, core);
            core->signalled = signalled;
        }
    }
}

void forget_cores(struct model *model)
{
    for (size_t i = 0; i < model->known_cores.count; i++) {
        struct core *core = &model->cores.items[model->known_cores.items[i]];
        unwind(model, core, 0, false);
        core->task = NULL;
        core->listed = false;
        if (core->running) {
            bool disordered = model->disordered;
            hand_over(model, core);
            model->disordered = disordered;
        }
    }
    model->known_cores.count = 0;
}

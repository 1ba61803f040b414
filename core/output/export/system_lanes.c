/* Each change in the model ends one slice and begins the next. What is unknown stays blank. */
#include "output/export/system_lanes.h"

#include <stdlib.h>

static const char *const word_texts[WORD_COUNT] = {
    [WORD_RUNNING] = "Running",       [WORD_INTERRUPTED] = "Interrupted",
    [WORD_READY] = "Ready to run",    [WORD_BLOCKED] = "Blocked (cause unknown)",
    [WORD_BLOCKED_ON] = "Blocked on", [WORD_BLOCKED_IN] = "Blocked in",
    [WORD_SLEEPING] = "Sleeping",     [WORD_SUSPENDED] = "Suspended",
    [WORD_HELD_BY] = "Held by",       [WORD_WAKES] = "wakes",
};

static struct system_lanes *lanes_of(struct observer *observer)
{
    return CONTAINER_OF(observer, struct system_lanes, observer);
}

static lane_id task_lane(struct system_lanes *lanes, const struct actor *task)
{
    return canvas_lane(lanes->canvas, SECTION_TASKS, task->id.index, "%s",
                       model_label(lanes->model, &task->id));
}

static bool has_several_cores(const struct system_lanes *lanes, unsigned core)
{
    return core > 0 || lanes->model->trace->info.cores > 1;
}

static lane_id core_lane(struct system_lanes *lanes, unsigned core)
{
    if (has_several_cores(lanes, core))
        return canvas_lane(lanes->canvas, SECTION_CORES, core, "CPU%u", core);
    return canvas_lane(lanes->canvas, SECTION_CORES, core, "CPU");
}

static lane_id interrupt_lane(struct system_lanes *lanes, unsigned core)
{
    if (has_several_cores(lanes, core))
        return canvas_lane(lanes->canvas, SECTION_INTERRUPTS, core, "CPU%u interrupts", core);
    return canvas_lane(lanes->canvas, SECTION_INTERRUPTS, core, "Interrupts");
}

static lane_id actor_lane(struct system_lanes *lanes, const struct actor *actor, unsigned core)
{
    return actor->is_isr ? interrupt_lane(lanes, core) : task_lane(lanes, actor);
}

lane_id system_lanes_caller(struct system_lanes *lanes, const struct trc_event *event)
{
    const struct actor *caller = model_caller(lanes->model, event);
    lanes->set_object = event->result ? TRC_NO_NAME : event->object;
    return caller ? actor_lane(lanes, caller, event->core) : 0;
}

static trc_name blocked_label(struct system_lanes *lanes, const struct actor *task)
{
    const struct mark *call = &task->wait.began;
    if (!task->wait.active)
        return lanes->words[WORD_BLOCKED];
    if (call->kind == TRC_TASK_DELAY || call->kind == TRC_TASK_DELAY_UNTIL)
        return lanes->words[WORD_SLEEPING];
    if (task->wait.resource)
        return canvas_label(lanes->canvas, lanes->words[WORD_BLOCKED_ON], call->object);
    return canvas_label(lanes->canvas, lanes->words[WORD_BLOCKED_IN], call->kind);
}

/* "Running" is exactly the time that the task has a core, so it adds up to what `trc stats` says.
 */
static bool show_task(struct system_lanes *lanes, const struct actor *task, bool interrupted)
{
    size_t index = task->id.index;
    trc_name label = TRC_NO_NAME;
    if (index < lanes->cores_held.capacity && lanes->cores_held.items[index])
        label = lanes->words[WORD_RUNNING];
    else if (task->state == TASK_RUNNING && interrupted)
        label = lanes->words[WORD_INTERRUPTED];
    else if (task->state == TASK_READY)
        label = lanes->words[WORD_READY];
    else if (task->state == TASK_BLOCKED)
        label = blocked_label(lanes, task);
    else if (task->state == TASK_SUSPENDED)
        label = lanes->words[WORD_SUSPENDED];
    return canvas_show(lanes->canvas, task_lane(lanes, task), label);
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    (void)since;
    struct system_lanes *lanes = lanes_of(observer);
    const struct actor *running = core->running;
    lanes->set_object = TRC_NO_NAME;
    if (running == previous ||
        !ARRAY_RESERVE(lanes->model->job, &lanes->cores_held, model_actor_count(lanes->model)))
        return;
    lane_id lane = core_lane(lanes, core->number);
    canvas_show(lanes->canvas, lane, running ? running->id.name : TRC_NO_NAME);
    if (previous) {
        lanes->cores_held.items[previous->id.index]--;
        if (!previous->is_isr)
            show_task(lanes, previous, running && running->is_isr);
    }
    if (running) {
        lanes->cores_held.items[running->id.index]++;
        if (!running->is_isr)
            show_task(lanes, running, false);
    }
}

static const struct actor *waker_of(const struct system_lanes *lanes, const struct actor *task)
{
    const struct model *model = lanes->model;
    if (task->state != TASK_READY || !task->woken || !model->event)
        return NULL;
    /* Linux and Fuchsia record no call, but a wakeup there comes from whoever did it. */
    bool by_caller =
        model->source == TRC_FROM_RECORDER
            ? task->wait.active && lanes->set_object && lanes->set_object == task->wait.began.object
            : model->event->context != TRC_NO_NAME;
    if (task->waker || !by_caller)
        return task->waker;
    const struct actor *caller = model_caller(model, model->event);
    return caller && !caller->is_idle ? caller : NULL;
}

/* The arrow starts at the call that was just drawn, or else at a mark of its own. */
static bool start_arrow(struct system_lanes *lanes, const struct actor *task)
{
    struct canvas *canvas = lanes->canvas;
    const struct actor *waker = waker_of(lanes, task);
    if (!waker || waker == task)
        return false;
    lane_id from = actor_lane(lanes, waker, lanes->model->event->core);
    const struct stroke *call = canvas_latest(canvas, from);
    if (!call || call->type != STROKE_INSTANT) {
        trc_name label = canvas_label(canvas, lanes->words[WORD_WAKES], task->id.name);
        canvas_draw(canvas, from, (struct stroke){STROKE_INSTANT, .name = label});
    }
    canvas_add_flow(canvas, (struct flow){++canvas->arrows, TRC_FLOW_BEGIN});
    return true;
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    (void)since;
    struct system_lanes *lanes = lanes_of(observer);
    bool has_arrow = previous != TASK_READY && start_arrow(lanes, task);
    if (show_task(lanes, task, true) && has_arrow)
        canvas_add_flow(lanes->canvas, (struct flow){lanes->canvas->arrows, TRC_FLOW_END});
}

static void isr_entered(struct observer *observer, const struct core *core,
                        const struct interrupt *interrupt)
{
    struct system_lanes *lanes = lanes_of(observer);
    core_lane(lanes, core->number);
    canvas_draw(lanes->canvas, interrupt_lane(lanes, core->number),
                (struct stroke){STROKE_BEGIN, .name = interrupt->isr->id.name});
}

static void isr_left(struct observer *observer, const struct core *core,
                     const struct interrupt *interrupt, bool whole)
{
    (void)interrupt;
    struct system_lanes *lanes = lanes_of(observer);
    struct trc_arg cut = {lanes->canvas->cut_key, TRC_ARG_BOOL, {true}};
    canvas_draw(lanes->canvas, interrupt_lane(lanes, core->number),
                (struct stroke){STROKE_END, .args = &cut, .arg_count = !whole});
}

static void holder_changed(struct observer *observer, const struct resource *lock)
{
    struct system_lanes *lanes = lanes_of(observer);
    struct canvas *canvas = lanes->canvas;
    if (lock->type != OBJECT_MUTEX)
        return;
    lane_id lane = canvas_lane(canvas, SECTION_LOCKS, lock->id.index, "%s",
                               model_label(lanes->model, &lock->id));
    canvas_show(canvas, lane,
                lock->holder
                    ? canvas_label(canvas, lanes->words[WORD_HELD_BY], lock->holder->id.name)
                    : TRC_NO_NAME);
}

static void depth_changed(struct observer *observer, const struct resource *queue)
{
    struct system_lanes *lanes = lanes_of(observer);
    lane_id lane = canvas_lane(
        lanes->canvas, SECTION_DEPTHS, (uint64_t)queue->id.index << 1 | queue->depth_known, "%s %s",
        model_label(lanes->model, &queue->id), queue->depth_known ? "depth" : "change in depth");
    canvas_plot(lanes->canvas, lane,
                (struct trc_arg){.type = TRC_ARG_SIGNED, .value.integer = queue->depth});
}

static void heap_changed(struct observer *observer)
{
    struct system_lanes *lanes = lanes_of(observer);
    canvas_plot(
        lanes->canvas, canvas_lane(lanes->canvas, SECTION_HEAP, 0, "Heap growth in bytes"),
        (struct trc_arg){.type = TRC_ARG_SIGNED, .value.integer = lanes->model->heap.growth});
}

bool system_lanes_plot_priority(struct system_lanes *lanes, const struct trc_event *event)
{
    if (!kind_has(event->kind, KIND_SETS_PRIORITY) || event->result == TRC_FAILED)
        return false;
    const struct member *id = registry_find(&lanes->model->actors, event->object);
    const struct actor *task = id ? model_actor(lanes->model, id->index) : NULL;
    if (!task || !task->has_priority)
        return false;
    lane_id lane = canvas_lane(lanes->canvas, SECTION_PRIORITIES, id->index, "%s priority",
                               model_label(lanes->model, id));
    canvas_plot(lanes->canvas, lane,
                (struct trc_arg){.type = TRC_ARG_SIGNED, .value.integer = task->priority});
    return true;
}

static void forgetting(struct observer *observer)
{
    canvas_gap(lanes_of(observer)->canvas);
}

void system_lanes_init(struct system_lanes *lanes, struct canvas *canvas, struct model *model)
{
    *lanes = (struct system_lanes){.canvas = canvas, .model = model};
    lanes->observer = (struct observer){.core_changed = core_changed,
                                        .task_changed = task_changed,
                                        .isr_entered = isr_entered,
                                        .isr_left = isr_left,
                                        .holder_changed = holder_changed,
                                        .depth_changed = depth_changed,
                                        .heap_changed = heap_changed,
                                        .forgetting = forgetting};
    for (size_t i = 0; i < WORD_COUNT; i++)
        lanes->words[i] = names_add_string(&model->trace->names, word_texts[i]);
    model_observe(model, &lanes->observer);
}

void system_lanes_free(struct system_lanes *lanes)
{
    free(lanes->cores_held.items);
}

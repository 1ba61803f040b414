/* FreeRTOS's tasks. No list has them all, and the list that one is on gives its state. */
#include <inttypes.h>
#include <string.h>

#include "kernel/freertos/freertos.h"
#include "kernel/reader/task_stacks.h"

enum { PAINT = 0xA5, WAITING_FOR_NOTIFICATION = 1, ATTRIBUTE_IS_IDLE = 1, MAX_LISTS = 1 << 10 };

static const struct task_list {
    const char *name;
    enum task_state state;
} task_lists[] = {
    {"pxReadyTasksLists", TASK_READY},
    {"xDelayedTaskList1", TASK_BLOCKED},
    {"xDelayedTaskList2", TASK_BLOCKED},
    {"xSuspendedTaskList", TASK_SUSPENDED}, /* with every wait that has no timeout */
    {"xTasksWaitingTermination", TASK_DELETED},
    {"xPendingReadyList", TASK_READY}, /* it links event items, and overrules the others */
};

#define ON_STACK(exc_return, r4, frame)                                                            \
    {                                                                                              \
        exc_return, r4, (r4) + 4, frame, frame, NOT_SAVED                                          \
    }
#define IN_CONTROL_BLOCK(exc_return, r4, frame, psp)                                               \
    {                                                                                              \
        exc_return, r4, (r4) + 4, frame, NOT_SAVED, psp                                            \
    }

static const struct context_layout layouts[] = {
    ON_STACK(8, 0, 9),         /* M4F and M7 */
    ON_STACK(0, 1, 9),         /* M0 from 11.1 */
    ON_STACK(1, 2, 10),        /* Armv8-M */
    ON_STACK(2, 3, 11),        /* with TrustZone, or with an MPU before 10.6 */
    ON_STACK(3, 4, 12),        /* with both */
    ON_STACK(5, 6, 14),        /* with pointer authentication */
    ON_STACK(6, 7, 15),        /* with that and TrustZone */
    ON_STACK(9, 1, 10),        /* M4F with an MPU, before 10.6 */
    ON_STACK(NOT_SAVED, 0, 8), /* M3, and the older M0 */
    ON_STACK(NOT_SAVED, 1, 9), /* M3 with an MPU, before 10.6 */
    /* With an MPU from 10.6, the pointer is to the end of a copy. */
    IN_CONTROL_BLOCK(-10, -18, -8, -9), /* M3 and M4F */
    IN_CONTROL_BLOCK(-1, -19, -11, -3), /* M0 */
    IN_CONTROL_BLOCK(-1, -20, -12, -4), /* Armv8-M */
    IN_CONTROL_BLOCK(-1, -21, -13, -4), /* with TrustZone */
    IN_CONTROL_BLOCK(-5, -24, -16, -8), /* with pointer authentication */
    IN_CONTROL_BLOCK(-5, -25, -17, -8), /* with both */
};

static struct value kernel_variable(struct freertos *self, const char *name)
{
    return reader_variable(self->reader, name, "tasks.c");
}

struct value freertos_current_tasks(struct kernel_reader *reader)
{
    struct value several = reader_variable(reader, "pxCurrentTCBs", "tasks.c");
    return several.type ? several : reader_variable(reader, "pxCurrentTCB", "tasks.c");
}

bool freertos_is_task(struct freertos *self, uint64_t address)
{
    struct value block = freertos_task(self, address);
    return is_readable_record(self->reader, block) &&
           (member_number(block, "xStateListItem.pvOwner") == address ||
            member_number(block, "xEventListItem.pvOwner") == address);
}

struct kernel_task *freertos_add_task(struct freertos *self, uint64_t address)
{
    return freertos_is_task(self, address) ? reader_add_task(self->reader, address) : NULL;
}

static void read_list(struct freertos *self, struct value list, const char *name,
                      enum task_state state)
{
    /* The lists are made with the first task. */
    if (!self->state->scheduler.started && !member_number(list, "xListEnd.pxNext"))
        return;
    self->state->may_lack_tasks |= !freertos_walk(self, list, name, false);
    for (size_t i = 0; i < self->nodes.count; i++) {
        uint64_t owner = member_number(self->nodes.items[i], "pvOwner");
        struct kernel_task *task = freertos_add_task(self, owner);
        if (task) {
            task->state = state;
            continue;
        }
        self->state->may_lack_tasks = true;
        reader_add_damage(self->reader, name, list.address,
                          "has an item whose task has been overwritten", false);
    }
}

void freertos_find_tasks(struct freertos *self)
{
    struct kernel_state *state = self->state;
    for (const struct task_list *row = task_lists; row < task_lists + COUNT_OF(task_lists); row++) {
        struct value lists = kernel_variable(self, row->name);
        uint64_t count = MIN(value_count(lists), MAX_LISTS);
        for (uint64_t i = 0; i < count; i++) {
            char name[READER_NAME_ROOM];
            snprintf(name, sizeof name, count > 1 ? "%s[%" PRIu64 "]" : "%s", row->name, i);
            read_list(self, value_element(lists, i), name, row->state);
        }
    }
    struct value current = freertos_current_tasks(self->reader);
    for (unsigned core = 0; state->scheduler.started && core < state->scheduler.cores; core++) {
        struct value pointer = value_element(current, core);
        struct kernel_task *task = freertos_add_task(self, value_number(pointer));
        if (task) {
            task->state = TASK_RUNNING;
            task->core = core;
        } else if (is_wild_pointer(self->reader, value_number(pointer)) ||
                   is_readable_record(self->reader, value_pointee(pointer))) {
            reader_add_damage(self->reader, "pxCurrentTCB", pointer.address, "points to no task",
                              false);
        }
    }
    struct value count = kernel_variable(self, "uxCurrentNumberOfTasks");
    bool is_explained = state->may_lack_tasks || state->damage.count || state->passing_damage.count;
    if (count.type && value_number(count) > state->tasks.count) {
        char how[80];
        snprintf(how, sizeof how, "is %" PRIu64 ", but the lists hold %zu tasks",
                 value_number(count), state->tasks.count);
        if (!is_explained)
            reader_add_damage(self->reader, "uxCurrentNumberOfTasks", count.address, how, true);
        state->may_lack_tasks = true;
    }
}

/* What the description of each task needs, looked up once. */
struct task_context {
    struct value lists[COUNT_OF(task_lists)];
    struct value idle_tasks;
    uint64_t timer_task;
    bool can_wait_for_ever;
};

/* For a task that a broken list has lost, and that was found by its handle. */
static enum task_state state_by_container(const struct task_context *context, struct value block)
{
    uint64_t container = member_number(value_member(block, "xStateListItem"), CONTAINER);
    for (size_t i = 0; i < COUNT_OF(task_lists); i++) {
        if (container - context->lists[i].address < value_length(context->lists[i]))
            return task_lists[i].state;
    }
    return TASK_UNKNOWN;
}

static bool awaits_notification(struct value block)
{
    struct value states = value_member(block, "ucNotifyState");
    for (uint64_t i = 0; i < MIN(value_count(states), MAX_LISTS); i++) {
        if (value_number(value_element(states, i)) == WAITING_FOR_NOTIFICATION)
            return true;
    }
    return false;
}

static void read_wait(struct freertos *self, const struct task_context *context,
                      struct kernel_task *task, struct value block)
{
    struct value event_item = value_member(block, "xEventListItem");
    uint32_t buffer = id_map_get(&self->stream_waits, task->address);
    bool is_delayed = task->state == TASK_BLOCKED;
    if (member_number(event_item, CONTAINER)) {
        freertos_find_wait(self, task, event_item);
    } else if (awaits_notification(block)) {
        task->wait = buffer ? WAIT_STREAM_BUFFER : WAIT_NOTIFICATION;
        task->waits_for = buffer ? self->state->objects.items[buffer - 1] : NULL;
    } else if (is_delayed) {
        task->wait = WAIT_DELAY;
    } else {
        return;
    }
    task->state = TASK_BLOCKED;
    if (!is_delayed)
        return;
    uint64_t left = (task->wake_tick - self->state->scheduler.ticks) & self->last_tick;
    /* With no suspended list, "for ever" is the longest timeout: 49 days at 1 kHz. */
    task->can_time_out = task->wait == WAIT_DELAY || context->can_wait_for_ever ||
                         self->last_tick <= UINT16_MAX || left <= self->last_tick / 2;
    task->has_ticks_left = task->can_time_out;
    task->ticks_left = task->can_time_out ? left : 0;
}

static void read_stack(struct freertos *self, struct task_stack *stack, struct value block)
{
    struct target *target = self->reader->target;
    struct value low = value_pointee(value_member(block, "pxStack"));
    struct value calls = value_member(block, "xMPUSettings.xSystemCallStackInfo");
    stack->paint = PAINT;
    stack->low = low.address;
    stack->pointer = member_number(block, "pxTopOfStack");
    stack->for_system_calls = (struct memory_range){calls.address, value_length(calls)};
    uint64_t length = freertos_block_length(self, stack->low);
    if (has_member(block, "pxEndOfStack")) {
        length = member_number(block, "pxEndOfStack") + value_length(low) - stack->low;
    } else if (!length && !memory_range_holds(self->heap, stack->low)) {
        /* A variable of the stack's own type that starts here may still hold several stacks. */
        struct value array = value_of_variable(target, target_variable_at(target, stack->low));
        if (array.address == stack->low &&
            value_length(value_element(array, 0)) <= sizeof(uint64_t))
            length = value_length(array);
    }
    stack->high = length && length <= UINT32_MAX ? stack->low + length : 0;
}

static enum task_role role_of(struct freertos *self, const struct task_context *context,
                              const struct kernel_task *task, struct value block)
{
    bool is_idle = member_number(block, "uxTaskAttributes") & ATTRIBUTE_IS_IDLE;
    for (uint64_t i = 0; i < MIN(value_count(context->idle_tasks), MAX_LISTS); i++)
        is_idle |= value_number(value_element(context->idle_tasks, i)) == task->address;
    /* The optimiser drops a handle that nothing reads. */
    const char *name = names_label(self->reader->target->names, task->name);
    if (is_idle || (!context->idle_tasks.type && !task->base_priority && !strncmp(name, "IDLE", 4)))
        return TASK_ROLE_IDLE;
    bool serves_timers = context->timer_task ? task->address == context->timer_task
                                             : self->timer_type && !strcmp(name, "Tmr Svc");
    return serves_timers ? TASK_ROLE_TIMER_SERVICE : TASK_ROLE_APPLICATION;
}

static void describe(struct freertos *self, const struct task_context *context,
                     struct kernel_task *task)
{
    struct value block = freertos_task(self, task->address);
    reader_name_task(self->reader, task, value_member(block, "pcTaskName"));
    task->priority = (int64_t)member_number(block, "uxPriority");
    task->wake_tick = member_number(block, "xStateListItem.xItemValue");
    task->base_priority = (int64_t)member_number(block, "uxBasePriority|uxPriority");
    task->role = role_of(self, context, task, block);
    task->is_cooperative = member_number(block, "xPreemptionDisable|uxPreemptionDisable");
    task->has_run_count = value_read(value_member(block, "ulRunTimeCounter"), &task->run_count);
    if (task->state == TASK_UNKNOWN)
        task->state = state_by_container(context, block);
    if (task->state == TASK_BLOCKED || task->state == TASK_SUSPENDED)
        read_wait(self, context, task, block);
    read_stack(self, &task->stack, block);
}

void freertos_describe_tasks(struct freertos *self)
{
    struct task_context context = {
        .idle_tasks = kernel_variable(self, "xIdleTaskHandles"),
        .timer_task = value_number(reader_variable(self->reader, "xTimerTaskHandle", "timers.c")),
        .can_wait_for_ever = kernel_variable(self, "xSuspendedTaskList").type,
    };
    if (!context.idle_tasks.type)
        context.idle_tasks = kernel_variable(self, "xIdleTaskHandle");
    for (size_t i = 0; i < COUNT_OF(task_lists); i++)
        context.lists[i] = kernel_variable(self, task_lists[i].name);
    for (size_t i = 0; i < self->state->tasks.count && job_continue(self->reader->job); i++)
        describe(self, &context, self->state->tasks.items[i]);
    read_saved_contexts(self->reader, layouts, COUNT_OF(layouts));
    bool has_trace_facility = has_member(freertos_task(self, 0), "uxTCBNumber");
    measure_stacks(self->reader, (struct stack_paint){.is_certain = has_trace_facility});
}

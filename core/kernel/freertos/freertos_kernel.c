/* FreeRTOS 9 to 11. A member's presence reveals its option, so nothing here asks for a version. */
#include <stdlib.h>

#include "base/pattern.h"
#include "kernel/freertos/freertos.h"

static bool is_item_of(const struct linked_list *list, struct value item)
{
    return member_number(item, CONTAINER) == list->mark;
}

bool freertos_walk(struct freertos *self, struct value list, const char *name, bool is_unguarded)
{
    struct linked_list links = {
        .name = name,
        .address = list.address,
        .head = value_member(list, "xListEnd"),
        .next = "pxNext",
        .previous = "pxPrevious",
        .has_count = true,
        .count = member_number(list, "uxNumberOfItems"),
        .holds = is_item_of,
        .mark = list.address,
        .is_unguarded = is_unguarded,
    };
    return linked_list_walk(self->reader, &links, &self->nodes);
}

static uint64_t number_named(struct freertos *self, const char *name)
{
    return value_number(reader_variable(self->reader, name, "tasks.c,port.c"));
}

static void read_scheduler(struct freertos *self, struct value current, struct value ticks)
{
    struct kernel_reader *reader = self->reader;
    struct kernel_scheduler *scheduler = &self->state->scheduler;
    scheduler->cores = (unsigned)value_count(current);
    scheduler->has_ticks = value_read(ticks, &scheduler->ticks);
    /* The optimiser may drop a flag that nothing reads. */
    struct value is_running = reader_variable(reader, "xSchedulerRunning", "tasks.c");
    scheduler->started = is_running.type ? value_number(is_running) : scheduler->ticks;
    scheduler->tick_bits = 8 * (unsigned)MIN(value_length(ticks), 8);
    scheduler->pended_ticks =
        number_named(self, "xPendedTicks") | number_named(self, "uxPendedTicks");
    self->last_tick = UINT64_MAX >> (64 - scheduler->tick_bits);

    /* ESP-IDF has a count for each core. */
    struct value suspended = reader_variable(reader, "uxSchedulerSuspended", "tasks.c");
    size_t busy_cores = 0;
    for (unsigned core = 0; core < scheduler->cores; core++) {
        struct value task = value_pointee(value_element(current, core));
        scheduler->suspended =
            MAX(scheduler->suspended, value_number(value_element(suspended, core)));
        scheduler->is_changing |= member_number(task, "uxCriticalNesting") != 0;
        busy_cores += member_number(task, "uxPriority") != 0;
    }
    /* Tickless idle sleeps with the scheduler suspended, and has left every list whole. */
    if (!busy_cores && pattern_list_matches("*SuppressTicksAndSleep*", reader->function))
        scheduler->suspended = 0;
    else
        scheduler->is_changing |=
            !scheduler->started || scheduler->suspended || (scheduler->cores > 1 && busy_cores) ||
            number_named(self, "uxCriticalNesting") || number_named(self, "ulCriticalNesting") ||
            number_named(self, "xCriticalNesting") ||
            reader_may_be_in_critical_section(reader, !busy_cores);
}

/* The tags have changed over the versions, and the types of unused kinds may be absent. */
static struct program_type *either_record(struct target *target, const char *tag, const char *old)
{
    struct program_type *type = target_record(target, tag);
    return type ? type : target_record(target, old);
}

static void read_freertos(struct kernel_reader *reader)
{
    static const char *const of_task[] = {"pxTopOfStack",
                                          "xStateListItem.pvOwner",
                                          "xEventListItem.xItemValue",
                                          "uxPriority",
                                          "pxStack",
                                          NULL};
    static const char *const of_list[] = {"uxNumberOfItems", "xListEnd.pxNext", NULL};
    static const char *const none[] = {NULL};
    struct target *target = reader->target;
    struct value current = freertos_current_tasks(reader);
    struct value task = value_pointee(value_element(current, 0));
    struct value ready = reader_variable(reader, "pxReadyTasksLists", "tasks.c");
    struct value ticks = reader_variable(reader, "xTickCount", "tasks.c");
    if (!reader_requires(reader, task, "TCB_t", of_task) ||
        !reader_requires(reader, value_element(ready, 0), "pxReadyTasksLists", of_list) ||
        !reader_requires(reader, ticks, "xTickCount", none) ||
        !reader_can_read(reader, ready, "pxReadyTasksLists"))
        return;
    struct freertos self = {
        .reader = reader,
        .state = reader->state,
        .task_type = task.type,
        .list_type = value_element(ready, 0).type,
        .queue_type = target_record(target, "QueueDefinition"),
        .event_group_type = either_record(target, "EventGroupDef_t", "xEventGroupDefinition"),
        .stream_buffer_type = either_record(target, "StreamBufferDef_t", "xSTREAM_BUFFER"),
        .timer_type = target_record(target, "tmrTimerControl"),
    };
    read_scheduler(&self, current, ticks);
    freertos_read_heap(&self);
    freertos_find_tasks(&self);
    freertos_find_objects(&self);
    freertos_describe_tasks(&self);
    freertos_name_remaining_objects(&self);
    freertos_check_objects(&self);
    id_map_free(&self.stream_waits);
    free(self.nodes.items);
}

static const struct kernel_code own_code[] = {
    {"tasks.c,queue.c,timers.c,event_groups.c,stream_buffer.c,list.c",
     "?Task*,??Task*,???Task*,?Queue*,??Queue*,?Timer*,?EventGroup*,?StreamBuffer*,?List*,??List*"},
    {"tasks.c,queue.c,timers.c,event_groups.c,stream_buffer.c", "prv*"},
    {"heap_?.c,port.c,portasm.c,portmacro*.h,mpu_wrappers*.c,cmsis_os.c,cmsis_os2.c", "*"},
    {"*.s", "?Port*,PendSV_Handler,SVC_Handler,MPU_*"},
    {"cmsis_gcc*.h,cmsis_clang*.h,cmsis_armclang*.h", "__?SB,__*_BASEPRI*"},
    {0},
};

static const struct failure_hook failure_hooks[] = {
    {.function = "vAssertCalled", .kind = FAILURE_ASSERTION},
    {.function = "vApplicationStackOverflowHook",
     .kind = FAILURE_STACK_OVERFLOW,
     .is_given_task_name = true},
    {.function = "vApplicationMallocFailedHook", .kind = FAILURE_MALLOC},
    {.function = "prvTaskExitError", .kind = FAILURE_TASK_RETURNED, .is_secondary = true},
    {0},
};

static const struct fatal_reason no_fatal_reasons[] = {{0}};

static const struct kernel_traits traits = {
    .name = "FreeRTOS",
    .own_code = own_code,
    .failure_hooks = failure_hooks,
    .fatal_reasons = no_fatal_reasons,
    .how_to_paint_stacks = "INCLUDE_uxTaskGetStackHighWaterMark",
};

static const char *const symbols[] = {"pxCurrentTCB", "pxCurrentTCBs", NULL};

const struct kernel freertos_kernel = {&traits, symbols, read_freertos};

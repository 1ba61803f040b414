/* ThreadX 6: its scheduler and its threads. */
#include <stdlib.h>

#include "base/pattern.h"
#include "kernel/reader/task_stacks.h"
#include "kernel/reader/variable_search.h"
#include "kernel/threadx/threadx.h"

enum { PAINT = 0xEF, PENDSV = 14 };
#define INITIALISING 0xF0F0F0F0U
#define WAIT_FOREVER 0xFFFFFFFFU
#define CPUID_ADDRESS 0xE000ED00U

static const struct created_kind threads = {"thread", "thread", 0x54485244};

/* By tx_thread_state. */
static const struct thread_state {
    enum task_state state;
    enum wait_kind wait;
} thread_states[] = {
    {TASK_READY, WAIT_NONE},
    {TASK_DELETED, WAIT_NONE}, /* completed */
    {TASK_DELETED, WAIT_NONE}, /* terminated */
    {TASK_SUSPENDED, WAIT_NONE},
    {TASK_BLOCKED, WAIT_DELAY},
    {TASK_BLOCKED, WAIT_QUEUE_RECEIVE}, /* or to send */
    {TASK_BLOCKED, WAIT_SEMAPHORE},
    {TASK_BLOCKED, WAIT_EVENT_GROUP},
    {TASK_BLOCKED, WAIT_MEMORY},
    {TASK_BLOCKED, WAIT_MEMORY},
    {TASK_BLOCKED, WAIT_OTHER}, /* a driver */
    {TASK_BLOCKED, WAIT_OTHER}, /* FileX */
    {TASK_BLOCKED, WAIT_OTHER}, /* NetX */
    {TASK_BLOCKED, WAIT_MUTEX},
    {TASK_READY, WAIT_NONE}, /* its priority is being changed */
};

/* The second is for the cores that can store only low registers, such as the M0. */
static const struct context_layout layouts[] = {{0, 1, 5, 9, 1, NOT_SAVED},
                                                {0, 5, 1, 9, 1, NOT_SAVED}};

static void read_scheduler(struct kernel_reader *reader, struct value current)
{
    struct kernel_scheduler *scheduler = &reader->state->scheduler;
    struct value ticks = threadx_variable(reader, "_tx_timer_system_clock");
    struct value stage = value_element(threadx_variable(reader, "_tx_thread_system_state"), 0);
    scheduler->low_priority_number_wins = true;
    scheduler->cores = (unsigned)value_count(current);
    scheduler->started = value_number(stage) < INITIALISING;
    scheduler->has_ticks = value_read(ticks, &scheduler->ticks);
    scheduler->tick_bits = 8 * (unsigned)MIN(value_length(ticks), 8);
    bool is_idle = reader->exception == PENDSV && !value_number(current) && scheduler->cores == 1;
    scheduler->is_changing = !scheduler->started || scheduler->cores > 1 ||
                             value_number(threadx_variable(reader, "_tx_thread_preempt_disable")) ||
                             (!is_idle && reader_may_be_in_critical_section(reader, false));
}

static void read_thread(struct kernel_reader *reader, struct kernel_task *task, struct value block)
{
    uint64_t state = member_number(block, "tx_thread_state");
    if (state < COUNT_OF(thread_states)) {
        task->state = thread_states[state].state;
        task->wait = thread_states[state].wait;
    }
    reader_name_task(reader, task, value_member(block, "tx_thread_name"));
    task->priority = (int64_t)member_number(block, "tx_thread_priority");
    task->base_priority =
        (int64_t)member_number(block, "tx_thread_user_priority|tx_thread_priority");
    task->is_cooperative =
        (int64_t)member_number(block, "tx_thread_preempt_threshold") < task->priority;
    task->entry = member_number(block, "tx_thread_entry") & ~(uint64_t)1;
    task->has_run_count = value_read(value_member(block, "tx_thread_run_count"), &task->run_count);
    /* A thread is given what it waited for, and loses its cleanup, a moment before it is resumed.
     */
    struct value cleanup = value_member(block, "tx_thread_suspend_cleanup");
    if (task->wait && task->wait != WAIT_DELAY && cleanup.type && !value_number(cleanup)) {
        task->state = TASK_READY;
        task->wait = WAIT_NONE;
    }
    task->never_started = task->state == TASK_SUSPENDED && task->has_run_count && !task->run_count;
    task->stack.low = member_number(block, "tx_thread_stack_start");
    task->stack.high = member_number(block, "tx_thread_stack_end") + 1;
    task->stack.pointer = member_number(block, "tx_thread_stack_ptr");
    /* An option gives each thread a paint of its own. */
    uint8_t paint = (uint8_t)member_number(block, "tx_thread_stack_fill_value");
    task->stack.paint = paint ? paint : PAINT;
}

static void read_wait(struct kernel_reader *reader, const struct timer_wheel *wheel,
                      struct kernel_task *task, struct value block)
{
    struct value timer = value_member(block, "tx_thread_timer");
    task->has_ticks_left = member_number(timer, "tx_timer_internal_list_head");
    task->ticks_left = task->has_ticks_left ? threadx_ticks_left(wheel, timer) : 0;
    /* A timer is off the wheel while it expires. */
    task->can_time_out =
        task->has_ticks_left ||
        (timer.type && member_number(timer, "tx_timer_internal_remaining_ticks") != WAIT_FOREVER &&
         (task->wait == WAIT_DELAY || reader->state->scheduler.is_changing ||
          value_number(threadx_variable(reader, "_tx_timer_expired_timer_ptr")) == timer.address));
    uint64_t address = member_number(block, "tx_thread_suspend_control_block");
    if (task->wait == WAIT_DELAY || !address)
        return;
    task->waits_for = kernel_object_at(reader->state, address);
    if (!task->waits_for && task->wait == WAIT_OTHER) {
        const struct program_variable *variable = target_variable_at(reader->target, address);
        task->waits_for = reader_add_object(reader, address, OBJECT_OTHER, "object");
        if (variable && variable->address == address)
            reader_note_variable(reader, address, variable->name);
    }
    /* A queue has one list for both ways, and only a full one keeps senders waiting. */
    if (task->wait == WAIT_QUEUE_RECEIVE && task->waits_for && task->waits_for->count)
        task->wait = WAIT_QUEUE_SEND;
}

static void mark_running(struct kernel_reader *reader, struct value current)
{
    struct kernel_state *state = reader->state;
    for (unsigned core = 0; state->scheduler.started && core < state->scheduler.cores; core++) {
        struct kernel_task *task =
            kernel_task_at(state, value_number(value_element(current, core)));
        if (task) {
            task->state = TASK_RUNNING;
            task->wait = WAIT_NONE;
            task->core = core;
        }
    }
}

static void read_stacks(struct kernel_reader *reader)
{
    enum { ARCHITECTURE_SHIFT = 16, ARCHITECTURE_MASK = 0xF, BASELINE = 0xC };
    uint32_t cpuid = 0;
    if (reader->has_exception && target_read_device(reader->target, CPUID_ADDRESS, &cpuid) && cpuid)
        read_saved_contexts(
            reader, &layouts[(cpuid >> ARCHITECTURE_SHIFT & ARCHITECTURE_MASK) == BASELINE], 1);
    else
        read_saved_contexts(reader, layouts, COUNT_OF(layouts));
    measure_stacks(reader, (struct stack_paint){0});
}

static unsigned is_control_block(const char *tag)
{
    return pattern_list_matches("TX_*_STRUCT", tag);
}

static void note_control_block(struct variable_search *search, unsigned sought, struct value value,
                               const char *path)
{
    (void)sought;
    reader_note_variable(search->reader, value.address, path);
}

static void name_the_nameless(struct kernel_reader *reader)
{
    struct kernel_state *state = reader->state;
    bool are_all_named = true;
    for (size_t i = 0; i < state->tasks.count; i++)
        are_all_named &= state->tasks.items[i]->name_origin == NAMED_BY_KERNEL;
    for (size_t i = 0; i < state->objects.count; i++)
        are_all_named &= state->objects.items[i]->name_origin == NAMED_BY_KERNEL;
    struct variable_search search = {reader, is_control_block, note_control_block, ""};
    if (!are_all_named)
        variable_search_run(&search);
}

static void read_threadx(struct kernel_reader *reader)
{
    static const char *const of_thread[] = {"tx_thread_state", "tx_thread_priority",
                                            "tx_thread_created_next", "tx_thread_stack_ptr", NULL};
    struct kernel_state *state = reader->state;
    struct value current = threadx_variable(reader, "_tx_thread_current_ptr");
    struct value first = threadx_variable(reader, "_tx_thread_created_ptr");
    struct value block = value_pointee(first);
    if (!reader_requires(reader, block, "TX_THREAD", of_thread) ||
        !reader_can_read(reader, first, "_tx_thread_created_ptr"))
        return;
    read_scheduler(reader, current);

    struct list_nodes nodes = {0};
    state->may_lack_tasks = !threadx_walk(reader, &threads, &nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        struct kernel_task *task = reader_add_task(reader, nodes.items[i].address);
        if (task)
            read_thread(reader, task, nodes.items[i]);
    }
    struct kernel_task *timers =
        kernel_task_at(state, threadx_variable(reader, "_tx_timer_thread").address);
    if (timers)
        timers->role = TASK_ROLE_TIMER_SERVICE;
    mark_running(reader, current);
    threadx_read_objects(reader, &nodes);
    free(nodes.items);

    struct timer_wheel wheel = threadx_timer_wheel(reader);
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_task *task = state->tasks.items[i];
        if (task->state == TASK_BLOCKED)
            read_wait(reader, &wheel, task, value_at(reader->target, block.type, task->address));
    }
    read_stacks(reader);
    name_the_nameless(reader);
}

static const struct kernel_code own_code[] = {
    {"*", "_tx_*,_txe_*,_txm_*,__tx_*"},
    {"tx_port.h,tx_thread_schedule.s,tx_timer_interrupt.s,cmsis_os2.c", "*"},
    {0},
};

static const struct failure_hook failure_hooks[] = {
    {.function = "_tx_thread_stack_error_handler", .kind = FAILURE_STACK_OVERFLOW},
    {0},
};

static const struct fatal_reason no_fatal_reasons[] = {{0}};

static const struct kernel_traits traits = {
    .name = "ThreadX",
    .own_code = own_code,
    .failure_hooks = failure_hooks,
    .fatal_reasons = no_fatal_reasons,
    .thread_start = "_tx_thread_shell_entry",
    .mutexes_are_recursive = true,
    .idles_in_handler = true,
    .inheritance_is_optional = true,
    .how_to_paint_stacks = "TX_ENABLE_STACK_CHECKING",
};

static const char *const symbols[] = {"_tx_thread_created_ptr", NULL};

const struct kernel threadx_kernel = {&traits, symbols, read_threadx};

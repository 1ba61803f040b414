/* Zephyr's threads: their states, their stacks and the registers that they saved. */
#include <string.h>

#include "kernel/reader/task_stacks.h"
#include "kernel/zephyr/zephyr.h"

enum thread_bit {
    THREAD_DUMMY = 1,
    THREAD_PENDING = 2,
    THREAD_ASLEEP = 4, /* before 4.1, only when it has not been started */
    THREAD_DEAD = 8,
    THREAD_SUSPENDED = 16 /* before 4.1, also when it sleeps */
};

enum { PAINT = 0xAA, WORD = 4 };
#define SENTINEL 0xF0F0F0F0U
#define PRIVILEGED_STACK_REACH (8 * KIB)

/* A variable that no thread was ever created in holds zeros, or anything at all. */
static bool was_created(struct zephyr *self, struct value thread)
{
    struct value joiners = value_member(thread, "join_queue.waitq");
    if (!is_readable_record(self->reader, thread))
        return false;
    if (has_member(joiners, "next"))
        return member_number(value_pointee(value_member(joiners, "next")), "prev") ==
                   joiners.address ||
               (self->state->scheduler.is_changing && member_number(joiners, "next"));
    return member_number(thread, "base.thread_state") ||
           member_number(thread, "switch_handle|callee_saved.psp|callee_saved.sp");
}

bool zephyr_has_ended(struct zephyr *self, uint64_t address)
{
    return member_number(zephyr_thread(self, address), "base.thread_state") & THREAD_DEAD;
}

struct kernel_task *zephyr_add_thread(struct zephyr *self, uint64_t address)
{
    struct value thread = zephyr_thread(self, address);
    if (!was_created(self, thread) ||
        member_number(thread, "base.thread_state") & (THREAD_DUMMY | THREAD_DEAD))
        return NULL;
    return reader_add_task(self->reader, address);
}

static bool walk_monitor_list(struct zephyr *self, struct value first)
{
    struct kernel_reader *reader = self->reader;
    reader->walks++;
    for (struct value thread = value_pointee(first); thread.address && job_ok(reader->job);
         thread = value_pointee(value_member(thread, "next_thread"))) {
        bool loops = id_map_get(&reader->visits, thread.address) == reader->walks;
        if (loops || !was_created(self, thread)) {
            if (is_wild_pointer(reader, thread.address) || is_readable_record(reader, thread))
                reader_add_damage(
                    reader, "_kernel.threads", first.address,
                    loops ? "loops, and never ends" : "has a link to what is no thread", false);
            return false;
        }
        id_map_set(reader->job, &reader->visits, thread.address, reader->walks);
        zephyr_add_thread(self, thread.address);
    }
    return first.type;
}

void zephyr_find_threads(struct zephyr *self, struct value first)
{
    struct kernel_state *state = self->state;
    self->has_all_threads = walk_monitor_list(self, first);
    state->may_lack_tasks = !self->has_all_threads;
    for (unsigned core = 0; core < state->scheduler.cores; core++) {
        struct value cpu = value_element(self->cpus, core);
        struct value current = value_pointee(value_member(cpu, "current"));
        struct kernel_task *idle = zephyr_add_thread(self, member_number(cpu, "idle_thread"));
        if (idle)
            idle->role = TASK_ROLE_IDLE;
        /* A thread that ends is marked before the switch away from it, and runs until then. */
        struct kernel_task *task =
            is_readable_record(self->reader, current) &&
                    !(member_number(current, "base.thread_state") & THREAD_DUMMY)
                ? reader_add_task(self->reader, current.address)
                : NULL;
        if (task) {
            task->state = TASK_RUNNING;
            task->core = core;
        }
    }
}

static void read_state(struct zephyr *self, struct kernel_task *task, struct value thread)
{
    struct value timeout = value_member(thread, "base.timeout");
    uint64_t bits = member_number(thread, "base.thread_state") &
                    (THREAD_PENDING | THREAD_ASLEEP | THREAD_SUSPENDED);
    bool has_timeout = zephyr_timeout_is_set(timeout);
    if (bits == THREAD_PENDING)
        zephyr_find_wait(self, task);
    else if (has_timeout && (bits == THREAD_ASLEEP || bits == THREAD_SUSPENDED))
        task->wait = WAIT_DELAY;
    task->state = task->wait ? TASK_BLOCKED : bits ? TASK_SUSPENDED : TASK_READY;
    task->can_time_out = task->wait && has_timeout;
    task->has_ticks_left =
        task->can_time_out && zephyr_ticks_left(self, timeout, &task->ticks_left);
    if (task->has_ticks_left)
        task->progress = self->state->scheduler.ticks + task->ticks_left;
}

/* With CONFIG_USE_SWITCH: any floating-point state, a stack limit, apsr, r0 to r12, lr and pc. */
static void read_switch_frame(struct zephyr *self, struct kernel_task *task)
{
    enum { FLOAT_WORDS = 33, WORDS = 16, LR_WORD = 14, PC_WORD = 15 };
    struct target *target = self->reader->target;
    struct value outer = value_at(target, target_record(target, "z_frame"), task->stack.pointer);
    struct value frame = value_at(target, target_record(target, "switch_frame"), outer.address);
    struct value has_floats = value_member(outer, "have_fpu");
    if (has_floats.type)
        frame.address += value_number(has_floats) ? (1U + FLOAT_WORDS) * WORD : 1U * WORD;
    struct value first = value_member(frame, "apsr");
    uint64_t words[WORDS];
    for (unsigned i = 0; i < WORDS; i++) {
        if (!first.type || !target_peek_number(target, first.address + i * WORD, WORD, &words[i]))
            return;
    }
    struct register_set *registers = &task->registers;
    for (unsigned i = 0; i < ARM_SP; i++)
        register_set_put(registers, i, words[1 + i]);
    registers->status = (uint32_t)words[0];
    registers->pc = words[PC_WORD] & ~(uint64_t)1;
    registers->sp = first.address + (uint64_t)WORDS * WORD;
    register_set_put(registers, ARM_LR, words[LR_WORD]);
    register_set_put(registers, ARM_SP, registers->sp);
    register_set_put(registers, ARM_PC, registers->pc);
}

static void read_registers(struct zephyr *self, struct kernel_task *task, struct value thread)
{
    enum { FIRST_SAVED = 4, SAVED = 8, PLAIN_RETURN = 0xFD };
    struct value saved = value_member(thread, "callee_saved");
    if (has_member(thread, "switch_handle")) {
        read_switch_frame(self, task);
    } else if (has_member(saved, "v8")) {
        for (unsigned i = 0; i < SAVED; i++) {
            const char name[] = {'v', (char)('1' + i), '\0'};
            register_set_put(&task->registers, FIRST_SAVED + i, member_number(saved, name));
        }
        uint32_t low_byte = (uint8_t)member_number(thread, "arch.mode_exc_return");
        read_stacked_registers(self->reader, task->stack.pointer,
                               0xFFFFFF00U | (low_byte ? low_byte : PLAIN_RETURN),
                               &task->registers);
    }
}

/* K_THREAD_DEFINE leaves a record in flash, which has what the options may have left out. */
static struct value static_record(struct zephyr *self, uint64_t address)
{
    static const char prefix[] = "_k_thread_obj_";
    const struct program_variable *variable = target_variable_at(self->reader->target, address);
    if (!variable || strncmp(variable->name, prefix, strlen(prefix)) != 0)
        return (struct value){0};
    char name[READER_NAME_ROOM];
    snprintf(name, sizeof name, "_k_thread_data_%s", variable->name + strlen(prefix));
    return reader_variable(self->reader, name, "*");
}

/* The array of stack elements that holds the address, which may be one row of several. */
static struct value stack_around(struct target *target, uint64_t address)
{
    struct value stack = value_of_variable(target, target_variable_at(target, address));
    uint64_t row = value_length(value_element(stack, 0));
    if (row > 1)
        stack = value_element(stack, (address - stack.address) / row);
    const struct program_type *element = type_resolved(target, value_element(stack, 0).type);
    return element && !strcmp(element->name, "z_thread_stack_element") ? stack : (struct value){0};
}

static void read_stack(struct zephyr *self, struct kernel_task *task, struct value thread)
{
    struct task_stack *stack = &task->stack;
    uint64_t privileged = member_number(thread, "arch.priv_stack_start");
    stack->paint = PAINT;
    stack->pointer = member_number(thread, "switch_handle|callee_saved.psp|callee_saved.sp");
    stack->for_system_calls =
        (struct memory_range){privileged, privileged ? PRIVILEGED_STACK_REACH : 0};
    stack->low = member_number(thread, "stack_info.start");
    stack->high = stack->low + member_number(thread, "stack_info.size");
    task->entry = member_number(thread, "entry.pEntry");
    struct value record =
        stack->low && task->entry ? (struct value){0} : static_record(self, task->address);
    task->entry = (task->entry ? task->entry : member_number(record, "init_entry")) & ~(uint64_t)1;
    if (stack->low)
        return;
    uint64_t within = record.type ? member_number(record, "init_stack") : stack->pointer;
    struct value array = stack_around(self->reader->target, within);
    stack->low = array.address;
    stack->high = array.address + value_length(array);
}

void zephyr_describe_threads(struct zephyr *self)
{
    struct kernel_reader *reader = self->reader;
    struct trc_symbol start = {0};
    target_find_symbol(reader->target, "z_thread_entry", &start);
    for (size_t i = 0; i < self->state->tasks.count && job_continue(reader->job); i++) {
        struct kernel_task *task = self->state->tasks.items[i];
        struct value thread = zephyr_thread(self, task->address);
        reader_name_task(reader, task, value_member(thread, "name"));
        task->priority = task->base_priority = (int64_t)member_number(thread, "base.prio");
        task->is_cooperative = task->priority < 0;
        task->has_run_count =
            value_read(value_member(thread, "base.usage.total"), &task->run_count);
        if (id_map_get(&self->work_threads, task->address))
            task->role = TASK_ROLE_WORK_QUEUE;
        read_stack(self, task, thread);
        if (task->state == TASK_RUNNING)
            continue;
        read_registers(self, task, thread);
        read_state(self, task, thread);
        task->never_started = task->state == TASK_SUSPENDED && task->registers.known &&
                              task->registers.pc == start.address;
    }
    measure_stacks(reader, (struct stack_paint){.guard = SENTINEL});
}

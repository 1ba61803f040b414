#include "kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "decode/trace.h"
#include "kernel/reader/reader.h"
#include "kernel/reader/tick_rate.h"
#include "target/cortex_m/exception_frame.h"
#include "target/unwinder.h"

const struct kernel *kernel_detect(struct target *target)
{
    struct trc_symbol symbol;
    for (const struct kernel *const *kernel = kernels; *kernel; kernel++) {
        for (const char *const *name = (*kernel)->symbols; *name; name++) {
            if (target_find_symbol(target, *name, &symbol))
                return *kernel;
        }
    }
    return NULL;
}

static void look_at_processor(struct kernel_reader *reader)
{
    struct target *target = reader->target;
    uint64_t status = 0, primask = 0, basepri = 0, faultmask = 0, pc = 0;
    reader->has_exception = target_register(target, "xpsr", &status);
    reader->exception = status & XPSR_EXCEPTION;
    reader->has_masks = target_register(target, "primask", &primask);
    target_register(target, "basepri", &basepri);
    target_register(target, "faultmask", &faultmask);
    reader->is_masked = primask || basepri || faultmask;
    reader->function = "";
    if (!target_register(target, "pc", &pc))
        return;
    /* With -flto the kernel's code is inlined into the application's, and the reverse. */
    const struct kernel_traits *traits = reader->state->traits;
    for (const struct code_scope *scope = target_scope_at(target, pc); scope;
         scope = scope->outer) {
        reader->function = names_label(target->names, scope->function);
        reader->is_in_kernel |=
            kernel_owns_code(traits, reader->function, "") ||
            kernel_owns_code(traits, reader->function, names_label(target->names, scope->file));
    }
}

static int compare_urgency(int64_t a, int64_t b, const struct kernel_task *left,
                           const struct kernel_task *right)
{
    if (a != b)
        return a < b ? -1 : 1;
    return left->address < right->address ? -1 : left->address > right->address;
}

static int lowest_number_first(const void *left, const void *right)
{
    const struct kernel_task *a = *(struct kernel_task *const *)left;
    const struct kernel_task *b = *(struct kernel_task *const *)right;
    return compare_urgency(a->base_priority, b->base_priority, a, b);
}

static int highest_number_first(const void *left, const void *right)
{
    const struct kernel_task *a = *(struct kernel_task *const *)left;
    const struct kernel_task *b = *(struct kernel_task *const *)right;
    return compare_urgency(b->base_priority, a->base_priority, a, b);
}

static void sort_tasks(struct kernel_reader *reader)
{
    struct kernel_state *state = reader->state;
    if (state->tasks.count)
        qsort(state->tasks.items, state->tasks.count, sizeof(struct kernel_task *),
              state->scheduler.low_priority_number_wins ? lowest_number_first
                                                        : highest_number_first);
    for (size_t i = 0; i < state->tasks.count; i++)
        id_map_set(reader->job, &state->task_numbers, state->tasks.items[i]->address,
                   (uint32_t)i + 1);
}

static void list_waiters(struct kernel_reader *reader)
{
    struct kernel_state *state = reader->state;
    for (size_t i = 0; i < state->tasks.count; i++) {
        if (state->tasks.items[i]->waits_for)
            state->tasks.items[i]->waits_for->waiter_count++;
    }
    for (size_t i = 0; i < state->objects.count; i++) {
        struct kernel_object *object = state->objects.items[i];
        if (object->waiter_count)
            object->waiters = arena_take(reader->job, &state->memory,
                                         object->waiter_count * sizeof(struct kernel_task *));
        object->waiter_count = 0;
    }
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_object *object = state->tasks.items[i]->waits_for;
        if (object && object->waiters)
            object->waiters[object->waiter_count++] = state->tasks.items[i];
    }
}

static void name_by_variable(struct kernel_reader *reader, uint64_t address, trc_name *name,
                             enum name_origin *origin)
{
    if (*origin == NAMED_BY_ADDRESS && id_map_get(&reader->variable_names, address)) {
        *name = reader_variable_name(reader, address);
        *origin = NAMED_BY_VARIABLE;
    }
}

/* A reader has put in the counts and the times that it knows of. */
static void add_to_progress(struct kernel_reader *reader, struct kernel_task *task)
{
    enum { TOP_OF_STACK = 256, WAITING_CALLS_FRAME = 40 };
    uint8_t top[TOP_OF_STACK];
    const struct task_stack *stack = &task->stack;
    /* Where the stack's top is unknown, the call that waits is still on it, with when it began. */
    bool is_in_call = task->registers.known && task->waits_for;
    uint64_t end =
        stack->high || !is_in_call ? stack->high : task->registers.sp + WAITING_CALLS_FRAME;
    size_t length = end > stack->pointer ? (size_t)MIN(end - stack->pointer, sizeof top) : 0;
    if (length && target_peek(reader->target, stack->pointer, top, length))
        task->progress = hash_pair(task->progress, hash_bytes(top, length));
    task->progress = hash_pair(task->progress, task->wake_tick);
    task->progress = hash_pair(hash_pair(task->progress, task->run_count), stack->pointer);
    task->progress = hash_pair(task->progress,
                               hash_bytes(task->registers.values, sizeof task->registers.values));
}

/* Where mutexes are recursive, such a task has been handed the mutex and is about to be woken. */
static void end_wait_for_own_mutex(const struct kernel_state *state, struct kernel_task *task)
{
    if (!state->traits->mutexes_are_recursive || !task->waits_for || task->waits_for->owner != task)
        return;
    task->state = TASK_READY;
    task->wait = WAIT_NONE;
    task->waits_for = NULL;
    task->can_time_out = task->has_ticks_left = false;
}

/* SysTick is then loaded with the length of the sleep. */
static bool sleeps_without_ticks(const struct kernel_state *state)
{
    const struct kernel_task *task = kernel_running_task(state, 0);
    return state->scheduler.suspended && task && task->role == TASK_ROLE_IDLE;
}

static void finish(struct kernel_reader *reader)
{
    struct kernel_state *state = reader->state;
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_task *task = state->tasks.items[i];
        name_by_variable(reader, task->address, &task->name, &task->name_origin);
        add_to_progress(reader, task);
        end_wait_for_own_mutex(state, task);
    }
    for (size_t i = 0; i < state->objects.count; i++) {
        struct kernel_object *object = state->objects.items[i];
        name_by_variable(reader, object->address, &object->name, &object->name_origin);
        if (object->owner)
            object->owner_name = object->owner->name;
    }
    sort_tasks(reader);
    list_waiters(reader);
    if (!state->scheduler.tick_hz && state->scheduler.started && reader->has_exception &&
        !sleeps_without_ticks(state))
        state->scheduler.tick_hz = tick_rate_of_systick(reader->target);
}

bool kernel_read(struct target *target, struct kernel_state *state)
{
    const struct kernel *kernel = kernel_detect(target);
    if (!kernel)
        return job_ok(target->job);
    struct kernel_reader reader = {.job = target->job, .target = target, .state = state};
    state->traits = kernel->traits;
    state->scheduler.cores = 1;
    look_at_processor(&reader);
    kernel->read(&reader);
    finish(&reader);
    id_map_free(&reader.variable_names);
    id_map_free(&reader.visits);
    return job_ok(target->job);
}

/* A recorder knows an object by its address, or by a number, as in "queue #3". */
static uint64_t address_of(const struct id_map *numbered, const struct kernel_state *state,
                           const char *handle, enum object_class type)
{
    const char *mark = strchr(handle, '#');
    uint64_t number = 0;
    if (!parse_number(mark ? mark + 1 : handle, &number) || !mark)
        return number;
    uint32_t place = id_map_get(numbered, hash_pair(type, number));
    return place ? state->objects.items[place - 1]->address : 0;
}

static void offer_name(struct kernel_state *state, trc_name name, uint64_t address)
{
    struct kernel_task *task = kernel_task_at(state, address);
    struct kernel_object *object = task ? NULL : kernel_object_at(state, address);
    if (task && task->name_origin < NAMED_BY_RECORDER) {
        task->name = name;
        task->name_origin = NAMED_BY_RECORDER;
    } else if (object && object->name_origin < NAMED_BY_RECORDER) {
        object->name = name;
        object->name_origin = NAMED_BY_RECORDER;
    }
}

/* By its name, since a recorder that numbers its tasks does not give their addresses. */
static void mark_recorders_task(struct kernel_state *state, const struct trc_names *names,
                                trc_name name)
{
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_task *task = state->tasks.items[i];
        if (!strcmp(names_label(names, task->name), names_label(names, name)))
            task->role = TASK_ROLE_RECORDER;
    }
}

void kernel_take_names(struct kernel_state *state, const struct trace *trace)
{
    const struct trc_names *names = &trace->names;
    struct id_map numbered = {0};
    for (size_t i = 0; i < state->objects.count; i++) {
        const struct kernel_object *object = state->objects.items[i];
        if (object->recorder_number)
            id_map_set(trace->job, &numbered, hash_pair(object->type, object->recorder_number),
                       (uint32_t)i + 1);
    }
    for (size_t i = 0; i < trace->info.objects.count && !trace->info.maybe_earlier_run; i++) {
        const struct object_info *row = &trace->info.objects.items[i];
        const char *handle = names_label(names, names_identity(names, row->name));
        if (names_identity(names, row->name) != row->name)
            offer_name(state, row->name, address_of(&numbered, state, handle, row->type));
        if (names_role(names, row->name) == NAME_IS_RECORDERS_TASK)
            mark_recorders_task(state, names, row->name);
    }
    id_map_free(&numbered);
    for (size_t i = 0; i < state->objects.count; i++) {
        struct kernel_object *object = state->objects.items[i];
        if (object->owner)
            object->owner_name = object->owner->name;
    }
}

#include "kernel/reader/task_stacks.h"

#include <string.h>

#include "base/cursor.h"
#include "target/cortex_m/exception_frame.h"

enum { WORD = 4, SAVED_FLOATS = 16, RETURNS_TO_THREAD = 0xC, RETURNS_WITHOUT_FLOATS = 0x10 };
enum { FIRST_FAULT_EXCEPTION = 3, LAST_FAULT_EXCEPTION = 7, CONTROL_USES_PSP = 2 };
#define PLAIN_EXC_RETURN 0xFFFFFFFDU
#define MAX_STACK_SIZE (16 * MIB)
/* A pointer further below its stack than this has been overwritten, and has not run there. */
#define MAX_OVERRUN (64 * KIB)

static uint32_t word_at(struct kernel_reader *reader, uint64_t base, int index)
{
    uint64_t word = 0;
    target_peek_number(reader->target, base + (uint64_t)((int64_t)index * WORD), WORD, &word);
    return (uint32_t)word;
}

/* `copy` is where the frame's words are, and `address` where they were stacked. */
static bool unstack(struct kernel_reader *reader, uint64_t copy, uint64_t address,
                    uint32_t exc_return, struct register_set *registers)
{
    struct exception_frame frame = {exc_return, true, (uint32_t)address, {0}};
    for (int i = 0; i < FRAME_WORDS; i++)
        frame.words[i] = word_at(reader, copy, i);
    /* Some ports leave the Thumb bit in a new task's first address. */
    frame.words[FRAME_PC] &= ~1U;
    if (reader->target->pointer_size != WORD ||
        !exception_frame_is_likely(reader->target, frame.words, true)) {
        *registers = (struct register_set){0};
        return false;
    }
    exception_frame_unstack(reader->target, &frame, registers);
    return true;
}

bool read_stacked_registers(struct kernel_reader *reader, uint64_t address, uint32_t exc_return,
                            struct register_set *registers)
{
    return unstack(reader, address, address, exc_return, registers);
}

static bool read_context(struct kernel_reader *reader, const struct context_layout *layout,
                         uint64_t pointer, struct register_set *registers, uint64_t *psp)
{
    *registers = (struct register_set){0};
    uint32_t exc_return = layout->exc_return == NOT_SAVED
                              ? PLAIN_EXC_RETURN
                              : word_at(reader, pointer, layout->exc_return);
    if (!is_exc_return(exc_return) || (exc_return & RETURNS_TO_THREAD) != RETURNS_TO_THREAD)
        return false;
    int floats = exc_return & RETURNS_WITHOUT_FLOATS ? 0 : SAVED_FLOATS;
    int shift = layout->r4 >= layout->floats ? floats : 0;
    for (unsigned i = 0; i < 4; i++) {
        register_set_put(registers, 4 + i, word_at(reader, pointer, layout->r4 + shift + (int)i));
        register_set_put(registers, 8 + i, word_at(reader, pointer, layout->r8 + shift + (int)i));
    }
    int frame = layout->frame + (layout->frame >= layout->floats ? floats : 0);
    uint64_t copy = pointer + (uint64_t)((int64_t)frame * WORD);
    *psp = layout->psp == NOT_SAVED ? pointer : word_at(reader, pointer, layout->psp);
    return !is_wild_pointer(reader, *psp) &&
           unstack(reader, copy, layout->psp == NOT_SAVED ? copy : *psp, exc_return, registers);
}

/* Two layouts may differ only in the order of r4 to r11. Then r7, as a frame pointer, tells. */
static size_t fit_of(struct kernel_reader *reader, const struct context_layout *layout)
{
    enum { SAMPLE = 32, FITS = 2 * SAMPLE, FRAME_POINTER = 7, NEAR = 64 };
    size_t fit = 0;
    for (size_t i = 0; i < MIN(reader->state->tasks.count, SAMPLE); i++) {
        const struct kernel_task *task = reader->state->tasks.items[i];
        struct register_set registers;
        uint64_t psp = 0;
        if (task->state != TASK_RUNNING &&
            read_context(reader, layout, task->stack.pointer, &registers, &psp))
            fit += registers.values[FRAME_POINTER] - registers.sp < NEAR ? FITS + 1 : FITS;
    }
    return fit;
}

void read_saved_contexts(struct kernel_reader *reader, const struct context_layout *layouts,
                         size_t count)
{
    const struct context_layout *best = NULL;
    size_t best_fit = 0;
    for (const struct context_layout *layout = layouts; layout < layouts + count; layout++) {
        size_t fit = fit_of(reader, layout);
        if (fit > best_fit) {
            best = layout;
            best_fit = fit;
        }
    }
    for (size_t i = 0; best && i < reader->state->tasks.count; i++) {
        struct kernel_task *task = reader->state->tasks.items[i];
        uint64_t psp = 0;
        bool is_read = read_context(reader, best, task->stack.pointer, &task->registers, &psp);
        if (best->psp != NOT_SAVED)
            task->stack.pointer = is_read ? psp : 0;
        if (!is_read || task->state == TASK_RUNNING || task->state == TASK_DELETED)
            task->registers = (struct register_set){0};
    }
}

static bool has_stack(struct kernel_reader *reader, const struct kernel_task *task)
{
    uint64_t word = 0;
    return task->state != TASK_DELETED && task->stack.low &&
           target_peek_number(reader->target, task->stack.low, WORD, &word);
}

static uint64_t painted_length(struct kernel_reader *reader, uint64_t start, uint64_t end,
                               uint8_t paint)
{
    uint8_t word[WORD], painted[WORD];
    memset(painted, paint, WORD);
    uint64_t at = start;
    while (at + WORD <= end && target_peek(reader->target, at, word, WORD) &&
           !memcmp(word, painted, WORD))
        at += WORD;
    return at - start;
}

/* Only where the processor is surely on the task's own stack; else 0. */
static uint64_t live_stack_pointer(struct kernel_reader *reader, const struct kernel_task *task)
{
    uint64_t pointer = 0, control = 0;
    if (task->state != TASK_RUNNING || reader->state->scheduler.cores > 1)
        return 0;
    if (reader->exception >= FIRST_FAULT_EXCEPTION && reader->exception <= LAST_FAULT_EXCEPTION)
        target_register(reader->target, "psp", &pointer);
    else if (!reader->exception && !reader->is_in_kernel &&
             target_register(reader->target, "control", &control) && control & CONTROL_USES_PSP)
        target_register(reader->target, "sp", &pointer);
    return pointer;
}

static bool is_beyond(const struct kernel_task *task, uint64_t pointer)
{
    return !memory_range_holds(task->stack.for_system_calls, pointer) && pointer &&
           pointer < task->stack.low && task->stack.low - pointer <= MAX_OVERRUN;
}

void measure_stacks(struct kernel_reader *reader, struct stack_paint paint)
{
    struct kernel_state *state = reader->state;
    size_t stacks = 0, painted = 0, guarded = 0;
    for (size_t i = 0; i < state->tasks.count; i++) {
        const struct kernel_task *task = state->tasks.items[i];
        stacks += has_stack(reader, task);
        guarded += paint.guard && has_stack(reader, task) &&
                   word_at(reader, task->stack.low, 0) == paint.guard;
    }
    bool has_guards = guarded && 2 * guarded >= stacks;
    uint64_t skipped = has_guards ? WORD : 0;
    for (size_t i = 0; i < state->tasks.count && job_continue(reader->job); i++) {
        struct task_stack *stack = &state->tasks.items[i]->stack;
        uint64_t end = stack->low + MAX_STACK_SIZE;
        if (has_stack(reader, state->tasks.items[i]))
            stack->least_free =
                painted_length(reader, stack->low + skipped,
                               stack->high ? MIN(stack->high, end) : end, stack->paint);
        painted += stack->least_free > 0;
    }
    /* A kernel paints all of its stacks or none. One alone may lie on old paint by chance. */
    bool has_paint = painted && (paint.is_certain || 2 * painted >= stacks);
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_task *task = state->tasks.items[i];
        struct task_stack *stack = &task->stack;
        if (!has_stack(reader, task))
            continue;
        if (is_beyond(task, stack->pointer) || is_beyond(task, live_stack_pointer(reader, task)))
            stack->overflow = STACK_POINTER_BEYOND;
        else if (has_guards && word_at(reader, stack->low, 0) != paint.guard)
            stack->overflow = STACK_GUARD_GONE;
        else if (has_paint && !has_guards && !stack->least_free)
            stack->overflow = STACK_PAINT_GONE;
        stack->has_least_free = has_paint;
        if (!has_paint || stack->overflow)
            stack->least_free = 0;
    }
}

/* Matching returns to calls, and noticing tail calls and switches of task. */
#include "analyze/call_stack.h"

#include <stdlib.h>

/* A handler may return to the instruction that it interrupted, or to the one after. */
enum { MAX_INSTRUCTION_SIZE = 4 };

static struct call_frame *top(const struct call_stack *stack)
{
    return &stack->frames.items[stack->frames.count - 1];
}

static void pop_to(struct call_stack *stack, size_t depth, bool is_cut)
{
    for (; stack->frames.count > depth; stack->frames.count--)
        stack->left(stack, top(stack), is_cut);
}

static void push(struct call_stack *stack, struct call_frame frame)
{
    if (stack->frames.count == CALLS_MAX_DEPTH)
        pop_to(stack, 0, true);
    struct call_frame *added = ARRAY_PUSH(stack->job, &stack->frames);
    if (!added)
        return;
    *added = frame;
    added->from = stack->position;
    stack->entered(stack, added);
}

static bool is_same_function(const struct code_place *a, const struct code_place *b)
{
    return a->function == b->function && (!a->function || a->start == b->start);
}

/* The depth of the innermost exception, counting itself, or 0. */
static size_t exception_depth(const struct call_stack *stack)
{
    size_t depth = stack->frames.count;
    while (depth && stack->frames.items[depth - 1].entry != ENTRY_EXCEPTION)
        depth--;
    return depth;
}

/* Unwinds to the caller that waits at `address`, if one does above the frame at `floor`. */
static bool return_to_address(struct call_stack *stack, uint64_t address, size_t floor)
{
    for (size_t depth = stack->frames.count; depth > floor; depth--) {
        const struct call_frame *frame = &stack->frames.items[depth - 1];
        if (frame->has_return_address && frame->return_address == address) {
            pop_to(stack, depth - 1, false);
            return true;
        }
    }
    return false;
}

/* The same by name, for longjmp() and for helpers that return past a table. */
static bool return_to_function(struct call_stack *stack, const struct code_place *place)
{
    size_t floor = exception_depth(stack);
    for (size_t depth = stack->frames.count - 1; place->function && depth > floor; depth--) {
        if (is_same_function(&stack->frames.items[depth - 1].place, place)) {
            pop_to(stack, depth, false);
            return true;
        }
    }
    return false;
}

/* A plain return from a handler ends its exception, whether or not the trace says so. */
static void settle_exception(struct call_stack *stack)
{
    size_t depth = exception_depth(stack);
    enum flow_step step = stack->position.step;
    if (step != STEP_OUT_OF_HANDLER &&
        !(step == STEP_RETURN && depth && depth + 1 == stack->frames.count))
        return;
    stack->position = depth ? stack->frames.items[depth - 1].from : (struct position){STEP_UNKNOWN};
    pop_to(stack, depth ? depth - 1 : 0, false);
    /* A scheduler returns to some other task. */
    stack->was_paused |= stack->position.step == STEP_ONWARD;
}

static void jump(struct call_stack *stack, struct call_frame target)
{
    if (is_same_function(&top(stack)->place, &target.place))
        return;
    bool is_start = target.place.function && target.address == target.place.start;
    if (!is_start && return_to_function(stack, &target.place))
        return;
    target.entry = is_start ? ENTRY_TAIL_CALL : ENTRY_JUMP;
    target.has_return_address = top(stack)->has_return_address;
    target.return_address = top(stack)->return_address;
    pop_to(stack, stack->frames.count - 1, false);
    push(stack, target);
}

static void call(struct call_stack *stack, struct call_frame target)
{
    /* Thumb-1 code has no other way to branch far within a function. */
    if (target.place.function && target.address != target.place.start &&
        is_same_function(&top(stack)->place, &target.place))
        return;
    target.entry = ENTRY_CALL;
    target.has_return_address = true;
    target.return_address = stack->position.address;
    push(stack, target);
}

static void start_over(struct call_stack *stack, struct call_frame target)
{
    pop_to(stack, 0, true);
    stack->position.step = STEP_UNKNOWN;
    push(stack, target);
}

static void return_elsewhere(struct call_stack *stack, struct call_frame target)
{
    if (return_to_function(stack, &target.place))
        return;
    pop_to(stack, stack->frames.count - 1, false);
    target.entry = ENTRY_RETURN;
    start_over(stack, target);
}

static void arrive(struct call_stack *stack, uint64_t address)
{
    settle_exception(stack);
    enum flow_step step = stack->frames.count ? stack->position.step : STEP_UNKNOWN;
    if (stack->was_paused && step != STEP_UNKNOWN) {
        uint64_t distance = address - stack->position.address + MAX_INSTRUCTION_SIZE;
        step = step != STEP_INTO_HANDLER && distance <= 2 * MAX_INSTRUCTION_SIZE ? STEP_ONWARD
                                                                                 : STEP_UNKNOWN;
    }
    stack->was_paused = false;

    if ((step == STEP_RETURN || step == STEP_INDIRECT || step == STEP_UNKNOWN) &&
        return_to_address(stack, address, step == STEP_UNKNOWN ? 0 : exception_depth(stack)))
        return;
    struct call_frame target = {ENTRY_UNSEEN, address, target_locate(stack->target, address)};
    if (step == STEP_UNKNOWN) {
        start_over(stack, target);
    } else if (step == STEP_CALL) {
        call(stack, target);
    } else if (step == STEP_RETURN) {
        return_elsewhere(stack, target);
    } else if (step == STEP_INTO_HANDLER) {
        target.entry = ENTRY_HANDLER;
        push(stack, target);
    } else {
        jump(stack, target);
    }
}

void call_stack_init(struct call_stack *stack, struct job *job, struct target *target,
                     call_entered *entered, call_left *left)
{
    *stack = (struct call_stack){.job = job, .target = target, .entered = entered, .left = left};
}

void call_stack_free(struct call_stack *stack)
{
    free(stack->frames.items);
}

void call_stack_run(struct call_stack *stack, uint64_t address, struct position next)
{
    arrive(stack, address);
    stack->position = next;
}

void call_stack_take_exception(struct call_stack *stack, trc_name name)
{
    settle_exception(stack);
    stack->was_paused = false;
    push(stack, (struct call_frame){ENTRY_EXCEPTION, .place = {.function = name}});
    stack->position.step = STEP_INTO_HANDLER;
}

void call_stack_end_exception(struct call_stack *stack)
{
    stack->position.step = STEP_OUT_OF_HANDLER;
}

void call_stack_pause(struct call_stack *stack)
{
    stack->was_paused = true;
}

void call_stack_forget(struct call_stack *stack)
{
    pop_to(stack, 0, true);
    stack->position.step = STEP_UNKNOWN;
}

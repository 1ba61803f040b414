#include "target/backtrace.h"

#include <stdlib.h>

#include "target/cortex_m/exceptions.h"
#include "target/unwinder.h"

enum {
    CALLEE_SAVED = 0xFF0, /* r4 to r11 */
    FRAME_POINTERS = 1 << 7 | 1 << 11,
    ARGUMENT_REGISTERS = 4,
    SHORTEST_CALL = 2
};

struct stack_walk {
    struct target *target;
    const struct kernel_functions *kernel;
    struct handler_entry guess;
    ARRAY_OF(struct stack_frame) frames;
    struct backtrace result;

    /* Of the function that is next. Its `sp` is 0 if a guess has lost that. */
    struct register_set registers;
    bool is_caller;
    const struct exception_frame *stacked;
    uint64_t last_sp;
};

static bool is_known(const struct register_set *registers, unsigned number)
{
    return registers->known >> number & 1;
}

/* A call may be a function's last instruction, so a caller is looked up within the call. */
static uint64_t code_address(uint64_t pc, bool is_caller)
{
    return pc - (is_caller ? SHORTEST_CALL : 0);
}

uint64_t stack_frame_address(const struct stack_frame *frame)
{
    return code_address(frame->pc, frame->is_caller);
}

static struct trc_frame frame_to_unwind(const struct target *target,
                                        const struct register_set *registers, bool is_caller)
{
    /* Only at the last byte of a call does the debug info say what outlives it. */
    struct trc_frame frame = {sizeof frame, registers->pc - is_caller};
    for (unsigned number = 0; number < ARM_PC; number++) {
        bool is_sp = number == ARM_SP;
        uint64_t value = frame.registers[number] =
            is_sp ? registers->sp : registers->values[number];
        /* The unwinder would read through it. */
        bool is_risky =
            (is_sp || FRAME_POINTERS >> number & 1) && target_is_peripheral(target, value);
        if ((is_sp ? value != 0 : is_known(registers, number)) && !is_risky)
            frame.known |= UINT32_C(1) << number;
    }
    return frame;
}

/* Adds the function, after those that were inlined into it. Null when no more can be added. */
static const struct stack_frame *add_frames(struct stack_walk *walk)
{
    struct target *target = walk->target;
    const struct register_set *registers =
        call_stack_store_copy(target, &walk->registers, sizeof walk->registers);
    const struct code_scope *scope =
        target_scope_at(target, code_address(walk->registers.pc, walk->is_caller));
    struct stack_frame *frame = NULL;
    for (; registers && scope; scope = scope->outer) {
        if (walk->frames.count == BACKTRACE_MAX_FRAMES ||
            !(frame = ARRAY_PUSH(target->job, &walk->frames)))
            return NULL;
        *frame = (struct stack_frame){
            .pc = registers->pc,
            .function = scope->function,
            .file = scope->file,
            .line = scope->line,
            .exception = registers->status & XPSR_EXCEPTION,
            .is_inlined = scope->outer,
            .is_caller = walk->is_caller,
            .hook = failure_hook_named(walk->kernel, names_label(target->names, scope->function)),
            .registers = registers,
            .stacked = walk->stacked,
        };
    }
    return frame;
}

/* Gives the address that the function returns to, and its caller's other registers. */
static bool find_caller(struct stack_walk *walk, const struct stack_frame *frame,
                        struct register_set *caller, uint64_t *link)
{
    struct unwinder *unwinder = frame->function ? target_unwinder(walk->target) : NULL;
    const struct register_set *own = &walk->registers;
    struct trc_frame found = frame_to_unwind(walk->target, own, walk->is_caller);
    if (!(found.known >> ARM_SP & 1))
        return false;
    enum unwind_result result = unwinder ? unwinder->unwind(unwinder, &found) : UNWIND_NO_RULES;
    *caller = (struct register_set){.status = own->status};
    if (result == UNWIND_DONE) {
        for (unsigned number = 0; number < ARM_SP; number++) {
            if ((found.known & CALLEE_SAVED) >> number & 1)
                register_set_put(caller, number, found.registers[number]);
        }
        caller->sp = found.registers[ARM_SP];
        *link = found.registers[ARM_LR];
        return found.known >> ARM_SP & found.known >> ARM_LR & 1;
    }
    if (result == UNWIND_LOST || !is_known(own, ARM_LR))
        return false;

    /* Nothing has been pushed at a function's start, or after a jump to where there is no code. */
    *caller = *own;
    caller->known &= CALLEE_SAVED;
    *link = own->values[ARM_LR];
    if (frame->function && target_locate(walk->target, own->pc).start != own->pc)
        caller->sp = 0;
    return true;
}

static bool cross_exception(struct stack_walk *walk, const struct handler_entry *entry,
                            const struct register_set *at_entry)
{
    struct exception_frame frame;
    walk->result.exc_return = entry->exc_return;
    walk->result.loss = exception_frame_read(walk->target, entry, &frame);
    if (walk->result.loss)
        return false;
    walk->registers = *at_entry;
    exception_frame_unstack(walk->target, &frame, &walk->registers);
    /* The status word may have been overwritten, and only a thread has the process stack. */
    if (frame.on_process_stack)
        walk->registers.status &= ~(uint32_t)XPSR_EXCEPTION;
    walk->is_caller = false;
    walk->stacked = call_stack_store_copy(walk->target, &frame, sizeof frame);
    return true;
}

/* For when the way through a handler is lost. */
static bool search_for_exception(struct stack_walk *walk)
{
    const struct register_set *own = &walk->registers;
    struct handler_entry entry = {.psp = walk->guess.psp};
    struct register_set at_entry = *own;
    at_entry.known &= CALLEE_SAVED;
    if (handler_entry_search(walk->target, walk->last_sp, &entry))
        return cross_exception(walk, &entry, &at_entry);
    /* Nothing was pushed, then. */
    if (is_known(own, ARM_LR) && is_exc_return(own->values[ARM_LR])) {
        entry = (struct handler_entry){(uint32_t)own->values[ARM_LR], (uint32_t)own->sp,
                                       walk->guess.psp};
        return cross_exception(walk, &entry, &at_entry);
    }
    if (walk->guess.exc_return)
        return cross_exception(walk, &walk->guess, &at_entry);
    walk->result.loss = FRAME_LACKS_EXC_RETURN;
    walk->result.exc_return = 0;
    return false;
}

static bool begins_thread(const struct stack_walk *walk, const struct stack_frame *frame)
{
    const char *function = names_label(walk->target->names, frame->function);
    return (frame->hook && frame->hook->kind == FAILURE_TASK_RETURNED) ||
           is_function_named(function, "main") ||
           is_function_named(function, walk->kernel->thread_start);
}

/* A kernel gives each task's entry function a return address that no call has made. */
static bool is_planted(const struct stack_walk *walk, uint64_t link)
{
    if (!link || link >= UINT32_MAX - 1 || is_exc_return(link))
        return true;
    struct code_place place = target_locate(walk->target, link & ~(uint64_t)THUMB_BIT);
    const struct failure_hook *hook =
        failure_hook_named(walk->kernel, names_label(walk->target->names, place.function));
    return hook && hook->kind == FAILURE_TASK_RETURNED && place.start == link - THUMB_BIT;
}

static bool is_likely_caller(const struct stack_walk *walk, const struct register_set *caller,
                             uint64_t link)
{
    const struct register_set *own = &walk->registers;
    struct code_place place = target_locate(walk->target, code_address(caller->pc, true));
    if (!(link & THUMB_BIT) || !place.function)
        return false;
    if (caller->sp > own->sp)
        return true;
    /* A function that has made a call of its own has a link register that points into itself. */
    return !walk->is_caller && (!caller->sp || caller->sp == own->sp) &&
           place.start != target_locate(walk->target, own->pc).start;
}

static bool step(struct stack_walk *walk, const struct stack_frame *frame)
{
    struct register_set caller;
    uint64_t link = 0;
    walk->last_sp = walk->registers.sp ? walk->registers.sp : walk->last_sp;
    walk->result.is_whole = !frame->exception && begins_thread(walk, frame);
    if (walk->result.is_whole)
        return false;
    if (!find_caller(walk, frame, &caller, &link))
        return frame->exception && search_for_exception(walk);
    if (frame->exception && is_exc_return(link)) {
        struct handler_entry entry = {(uint32_t)link, (uint32_t)caller.sp, walk->guess.psp};
        return caller.sp ? cross_exception(walk, &entry, &caller) : search_for_exception(walk);
    }
    walk->result.is_whole = !frame->exception && is_planted(walk, link);
    caller.pc = link & ~(uint64_t)THUMB_BIT;
    if (walk->result.is_whole || !is_likely_caller(walk, &caller, link))
        return frame->exception && search_for_exception(walk);
    walk->registers = caller;
    walk->is_caller = true;
    walk->stacked = NULL;
    return true;
}

struct backtrace backtrace_with_guess(struct target *target, const struct kernel_functions *kernel,
                                      const struct register_set *registers,
                                      struct handler_entry guess)
{
    struct stack_walk walk = {target, kernel, guess, .registers = *registers};
    const struct stack_frame *frame;
    while (registers->known && job_continue(target->job) && (frame = add_frames(&walk)) &&
           step(&walk, frame))
        continue;
    if (walk.frames.count)
        walk.result.frames = call_stack_store_copy(target, walk.frames.items,
                                                   walk.frames.count * sizeof *walk.frames.items);
    walk.result.count = walk.frames.count;
    free(walk.frames.items);
    return job_ok(target->job) ? walk.result : (struct backtrace){0};
}

struct backtrace backtrace_from(struct target *target, const struct kernel_functions *kernel,
                                const struct register_set *registers)
{
    return backtrace_with_guess(target, kernel, registers, (struct handler_entry){0});
}

size_t backtrace_end_of_handler(struct backtrace backtrace, size_t first)
{
    size_t end = first;
    while (end < backtrace.count &&
           backtrace.frames[end].exception == backtrace.frames[first].exception)
        end++;
    return end;
}

struct backtrace backtrace_interrupted_by(struct backtrace backtrace, unsigned exception)
{
    size_t first = 0;
    while (first < backtrace.count && backtrace.frames[first].exception != exception)
        first++;
    return backtrace_rest(backtrace, backtrace_end_of_handler(backtrace, first));
}

bool backtrace_argument(struct target *target, const struct stack_frame *frame, unsigned index,
                        uint64_t *value)
{
    const struct register_set *registers = frame->registers;
    if (frame->is_inlined || index >= ARGUMENT_REGISTERS)
        return false;
    if (!frame->is_caller && target_locate(target, frame->pc).start == frame->pc) {
        *value = registers->values[index];
        return is_known(registers, index);
    }
    struct unwinder *unwinder = target_debug_info_at(target, stack_frame_address(frame));
    struct trc_frame unwound = frame_to_unwind(target, registers, frame->is_caller);
    return unwinder && unwound.known >> ARM_SP & 1 &&
           unwinder->frame_argument(unwinder, &unwound, index, value);
}

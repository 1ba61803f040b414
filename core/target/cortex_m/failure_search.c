/*
 * One failure often leads to another: an assertion to a breakpoint instruction and so to a fault,
 * or a fault to Error_Handler. The first is the cause, and is the outermost on the call stack.
 */
#include "target/cortex_m/failure_search.h"

#include <string.h>

enum {
    SUPERVISOR_CALL = 11,
    TASK_NAME_ROOM = 32,
    TASK_NAME_ARGUMENT = 1,
    VECTOR_TABLE_AT_LEAST = 64
};

struct failure_search {
    struct target *target;
    const struct kernel_functions *kernel;
    const struct processor_state *state;
    /* The frames of one handler, or of the thread. */
    size_t first, end;
};

static trc_name read_task_name(struct target *target, const struct stack_frame *frame)
{
    char name[TASK_NAME_ROOM];
    uint64_t address;
    if (!frame->hook->is_given_task_name ||
        !backtrace_argument(target, frame, TASK_NAME_ARGUMENT, &address) ||
        address < VECTOR_TABLE_AT_LEAST || target_is_peripheral(target, address))
        return TRC_NO_NAME;
    /* A constant may be the last thing in the flash. */
    size_t length = target_read(target, address, name, sizeof name)
                        ? sizeof name
                        : target_read_program(target, address, name, sizeof name);
    return names_add(target->names, name, length);
}

/* No variable keeps the reason, but the functions that it was passed to may still have it. */
static const struct fatal_reason *read_reason(const struct failure_search *search)
{
    struct backtrace all = search->state->backtrace;
    bool is_fatal = false, is_read = false;
    uint64_t code = 0;
    for (size_t i = search->first; i < search->end && !is_read; i++) {
        if (all.frames[i].hook && all.frames[i].hook->kind == FAILURE_FATAL_ERROR) {
            is_fatal = true;
            is_read = backtrace_argument(search->target, &all.frames[i], 0, &code);
        }
    }
    /* A thread that raises the error itself passes the reason to a supervisor call. */
    bool is_raised = is_fatal && !is_read && search->end < all.count &&
                     all.frames[search->first].exception == SUPERVISOR_CALL;
    if (is_raised)
        code = all.frames[search->end].stacked->words[0];
    const struct fatal_reason *reason = search->kernel->fatal_reasons;
    for (; reason && reason->meaning; reason++) {
        if (reason->code == code && (is_read || (is_raised && !reason->is_fault)))
            return reason;
    }
    return NULL;
}

/* Of hooks in one chain of calls, a kernel's fatal error is the end of them all. */
static bool find_hook(const struct failure_search *search, size_t *index)
{
    const struct stack_frame *frames = search->state->backtrace.frames;
    for (*index = search->end; (*index)-- > search->first;) {
        const struct failure_hook *hook = frames[*index].hook;
        if (hook && (frames[*index].exception || hook->kind != FAILURE_UNHANDLED_INTERRUPT))
            return true;
    }
    return false;
}

static struct processor_failure failure_of_hook(const struct failure_search *search, size_t index)
{
    struct backtrace all = search->state->backtrace;
    const struct stack_frame *frame = &all.frames[index];
    struct processor_failure failure = {frame->hook->kind,   frame->exception,
                                        frame->function,     read_task_name(search->target, frame),
                                        read_reason(search), backtrace_rest(all, index + 1)};
    if (failure.kind == FAILURE_FATAL_ERROR && failure.reason && !failure.reason->is_fault)
        failure.kind = failure.reason->kind;
    bool blames_interrupted =
        frame->hook->kind == FAILURE_FATAL_ERROR || failure.kind == FAILURE_UNHANDLED_INTERRUPT;
    if (frame->exception && failure.kind == FAILURE_STACK_OVERFLOW)
        failure.place = search->state->thread;
    else if (frame->exception && blames_interrupted)
        failure.place = backtrace_rest(all, search->end);
    return failure;
}

static struct processor_failure failure_of_fault(const struct failure_search *search)
{
    struct backtrace all = search->state->backtrace;
    struct processor_failure failure = {FAILURE_FAULT, all.frames[search->first].exception,
                                        .reason = read_reason(search),
                                        .place = backtrace_rest(all, search->end)};
    if (failure.reason && failure.reason->kind == FAILURE_STACK_OVERFLOW) {
        failure.kind = FAILURE_STACK_OVERFLOW;
        /* The kernel has cleared the status that tells whether the frame was stacked. */
        if (failure.place.count &&
            !exception_frame_is_likely(search->target, failure.place.frames->stacked->words, true))
            failure.place = (struct backtrace){0};
    }
    return failure;
}

/* Every unused vector may be an alias of the default handler, and any alias may name its code. */
static bool is_default_handler(struct target *target, const struct stack_frame *frame)
{
    struct trc_symbol symbol;
    uint64_t start = target_locate(target, stack_frame_address(frame)).start;
    for (const struct failure_hook *hook = common_failure_hooks; hook->function; hook++) {
        if (hook->kind == FAILURE_UNHANDLED_INTERRUPT &&
            target_find_symbol(target, hook->function, &symbol) && symbol.address == start)
            return true;
    }
    return false;
}

static struct processor_failure search_handler(const struct failure_search *search)
{
    struct backtrace all = search->state->backtrace;
    const struct stack_frame *outermost = &all.frames[search->end - 1];
    size_t index;
    if (outermost->exception >= FIRST_FAULT && outermost->exception <= LAST_FAULT)
        return failure_of_fault(search);
    if (outermost->exception && outermost->function &&
        is_default_handler(search->target, outermost))
        return (struct processor_failure){FAILURE_UNHANDLED_INTERRUPT, outermost->exception,
                                          .place = backtrace_rest(all, search->end)};
    return find_hook(search, &index) ? failure_of_hook(search, index)
                                     : (struct processor_failure){0};
}

static struct processor_failure failure_of_spin(const struct failure_search *search, bool is_masked)
{
    const struct processor_state *state = search->state;
    struct backtrace all = state->backtrace;
    size_t end = backtrace_end_of_handler(all, 0);
    /* A handler that does nothing else is a stand-in for one that was never written. */
    bool is_whole_handler =
        state->exception && all.frames[end - 1].registers == all.frames->registers &&
        state->registers.pc - target_locate(search->target, state->registers.pc).start <= 8;
    if (is_whole_handler)
        return (struct processor_failure){FAILURE_UNHANDLED_INTERRUPT, state->exception,
                                          .place = backtrace_rest(all, end)};
    if (is_masked || state->exception)
        return (struct processor_failure){FAILURE_ASSERTION, state->exception, .place = all};
    return (struct processor_failure){0};
}

struct processor_failure failure_search(struct target *target,
                                        const struct kernel_functions *kernel,
                                        const struct processor_state *state, bool is_masked)
{
    struct failure_search search = {target, kernel, state};
    struct processor_failure failure = {0};
    for (; search.end < state->backtrace.count; search.first = search.end) {
        search.end = backtrace_end_of_handler(state->backtrace, search.first);
        struct processor_failure earlier = search_handler(&search);
        if (earlier.kind)
            failure = earlier;
    }
    if (!failure.kind && state->is_locked_up)
        return (struct processor_failure){FAILURE_FAULT, HARD_FAULT};
    if (!failure.kind && state->is_spinning && state->backtrace.count)
        return failure_of_spin(&search, is_masked);
    return failure;
}

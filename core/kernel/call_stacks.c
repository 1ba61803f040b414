#include "kernel/call_stacks.h"

#define LARGEST_GUESSED_STACK (64 * KIB)

struct kernel_functions kernel_functions_of(const struct kernel_traits *traits)
{
    return traits ? (struct kernel_functions){traits->failure_hooks, traits->fatal_reasons,
                                              traits->thread_start}
                  : (struct kernel_functions){0};
}

struct memory_range kernel_stack_of(const struct kernel_state *kernel,
                                    const struct kernel_task *task)
{
    uint64_t low = task->stack.low,
             high = task->stack.high ? task->stack.high : low + LARGEST_GUESSED_STACK;
    for (size_t i = 0; !task->stack.high && i < kernel->tasks.count; i++) {
        const struct kernel_task *other = kernel->tasks.items[i];
        if (other->stack.low > low)
            high = MIN(high, other->stack.low);
        if (other->address > low)
            high = MIN(high, other->address);
    }
    return (struct memory_range){low, low && high > low ? high - low : 0};
}

bool kernel_read_processor(struct target *target, const struct kernel_state *kernel,
                           struct processor_state *processor)
{
    const struct kernel_functions functions = kernel_functions_of(kernel->traits);
    const struct kernel_task *running = kernel_running_task(kernel, 0);
    struct memory_range stack =
        running ? kernel_stack_of(kernel, running) : (struct memory_range){0};
    /* After an overflow, the frame is below the stack. */
    uint64_t beyond =
        stack.length && running->stack.pointer ? stack.address - running->stack.pointer : 0;
    if (beyond <= LARGEST_GUESSED_STACK)
        stack = (struct memory_range){stack.address - beyond, stack.length + beyond};
    return processor_read(target, &functions, stack, processor);
}

/* The task that the processor's thread is. In mid-switch, the kernel may name the next already. */
static bool is_on_processor(const struct kernel_state *kernel,
                            const struct processor_state *processor, const struct kernel_task *task)
{
    if (!processor->thread.count)
        return false;
    const struct stack_frame *top = processor->thread.frames;
    bool holds_pointer = memory_range_holds(kernel_stack_of(kernel, task), top->registers->sp - 1);
    if (task->state != TASK_RUNNING)
        return holds_pointer && !task->registers.known;
    if (holds_pointer || task->stack.overflow)
        return true;
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        if (memory_range_holds(kernel_stack_of(kernel, kernel->tasks.items[i]),
                               top->registers->sp - 1))
            return false;
    }
    return kernel->scheduler.cores <= 1;
}

struct backtrace kernel_task_backtrace(struct target *target, const struct kernel_state *kernel,
                                       const struct processor_state *processor,
                                       const struct kernel_task *task)
{
    const struct kernel_functions functions = kernel_functions_of(kernel->traits);
    if (is_on_processor(kernel, processor, task))
        return processor->thread;
    return backtrace_from(target, &functions, &task->registers);
}

static bool is_applications(const struct trc_names *names, const struct kernel_traits *traits,
                            const struct stack_frame *frame)
{
    return frame->function &&
           !(traits && kernel_owns_code(traits, names_label(names, frame->function),
                                        names_label(names, frame->file)));
}

struct backtrace application_frames(const struct trc_names *names,
                                    const struct kernel_traits *traits, struct backtrace backtrace)
{
    struct backtrace own = {0};
    for (size_t i = 0; i < backtrace.count; i++) {
        const struct stack_frame *frame = &backtrace.frames[i];
        if (is_applications(names, traits, frame)) {
            own = (struct backtrace){frame, 1};
            while (i + own.count < backtrace.count &&
                   is_applications(names, traits, frame + own.count))
                own.count++;
            break;
        }
        if (frame->function && !(own.count && is_function_named(names_label(names, frame->function),
                                                                traits->thread_start)))
            own = (struct backtrace){frame, 1};
    }
    return own;
}

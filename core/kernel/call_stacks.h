/* The processor and the tasks' call stacks, read with what the kernel's state adds to them. */
#ifndef TRC_KERNEL_CALL_STACKS_H
#define TRC_KERNEL_CALL_STACKS_H

#include "kernel/state.h"
#include "target/cortex_m/processor.h"

/* `traits` may be null. */
struct kernel_functions kernel_functions_of(const struct kernel_traits *traits);

/* Empty if unknown. One whose top is unknown is taken to reach the next stack or task. */
struct memory_range kernel_stack_of(const struct kernel_state *kernel,
                                    const struct kernel_task *task);

/* `kernel` comes from kernel_read(), and may be that of firmware with no kernel. */
bool kernel_read_processor(struct target *target, const struct kernel_state *kernel,
                           struct processor_state *processor);

/*
 * A running task's starts where it was interrupted. Each call unwinds again, and from the memory
 * that the target has now, so ask before the next look.
 */
struct backtrace kernel_task_backtrace(struct target *target, const struct kernel_state *kernel,
                                       const struct processor_state *processor,
                                       const struct kernel_task *task);

/*
 * The innermost run of frames that are not the kernel's; for a task of the kernel's own, its entry
 * function. Empty if no frame has a name. `traits` may be null.
 */
struct backtrace application_frames(const struct trc_names *names,
                                    const struct kernel_traits *traits, struct backtrace backtrace);

static inline struct code_place frame_place(const struct stack_frame *frame)
{
    return (struct code_place){frame->function, frame->file, frame->line};
}

#endif

/*
 * Call stacks of a Cortex-M. The host's unwinder, or elfutils, finds each function's caller, and
 * the frames that the processor stacks for an exception are crossed here. Nothing is written.
 */
#ifndef TRC_TARGET_BACKTRACE_H
#define TRC_TARGET_BACKTRACE_H

#include "target/cortex_m/exception_frame.h"
#include "target/failure.h"
#include "target/register_set.h"
#include "target/target.h"

enum { BACKTRACE_MAX_FRAMES = 256 };

struct stack_frame {
    uint64_t pc;             /* where it goes on: for a caller, the instruction after the call */
    trc_name function, file; /* TRC_NO_NAME when unknown */
    uint32_t line;           /* for a caller, that of the call; 0 when unknown */
    unsigned exception;      /* the one that it runs for, or 0 in a thread */
    bool is_inlined;         /* into the next frame, which has the same `pc` */
    bool is_caller;          /* else it was halted, interrupted or switched out at `pc` */
    const struct failure_hook *hook;       /* if the function is one */
    const struct register_set *registers;  /* those that unwinding has recovered */
    const struct exception_frame *stacked; /* if an exception interrupted it */
};

/* An address in the frame's function, which a caller's `pc` need not be. */
uint64_t stack_frame_address(const struct stack_frame *frame);

/* Its frames last until the target is closed, so it may be copied, and needs no freeing. */
struct backtrace {
    const struct stack_frame *frames; /* the innermost first */
    size_t count;
    bool is_whole; /* it ends where the thread began, and not where the way was lost */
    /* If it ends in a handler: why the interrupted code was not found, and the EXC_RETURN or 0. */
    enum frame_loss loss;
    uint32_t exc_return;
};

/* Empty if no register is known, or when the job fails. */
struct backtrace backtrace_from(struct target *target, const struct kernel_functions *kernel,
                                const struct register_set *registers);

/* The same with a `psp` to try where the debugger hides it, and an `exc_return` where it is lost.
 */
struct backtrace backtrace_with_guess(struct target *target, const struct kernel_functions *kernel,
                                      const struct register_set *registers,
                                      struct handler_entry guess);

/* The frames from this one outwards. */
static inline struct backtrace backtrace_rest(struct backtrace backtrace, size_t first)
{
    backtrace.frames = first < backtrace.count ? backtrace.frames + first : NULL;
    backtrace.count -= MIN(first, backtrace.count);
    return backtrace;
}

/* The index after the frames that run for the same exception as the one at `first`. */
size_t backtrace_end_of_handler(struct backtrace backtrace, size_t first);

/* From the code that an exception interrupted outwards. Empty if that was not reached. */
struct backtrace backtrace_interrupted_by(struct backtrace backtrace, unsigned exception);

/* One of the first four arguments of a frame's function, counted from 0, if it is still known. */
bool backtrace_argument(struct target *target, const struct stack_frame *frame, unsigned index,
                        uint64_t *value);

#endif

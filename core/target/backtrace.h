/*
 * Call stacks of a Cortex-M. The host's unwinder, or elfutils, finds each function's caller, and
 * the frames that the processor stacks for an exception are crossed here. Nothing is written.
 */
#ifndef TRC_TARGET_BACKTRACE_H
#define TRC_TARGET_BACKTRACE_H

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
    const struct failure_hook *hook;      /* if the function is one */
    const struct register_set *registers; /* those that unwinding has recovered */
};

/* Its frames last until the target is closed, so it may be copied, and needs no freeing. */
struct backtrace {
    const struct stack_frame *frames; /* the innermost first */
    size_t count;
    bool is_whole; /* it ends where the thread began, and not where the way was lost */
};

/* Empty if no register is known, or when the job fails. */
struct backtrace backtrace_from(struct target *target, const struct kernel_functions *kernel,
                                const struct register_set *registers);

#endif

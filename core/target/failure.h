/* Functions that firmware calls when it cannot go on. A kernel lists its own, as data. */
#ifndef TRC_TARGET_FAILURE_H
#define TRC_TARGET_FAILURE_H

#include "base/common.h"

/* What it means that a function is on the call stack of the code that runs. */
enum failure_kind {
    FAILURE_NONE,
    FAILURE_FAULT,
    FAILURE_UNHANDLED_INTERRUPT,
    FAILURE_ASSERTION,
    FAILURE_STACK_OVERFLOW,
    FAILURE_MALLOC,
    /* A task returned from its entry function, to this one, which the kernel had planted. */
    FAILURE_TASK_RETURNED,
    FAILURE_FATAL_ERROR /* its first argument is one of the kernel's `fatal_reasons` */
};

struct failure_hook {
    const char *function;
    enum failure_kind kind;
    bool is_given_task_name; /* as its second argument */
    bool is_secondary;       /* it needs no breakpoint: another function has one for it */
};

struct fatal_reason {
    unsigned code;
    const char *meaning;
    bool is_fault; /* the processor raised it */
    enum failure_kind kind;
};

/* What a kernel adds to the reading of call stacks. Any may be null; a list ends in zeros. */
struct kernel_functions {
    const struct failure_hook *failure_hooks;
    const struct fatal_reason *fatal_reasons;
    const char *thread_start; /* it calls each task's entry function, and has no caller */
};

/* Those of the C libraries and of the chip makers' code. */
extern const struct failure_hook common_failure_hooks[];

/* A symbol may have a suffix from the optimiser, as in "abort.part.0". `name` may be null. */
bool is_function_named(const char *function, const char *name);

/* The kernel's or the common hook of this name, or null. */
const struct failure_hook *failure_hook_named(const struct kernel_functions *kernel,
                                              const char *function);

#endif

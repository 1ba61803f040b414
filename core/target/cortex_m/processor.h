/* A Cortex-M at a halt. Whatever is unknown is zero, and is never taken for a failure. */
#ifndef TRC_TARGET_CORTEX_M_PROCESSOR_H
#define TRC_TARGET_CORTEX_M_PROCESSOR_H

#include "target/backtrace.h"
#include "target/cortex_m/fault.h"

/* Why the firmware has given up. One halt proves it. */
struct processor_failure {
    enum failure_kind kind;
    unsigned exception; /* the fault or the unhandled interrupt; else the handler it is in, or 0 */
    trc_name hook;      /* the function that it is known by; none for a branch to itself */
    trc_name task;      /* the name that a hook was given, if it can still be read */
    const struct fatal_reason *reason; /* of a kernel's fatal error, if it can still be read */
    /*
     * From the code that went wrong outwards: the instruction that faulted or was interrupted, the
     * hook's caller, or the branch to itself. For a stack overflow, it is the task's own code.
     */
    struct backtrace place;
};

struct processor_state {
    bool is_known; /* it is a Cortex-M, and shows its registers */
    struct register_set registers;
    unsigned exception; /* the active one, or 0 in thread mode */
    trc_name handler;   /* its own handler's name, else Arm's name for it */

    bool has_masks;
    uint32_t primask, basepri, faultmask;
    bool has_system_registers; /* the next two come from them */
    bool is_systick_pending, is_pendsv_pending;
    bool is_locked_up;
    bool is_spinning; /* it is at a branch to itself, which an idle loop may be too */

    struct backtrace backtrace; /* from the halt, through any handlers, into the thread */
    struct backtrace thread;    /* the end of it: the running task's. Empty if it was not found */

    struct processor_failure failure;
    /* Of the failure's exception, else of the active one. */
    struct fault fault;
};

static inline bool processor_is_masked(const struct processor_state *state)
{
    return state->primask || state->basepri || state->faultmask;
}

/* False unless the target is a Cortex-M that shows them. */
bool processor_read_registers(struct target *target, struct register_set *registers);

/*
 * False when the processor runs a thread that neither spins nor keeps the tick waiting, in a
 * program with no failure hook to be inside. That takes two small reads, and no call stack.
 */
bool processor_may_be_in_trouble(struct target *target);

/*
 * The state holds nothing to free, and lasts until the target is closed. False when the job fails.
 * Where the debugger hides the process stack pointer, the thread's frame is searched for in
 * `thread_stack`, or in all RAM if that is empty.
 */
bool processor_read(struct target *target, const struct kernel_functions *kernel,
                    struct memory_range thread_stack, struct processor_state *state);

#endif

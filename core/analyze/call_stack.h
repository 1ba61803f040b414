/* The calls that are open on one core, worked out from its branches and the program's symbols. */
#ifndef TRC_ANALYZE_CALL_STACK_H
#define TRC_ANALYZE_CALL_STACK_H

#include "target/target.h"

enum { CALLS_MAX_DEPTH = 1024 };

/* How execution goes on from where it was last seen. */
enum flow_step {
    STEP_UNKNOWN,
    STEP_ONWARD,
    STEP_JUMP,
    STEP_INDIRECT,
    STEP_CALL,
    STEP_RETURN,
    STEP_INTO_HANDLER,
    STEP_OUT_OF_HANDLER
};

struct position {
    enum flow_step step;
    uint64_t address; /* after the last instruction */
};

enum call_entry {
    ENTRY_UNSEEN, /* it was running already */
    ENTRY_RETURN, /* likewise, and a function has returned to it */
    ENTRY_CALL,
    ENTRY_TAIL_CALL,
    ENTRY_JUMP, /* into the middle of another function */
    ENTRY_EXCEPTION,
    ENTRY_HANDLER,
    ENTRY_COUNT
};

struct call_frame {
    enum call_entry entry;
    uint64_t address;        /* where it was entered */
    struct code_place place; /* of that; for an exception, only its name as `function` */
    struct position from;    /* in the code that led to it */
    bool has_return_address;
    uint64_t return_address;
};

struct call_stack;
/* Each is called with the frame on top. */
typedef void call_entered(struct call_stack *stack, const struct call_frame *frame);
typedef void call_left(struct call_stack *stack, const struct call_frame *frame, bool is_cut);

struct call_stack {
    struct job *job;
    struct target *target;
    call_entered *entered;
    call_left *left;
    ARRAY_OF(struct call_frame) frames;
    struct position position;
    bool was_paused;
};

void call_stack_init(struct call_stack *stack, struct job *job, struct target *target,
                     call_entered *entered, call_left *left);
void call_stack_free(struct call_stack *stack);

/* Execution has reached `address`. Then it ran on to `next`. */
void call_stack_run(struct call_stack *stack, uint64_t address, struct position next);

void call_stack_take_exception(struct call_stack *stack, trc_name name);
void call_stack_end_exception(struct call_stack *stack);

/* Tracing was off for a while, so the next address may be anywhere. */
void call_stack_pause(struct call_stack *stack);

/* Trace was lost, so no open call can be vouched for. */
void call_stack_forget(struct call_stack *stack);

#endif

/* The registers that a Cortex-M stacks as it takes an exception, and how to find them. */
#ifndef TRC_TARGET_CORTEX_M_EXCEPTION_FRAME_H
#define TRC_TARGET_CORTEX_M_EXCEPTION_FRAME_H

#include "target/register_set.h"
#include "target/target.h"

enum { FRAME_R12 = 4, FRAME_LR = 5, FRAME_PC = 6, FRAME_XPSR = 7, FRAME_WORDS = 8 };
enum { XPSR_EXCEPTION = 0x1FF, XPSR_THUMB = 1 << 24 };

extern const char *const frame_word_names[FRAME_WORDS];

struct exception_frame {
    uint32_t exc_return;
    bool on_process_stack;
    uint32_t address; /* of r0 */
    uint32_t words[FRAME_WORDS];
};

enum frame_loss {
    FRAME_NOT_LOST,
    FRAME_LACKS_EXC_RETURN,
    FRAME_POINTER_IS_HIDDEN,
    FRAME_IN_OTHER_STATE, /* of security, whose stack pointers the debugger does not show */
    FRAME_UNREADABLE,
    FRAME_NOT_STACKED
};

/* For people, to follow "unknown: ". */
const char *frame_loss_text(enum frame_loss loss);

/* Whether a link register's value is one that returns from an exception. */
bool is_exc_return(uint64_t value);

/* What is known of the stacks as a handler was entered. */
struct handler_entry {
    uint32_t exc_return;
    uint32_t msp; /* 0 when unknown */
    uint32_t psp; /* 0 to ask the target */
};

enum frame_loss exception_frame_read(struct target *target, const struct handler_entry *entry,
                                     struct exception_frame *frame);

/* Whether the words could have been stacked for an exception in a thread, or in a handler. */
bool exception_frame_is_likely(struct target *target, const uint32_t words[FRAME_WORDS],
                               bool in_thread);

/*
 * For a handler that has no unwinding rules: finds the EXC_RETURN that it has pushed, from `sp`
 * upwards. `entry->psp` is kept.
 */
bool handler_entry_search(struct target *target, uint64_t sp, struct handler_entry *entry);

/* Makes a handler's registers, as it was entered, into those of the code that it interrupted. */
void exception_frame_unstack(struct target *target, const struct exception_frame *frame,
                             struct register_set *registers);

/* A stack pointer from a wrecked stack may be anything, so this reads no peripheral. */
bool stack_read_words(struct target *target, uint64_t address, uint32_t *words, size_t count);

#endif

/* What a Cortex-M keeps of a fault: its status registers, and the frame that it stacked. */
#ifndef TRC_TARGET_CORTEX_M_FAULT_H
#define TRC_TARGET_CORTEX_M_FAULT_H

#include "target/cortex_m/exceptions.h"

enum fault_register { CFSR, HFSR, SFSR, MMFAR, BFAR, SFAR, FAULT_REGISTER_COUNT };

extern const char *const fault_register_names[FAULT_REGISTER_COUNT];

/* What a cause means for the stacked frame. */
enum frame_effect { FRAME_EXACT, FRAME_PC_IS_LATER, FRAME_NOT_WRITTEN };

/* One bit of a status register. */
struct fault_cause {
    enum fault_register status;
    unsigned bit;
    const char *name, *meaning;
    enum frame_effect effect;
    /* For a cause with an address: its register, and the bit of `status` that vouches for it. */
    enum fault_register address;
    unsigned address_valid_bit;
};

enum { EXC_RETURN_PREFIX = 0xFF };

enum { FRAME_LR = 5, FRAME_PC = 6, FRAME_XPSR = 7, FRAME_WORDS = 8 };

extern const char *const frame_word_names[FRAME_WORDS];

/* The core's registers as the handler was entered, as far as the debugger could tell. */
struct handler_entry {
    unsigned exception;
    bool has_exc_return, has_msp, has_psp;
    uint32_t exc_return, msp, psp;
};

struct fault {
    /* Why there are no status registers, and why no frame; null when there are. */
    const char *no_status, *no_frame;
    uint32_t registers[FAULT_REGISTER_COUNT];
    bool on_process_stack;
    uint32_t frame_address;
    uint32_t frame[FRAME_WORDS];
};

/* False if the target does not show xPSR. */
bool handler_entry_read(struct target *target, struct handler_entry *entry);

/* What cannot be read is left out, and does not fail the job. */
struct fault fault_read(struct target *target, const struct handler_entry *entry);

/* The cause after `previous`, or the first for null: the most telling comes first. Null at the end.
 */
const struct fault_cause *fault_next_cause(const struct fault *fault,
                                           const struct fault_cause *previous);

/* Gives the address that the cause is about, if the core recorded one. */
bool fault_cause_address(const struct fault *fault, const struct fault_cause *cause,
                         uint32_t *address);

bool fault_has_effect(const struct fault *fault, enum frame_effect effect);

#endif

/* What a Cortex-M keeps of a fault: its status registers, and the frame that it stacked. */
#ifndef TRC_COMMAND_FAULT_CORTEX_M_H
#define TRC_COMMAND_FAULT_CORTEX_M_H

#include "base/job.h"

enum { FIRST_FAULT = 3, HARD_FAULT = 3, SECURE_FAULT = 7, LAST_FAULT = 7 };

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

/* Reads through the host. What cannot be read is left out, and does not fail the job. */
struct fault fault_read(struct job *job, const struct handler_entry *entry, bool big_endian);

/* The cause after `previous`, or the first for null: the most telling comes first. Null at the end.
 */
const struct fault_cause *fault_next_cause(const struct fault *fault,
                                           const struct fault_cause *previous);

/* Gives the address that the cause is about, if the core recorded one. */
bool fault_cause_address(const struct fault *fault, const struct fault_cause *cause,
                         uint32_t *address);

bool fault_has_effect(const struct fault *fault, enum frame_effect effect);

/* These are false if the memory cannot be read. `count` is at most FRAME_WORDS. */
bool read_target_bytes(struct job *job, uint64_t address, void *bytes, size_t length);
bool read_target_words(struct job *job, uint64_t address, uint32_t *words, size_t count,
                       bool big_endian);

#endif

/* What a Cortex-M keeps of a fault: its status registers, and the frame that it stacked. */
#ifndef TRC_TARGET_CORTEX_M_FAULT_H
#define TRC_TARGET_CORTEX_M_FAULT_H

#include "target/cortex_m/exception_frame.h"
#include "target/cortex_m/exceptions.h"

#define CPUID_ADDRESS 0xE000ED00U
#define SFSR_ADDRESS 0xE000EDE4U /* SFAR follows */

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

struct fault {
    unsigned exception;
    const char *no_status; /* why there are no status registers; null when there are */
    uint32_t registers[FAULT_REGISTER_COUNT];
    const struct exception_frame *frame; /* or null, and `loss` says why */
    enum frame_loss loss;
};

/* It has no frame yet. What cannot be read is left out, and does not fail the job. */
struct fault fault_read_status(struct target *target, unsigned exception);

/* The cause after `previous`, or the first for null: the most telling comes first. Null at the end.
 */
const struct fault_cause *fault_next_cause(const struct fault *fault,
                                           const struct fault_cause *previous);

/* Gives the address that the cause is about, if the core recorded one. */
bool fault_cause_address(const struct fault *fault, const struct fault_cause *cause,
                         uint32_t *address);

bool fault_has_effect(const struct fault *fault, enum frame_effect effect);

#endif

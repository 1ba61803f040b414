/* The registers that a call stack starts from: the processor's own, or those that a task saved. */
#ifndef TRC_TARGET_REGISTER_SET_H
#define TRC_TARGET_REGISTER_SET_H

#include "base/common.h"

/* Registers go by their DWARF numbers. On Arm, r0 to r15 are 0 to 15. */
enum { REGISTER_SET_SIZE = 32, ARM_SP = 13, ARM_LR = 14, ARM_PC = 15 };

/* As trc/host.h calls them: r0 to r15, and then xPSR. */
enum { ARM_REGISTER_COUNT = 17 };
extern const char *const arm_register_names[ARM_REGISTER_COUNT];

struct register_set {
    uint32_t known; /* a bit for each of `values`; with none, nothing here is known */
    uint64_t values[REGISTER_SET_SIZE];
    uint64_t pc; /* of the next instruction to run, without the Thumb bit */
    uint64_t sp;
    uint32_t status; /* xPSR */
};

static inline void register_set_put(struct register_set *set, unsigned number, uint64_t value)
{
    set->values[number] = value;
    set->known |= UINT32_C(1) << number;
}

#endif

/* Code that branches to itself, as after a failed assertion. */
#ifndef TRC_TARGET_CORTEX_M_SPIN_H
#define TRC_TARGET_CORTEX_M_SPIN_H

#include "target/register_set.h"
#include "target/target.h"

struct spin {
    bool is_endless;      /* the pc is in a loop of nothing but a branch, and perhaps NOP or BKPT */
    bool follows_masking; /* the code that runs straight into that loop masks interrupts */
};

struct spin spin_find(struct target *target, const struct register_set *registers);

#endif

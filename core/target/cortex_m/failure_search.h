/* What a halted Cortex-M's call stack says of why the firmware has given up. */
#ifndef TRC_TARGET_CORTEX_M_FAILURE_SEARCH_H
#define TRC_TARGET_CORTEX_M_FAILURE_SEARCH_H

#include "target/cortex_m/processor.h"

/* `is_masked` is whether interrupts are known to be masked, by the registers or by the code. */
struct processor_failure failure_search(struct target *target,
                                        const struct kernel_functions *kernel,
                                        const struct processor_state *state, bool is_masked);

#endif

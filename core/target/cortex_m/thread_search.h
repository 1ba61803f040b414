/* Finding the interrupted thread where the debugger hides the process stack pointer. */
#ifndef TRC_TARGET_CORTEX_M_THREAD_SEARCH_H
#define TRC_TARGET_CORTEX_M_THREAD_SEARCH_H

#include "target/backtrace.h"

/*
 * `lost` is a call stack that ends for want of that pointer. Gives the whole of it if just one
 * frame in `stack` fits, else `lost`. With an empty `stack`, all writable memory is searched.
 */
struct backtrace thread_search(struct target *target, const struct kernel_functions *kernel,
                               struct backtrace lost, struct memory_range stack);

#endif

/* The rate of a kernel's ticks, which most kernels have only as a macro. */
#ifndef TRC_KERNEL_READER_TICK_RATE_H
#define TRC_KERNEL_READER_TICK_RATE_H

#include "target/target.h"

/* From CMSIS's SystemCoreClock and SysTick's reload value, in Hz. 0 unless it is a usual one. */
uint64_t tick_rate_of_systick(struct target *target);

#endif

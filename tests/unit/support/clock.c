#include "support/clock.h"

#include <stdint.h>

#include "base/system.h"

static uint64_t frozen_at;

void clock_freeze(bool on)
{
    frozen_at = on ? system_monotonic_ms() : 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
uint64_t __real_system_monotonic_ms(void);
uint64_t __wrap_system_monotonic_ms(void);

uint64_t __wrap_system_monotonic_ms(void)
{
    return frozen_at ? frozen_at : __real_system_monotonic_ms();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

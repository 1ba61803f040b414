/* Fails in thread mode, with no kernel: in the way that it is built for, and with no other hook. */
#include "board.h"

volatile int counter;

BREAKABLE void blink(void)
{
    counter++;
}

#ifdef INLINED_HOOK
static inline __attribute__((always_inline)) void Error_Handler(void)
{
    for (;;)
        counter++;
}
#elif defined HOOK
BREAKABLE void Error_Handler(void)
{
    for (;;)
        blink();
}
#endif

int main(void)
{
    blink();
#if defined INLINED_HOOK || defined HOOK
    Error_Handler();
    return 0;
#else
    __asm__ volatile("cpsid i");
    for (;;)
        continue;
#endif
}

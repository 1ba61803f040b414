/* Start-up code and the vector table. A firmware replaces a handler by defining it. */
#include "board.h"

enum { CORE_HZ = 8000000, TICK_MS = 10 };

#define SYST_CSR REGISTER(0xE000E010)
#define SYST_RVR REGISTER(0xE000E014)
#define SYST_CVR REGISTER(0xE000E018)
#define DEFAULT_HANDLER __attribute__((weak, alias("Default_Handler")))

extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
int main(void);

static volatile uint32_t uptime_ms;

void sleep_ms(uint32_t duration)
{
    SYST_RVR = CORE_HZ / 1000 * TICK_MS - 1;
    SYST_CVR = 0;
    SYST_CSR = 7; /* core clock, interrupt, enable */
    for (uint32_t start = uptime_ms; uptime_ms - start < duration;)
        __asm__ volatile("wfi");
    SYST_CSR = 0;
}

BREAKABLE void finished(void)
{
}

void Reset_Handler(void)
{
    const uint32_t *from = data_image;

    for (uint32_t *to = data_start; to < data_end;)
        *to++ = *from++;
    for (uint32_t *to = bss_start; to < bss_end;)
        *to++ = 0;
    main();
    finished();
    for (;;)
        __asm__ volatile("wfi");
}

void Default_Handler(void)
{
    for (;;)
        __asm__ volatile("wfi");
}

__attribute__((weak)) void SysTick_Handler(void)
{
    uptime_ms += TICK_MS;
}

DEFAULT_HANDLER void NMI_Handler(void);
DEFAULT_HANDLER void HardFault_Handler(void);
DEFAULT_HANDLER void MemManage_Handler(void);
DEFAULT_HANDLER void BusFault_Handler(void);
DEFAULT_HANDLER void UsageFault_Handler(void);
DEFAULT_HANDLER void SVC_Handler(void);
DEFAULT_HANDLER void PendSV_Handler(void);

__attribute__((section(".vectors"), used)) static const union {
    uint32_t *stack;
    void (*handler)(void);
} vectors[16] = {
    [0].stack = stack_top,
    [1].handler = Reset_Handler,
    [2].handler = NMI_Handler,
    [3].handler = HardFault_Handler,
    [4].handler = MemManage_Handler,
    [5].handler = BusFault_Handler,
    [6].handler = UsageFault_Handler,
    [11].handler = SVC_Handler,
    [14].handler = PendSV_Handler,
    [15].handler = SysTick_Handler,
};

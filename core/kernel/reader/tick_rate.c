#include "kernel/reader/tick_rate.h"

#include "target/peek.h"

#define SYSTICK_RELOAD_ADDRESS 0xE000E014U

/*
 * SysTick may count an eighth of the clock, which only a register that a read would change can
 * tell. So none of these is eight times another.
 */
static const uint64_t usual_rates[] = {100, 200, 500, 1000};

uint64_t tick_rate_of_systick(struct target *target)
{
    struct trc_symbol symbol;
    uint64_t clock = 0;
    uint32_t reload = 0;
    if (!target_find_symbol(target, "SystemCoreClock", &symbol) ||
        !target_peek_number(target, symbol.address, sizeof(uint32_t), &clock) ||
        !target_read_device(target, SYSTICK_RELOAD_ADDRESS, &reload) || !reload)
        return 0;
    for (size_t i = 0; i < COUNT_OF(usual_rates); i++) {
        if (clock / usual_rates[i] == (uint64_t)reload + 1)
            return usual_rates[i];
    }
    return 0;
}

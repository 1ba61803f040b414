/* What the exception numbers of each protocol stand for. */
#include "decode/coresight/exceptions.h"

#include <stdio.h>

#include "target/cortex_m/exceptions.h"

enum { A_HALT = 1, ETM4_M_HALT = 24, ETM4_M_HIGH_IRQS = 0x200 };

static const char *const armv7_names[] = {
    [0] = "none",        [1] = "debug halt",
    [2] = "SMC",         [3] = "Hyp entry",
    [4] = "async abort", [5] = "ThumbEE check",
    [8] = "reset",       [9] = "undefined",
    [10] = "SVC",        [11] = "prefetch abort",
    [12] = "data abort", [13] = "generic",
    [14] = "IRQ",        [15] = "FIQ",
};

static const char *const armv8_names[] = {
    [0] = "reset",       [1] = "debug halt",   [2] = "call",
    [3] = "trap",        [4] = "system error", [6] = "instruction debug",
    [7] = "data debug",  [10] = "alignment",   [11] = "instruction fault",
    [12] = "data fault", [14] = "IRQ",         [15] = "FIQ",
};

/* ETMv3 gives the codes that fit in one byte to the exceptions that come most often. */
static const uint8_t etm3_m_numbers[24] = {
    0, 17, 18, 19, 20, 21, 22, 23, 16, 6, 2, 11, 12, 4, 14, 15, 8, 1, 10, 3, 9, 5, 13, 7,
};

static const char *const etm4_m_states[] = {"debug halt", "lazy FP push", "lockup"};

static struct exception from_table(const char *const *names, size_t count, unsigned index,
                                   unsigned number)
{
    struct exception exception = {.number = number};
    if (index < count && names[index])
        snprintf(exception.name, sizeof exception.name, "%s", names[index]);
    else
        snprintf(exception.name, sizeof exception.name, "exception %u", number);
    return exception;
}

static struct exception of_cortex_m(unsigned number)
{
    struct exception exception = {.number = number};
    snprintf(exception.name, sizeof exception.name, "%.23s",
             number ? exception_text(number).text : "none");
    return exception;
}

static struct exception of_etm4_cortex_m(unsigned code)
{
    if (code < ETM4_M_HALT)
        return of_cortex_m(code);
    if (code >= ETM4_M_HIGH_IRQS)
        return of_cortex_m(code - ETM4_M_HIGH_IRQS + FIRST_IRQ);
    return from_table(etm4_m_states, COUNT_OF(etm4_m_states), code - ETM4_M_HALT, code);
}

struct exception exception_numbered(const struct source_config *config, unsigned code)
{
    bool is_version_4 = protocol_has_register(config->protocol, TRCIDR0);
    struct exception exception;
    if (config->profile != PROFILE_M) {
        exception = is_version_4 ? from_table(armv8_names, COUNT_OF(armv8_names), code, code)
                                 : from_table(armv7_names, COUNT_OF(armv7_names), code, code);
        exception.is_halt = code == A_HALT;
    } else if (is_version_4) {
        exception = of_etm4_cortex_m(code);
        exception.is_halt = code == ETM4_M_HALT;
    } else {
        exception = of_cortex_m(code < COUNT_OF(etm3_m_numbers) ? etm3_m_numbers[code] : code);
    }
    exception.is_none = !is_version_4 && !code;
    return exception;
}

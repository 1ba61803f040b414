#include "target/cortex_m/fault.h"

#include "base/cursor.h"

#define CFSR_ADDRESS 0xE000ED28U /* HFSR, DFSR, MMFAR and BFAR follow */

enum {
    CPUID_ARCHITECTURE_SHIFT = 16,
    ARCHITECTURE_BASELINE = 0xC, /* Armv6-M and Armv8-M Baseline */
    HFSR_FORCED = 1 << 30
};

const char *const fault_register_names[] = {"CFSR", "HFSR", "SFSR", "MMFAR", "BFAR", "SFAR"};

/* clang-format off */
#define EXACT             FRAME_EXACT, 0, 0
#define EXACT_AT(r, bit)  FRAME_EXACT, r, bit
#define PC_IS_LATER       FRAME_PC_IS_LATER, 0, 0
#define NO_FRAME          FRAME_NOT_WRITTEN, 0, 0

static const struct fault_cause causes[] = {
    {CFSR, 20, "STKOF",       "stack overflow past the limit register",              NO_FRAME},
    {CFSR,  4, "MSTKERR",     "the MPU refused stacking, as after a stack overflow", NO_FRAME},
    {CFSR, 12, "STKERR",      "bus error while stacking, as after a stack overflow", NO_FRAME},
    {CFSR,  0, "IACCVIOL",    "execution from memory that forbids it",               EXACT},
    {CFSR,  1, "DACCVIOL",    "the MPU refused a data access",                       EXACT_AT(MMFAR, 7)},
    {CFSR,  3, "MUNSTKERR",   "the MPU refused unstacking on exception return",      EXACT},
    {CFSR,  5, "MLSPERR",     "the MPU refused saving the FPU's registers",          EXACT},
    {CFSR,  8, "IBUSERR",     "bus error on an instruction fetch",                   EXACT},
    {CFSR,  9, "PRECISERR",   "precise bus error on a data access",                  EXACT_AT(BFAR, 15)},
    {CFSR, 10, "IMPRECISERR", "imprecise bus error on a buffered write",             PC_IS_LATER},
    {CFSR, 11, "UNSTKERR",    "bus error while unstacking on exception return",      EXACT},
    {CFSR, 13, "LSPERR",      "bus error while saving the FPU's registers",          EXACT},
    {CFSR, 16, "UNDEFINSTR",  "undefined instruction",                               EXACT},
    {CFSR, 17, "INVSTATE",    "invalid state, as after a call to a null or even address", EXACT},
    {CFSR, 18, "INVPC",       "invalid exception return",                            EXACT},
    {CFSR, 19, "NOCP",        "coprocessor or FPU that is off or missing",           EXACT},
    {CFSR, 24, "UNALIGNED",   "unaligned access",                                    EXACT},
    {CFSR, 25, "DIVBYZERO",   "division by zero",                                    EXACT},
    {SFSR,  0, "INVEP",       "call into secure code at no entry point",             EXACT},
    {SFSR,  1, "INVIS",       "invalid integrity signature on the stack",            EXACT},
    {SFSR,  2, "INVER",       "invalid exception return from non-secure code",       EXACT},
    {SFSR,  3, "AUVIOL",      "non-secure access to secure memory",                  EXACT_AT(SFAR, 6)},
    {SFSR,  4, "INVTRAN",     "branch to non-secure code without BXNS",              EXACT},
    {SFSR,  5, "LSPERR",      "security error while saving the FPU's registers",     EXACT_AT(SFAR, 6)},
    {SFSR,  7, "LSERR",       "error in the state of lazy stacking",                 EXACT},
    {HFSR,  1, "VECTTBL",     "bus error while reading the vector table",            EXACT},
    {HFSR, 31, "DEBUGEVT",    "breakpoint instruction with no debugger to take it",  EXACT},
    {HFSR, 30, "FORCED",      "escalated, because its own handler was off or could not run", EXACT},
};
/* clang-format on */

/* The system registers are little-endian on every core. */
static bool read_words(struct target *target, uint64_t address, uint32_t *words, size_t count)
{
    if (!target_read(target, address, words, count * sizeof *words))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = load_u32((const uint8_t *)&words[i], false);
    return true;
}

/* Returns why they were not read, or null. */
static const char *read_status(struct target *target, unsigned exception, uint32_t *registers)
{
    static const char unreadable[] = "the fault registers cannot be read";
    uint32_t words[5];
    /* OpenOCD gives zeros for what it cannot read, and no core's id is zero. */
    if (!read_words(target, CPUID_ADDRESS, words, 1) || !words[0])
        return unreadable;
    if ((words[0] >> CPUID_ARCHITECTURE_SHIFT & 0xF) == ARCHITECTURE_BASELINE)
        return "this core records no cause";
    if (!read_words(target, CFSR_ADDRESS, words, COUNT_OF(words)))
        return unreadable;
    registers[CFSR] = words[0];
    registers[HFSR] = words[1];
    registers[MMFAR] = words[3];
    registers[BFAR] = words[4];

    bool unexplained = (registers[HFSR] & HFSR_FORCED) && !registers[CFSR];
    if ((exception == SECURE_FAULT || unexplained) && read_words(target, SFSR_ADDRESS, words, 2)) {
        registers[SFSR] = words[0];
        registers[SFAR] = words[1];
    }
    return NULL;
}

struct fault fault_read_status(struct target *target, unsigned exception)
{
    struct fault fault = {exception, "it is no fault"};
    if (exception >= FIRST_FAULT && exception <= LAST_FAULT)
        fault.no_status = read_status(target, exception, fault.registers);
    return fault;
}

const struct fault_cause *fault_next_cause(const struct fault *fault,
                                           const struct fault_cause *previous)
{
    const struct fault_cause *cause = previous ? previous + 1 : causes;
    for (; cause < causes + COUNT_OF(causes); cause++) {
        if (fault->registers[cause->status] >> cause->bit & 1)
            return cause;
    }
    return NULL;
}

bool fault_cause_address(const struct fault *fault, const struct fault_cause *cause,
                         uint32_t *address)
{
    *address = fault->registers[cause->address];
    return cause->address_valid_bit &&
           (fault->registers[cause->status] >> cause->address_valid_bit & 1);
}

bool fault_has_effect(const struct fault *fault, enum frame_effect effect)
{
    const struct fault_cause *cause = fault_next_cause(fault, NULL);
    while (cause && cause->effect != effect)
        cause = fault_next_cause(fault, cause);
    return cause;
}

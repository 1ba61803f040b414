#include "target/cortex_m/fault.h"

#include "base/cursor.h"

#define CPUID_ADDRESS 0xE000ED00U
#define CFSR_ADDRESS 0xE000ED28U /* HFSR, DFSR, MMFAR and BFAR follow */
#define SFSR_ADDRESS 0xE000EDE4U /* SFAR follows */

enum {
    CPUID_ARCHITECTURE_SHIFT = 16,
    ARCHITECTURE_BASELINE = 0xC, /* Armv6-M and Armv8-M Baseline */
    HFSR_FORCED = 1 << 30,

    /* Bits of EXC_RETURN. Before Armv8-M, the first and the last two are always set. */
    RETURN_HANDLER_IS_SECURE = 1 << 0,
    RETURN_PROCESS_STACK = 1 << 2,
    RETURN_THREAD_MODE = 1 << 3,
    RETURN_NO_CALLEE_REGISTERS = 1 << 5,
    RETURN_STACK_IS_SECURE = 1 << 6,
    CALLEE_REGISTERS_SIZE = 40
};

const char *const fault_register_names[] = {"CFSR", "HFSR", "SFSR", "MMFAR", "BFAR", "SFAR"};
const char *const frame_word_names[] = {"r0", "r1", "r2", "r3", "r12", "lr", "pc", "xpsr"};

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

/* `count` is at most FRAME_WORDS. */
static bool read_words(struct target *target, uint64_t address, uint32_t *words, size_t count,
                       bool big_endian)
{
    uint8_t bytes[FRAME_WORDS * sizeof *words];
    if (!target_read(target, address, bytes, count * sizeof *words))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = load_u32(bytes + i * sizeof *words, big_endian);
    return true;
}

/* The system registers are little-endian on every core. Returns why they were not read, or null. */
static const char *read_status(struct target *target, unsigned exception, uint32_t *registers)
{
    static const char unreadable[] = "the fault registers cannot be read";
    uint32_t words[5];
    /* OpenOCD gives zeros for what it cannot read, and no core's id is zero. */
    if (!read_words(target, CPUID_ADDRESS, words, 1, false) || !words[0])
        return unreadable;
    if ((words[0] >> CPUID_ARCHITECTURE_SHIFT & 0xF) == ARCHITECTURE_BASELINE)
        return "this core records no cause";
    if (!read_words(target, CFSR_ADDRESS, words, COUNT_OF(words), false))
        return unreadable;
    registers[CFSR] = words[0];
    registers[HFSR] = words[1];
    registers[MMFAR] = words[3];
    registers[BFAR] = words[4];

    bool unexplained = (registers[HFSR] & HFSR_FORCED) && !registers[CFSR];
    if ((exception == SECURE_FAULT || unexplained) &&
        read_words(target, SFSR_ADDRESS, words, 2, false)) {
        registers[SFSR] = words[0];
        registers[SFAR] = words[1];
    }
    return NULL;
}

/* Returns why the frame was not read, or null. */
static const char *read_frame(struct target *target, const struct handler_entry *entry,
                              struct fault *fault)
{
    const uint32_t process_stack = RETURN_THREAD_MODE | RETURN_PROCESS_STACK;
    uint32_t value = entry->exc_return;
    if (!entry->has_exc_return)
        return "the handler's return value (EXC_RETURN) is lost";
    if (!(value & RETURN_STACK_IS_SECURE) != !(value & RETURN_HANDLER_IS_SECURE))
        return "the frame is on a stack of the other security state";
    if (fault_has_effect(fault, FRAME_NOT_WRITTEN))
        return "the core could not stack its registers";

    fault->on_process_stack = (value & process_stack) == process_stack;
    if (!(fault->on_process_stack ? entry->has_psp : entry->has_msp))
        return "the debug server does not show the stack pointer of the faulting code";
    fault->frame_address = fault->on_process_stack ? entry->psp : entry->msp;
    if (!(value & RETURN_NO_CALLEE_REGISTERS))
        fault->frame_address += CALLEE_REGISTERS_SIZE;
    if (!read_words(target, fault->frame_address, fault->frame, FRAME_WORDS, target->big_endian) ||
        !(fault->frame[FRAME_LR] | fault->frame[FRAME_PC] | fault->frame[FRAME_XPSR]))
        return "the stack cannot be read";
    return NULL;
}

bool handler_entry_read(struct target *target, struct handler_entry *entry)
{
    uint64_t status, link, main_stack, process_stack = 0;
    if (!target_register(target, "xpsr", &status))
        return false;
    *entry = (struct handler_entry){.exception = (unsigned)(status % EXCEPTION_COUNT)};
    /* Where nothing can unwind the handler, they are still in place if it has called nothing. */
    bool is_unwound = target_register(target, "entry_lr", &link) &&
                      target_register(target, "entry_sp", &main_stack);
    entry->has_exc_return = entry->has_msp =
        is_unwound || (target_register(target, "lr", &link) && link >> 24 == EXC_RETURN_PREFIX &&
                       target_register(target, "sp", &main_stack));
    entry->has_psp = entry->exception && target_register(target, "psp", &process_stack);
    entry->exc_return = (uint32_t)link;
    entry->msp = entry->has_msp ? (uint32_t)main_stack : 0;
    entry->psp = (uint32_t)process_stack;
    return true;
}

struct fault fault_read(struct target *target, const struct handler_entry *entry)
{
    struct fault fault = {.no_status = "it is no fault"};
    if (entry->exception >= FIRST_FAULT && entry->exception <= LAST_FAULT)
        fault.no_status = read_status(target, entry->exception, fault.registers);
    fault.no_frame = read_frame(target, entry, &fault);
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

#include "command/fault/handlers.h"

#include "command/fault/cortex_m.h"

#define VTOR_ADDRESS 0xE000ED08U

enum { RESET_VECTOR = 1, THUMB_BIT = 1 };

/* As CMSIS, libopencm3, the Pico SDK, Zephyr and Rust's cortex-m-rt call them. */
static const char *const handler_names[] = {
    "HardFault_Handler",  "MemManage_Handler",   "BusFault_Handler",
    "UsageFault_Handler", "SecureFault_Handler", "hard_fault_handler",
    "isr_hardfault",      "z_arm_hard_fault",    "HardFaultTrampoline",
};

static void write_handler(struct writer *out, uint64_t address)
{
    write_address(out, address & ~(uint64_t)THUMB_BIT);
    write_char(out, '\n');
}

/* The reserved vectors may hold anything, such as a checksum. */
static bool is_function(struct trace *trace, uint32_t vector)
{
    struct trc_section section;
    uint32_t address = vector & ~(uint32_t)THUMB_BIT;
    if (!(vector & THUMB_BIT) || vector == UINT32_MAX)
        return false;
    struct code_place place = program_locate(trace->program, address);
    if (place.function)
        return place.start == address;
    size_t index = 0;
    for (; program_section(trace->program, index, &section); index++) {
        if (address - section.address < section.length)
            return true;
    }
    return index == 0;
}

static void write_table(struct trace *trace, struct writer *out, uint64_t address)
{
    uint32_t vectors[LAST_FAULT + 1];
    if (!read_target_words(trace->job, address, vectors, COUNT_OF(vectors), false) ||
        !is_function(trace, vectors[RESET_VECTOR]) || !is_function(trace, vectors[HARD_FAULT]))
        return;
    for (size_t i = FIRST_FAULT; i <= LAST_FAULT; i++) {
        if (is_function(trace, vectors[i]))
            write_handler(out, vectors[i]);
    }
}

void write_fault_handlers(struct trace *trace, struct writer *out, bool is_halted)
{
    for (size_t i = 0; i < COUNT_OF(handler_names); i++) {
        struct trc_symbol symbol;
        if (program_find_symbol(trace->program, handler_names[i], &symbol))
            write_handler(out, symbol.address);
    }

    /* Until the firmware has set VTOR, its table is known only as the start of its image. */
    struct trc_section section;
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; program_section(trace->program, i, &section); i++) {
        if (!section.writable && section.length >= (LAST_FAULT + 1) * sizeof(uint32_t))
            lowest = MIN(lowest, section.address);
    }
    if (lowest != UINT64_MAX)
        write_table(trace, out, lowest);

    uint32_t table = 0;
    if (is_halted && read_target_words(trace->job, VTOR_ADDRESS, &table, 1, false))
        write_table(trace, out, table);
}

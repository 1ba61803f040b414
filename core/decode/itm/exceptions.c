/* Finds the vector table in the program, and names exceptions by it. */
#include "decode/itm/exceptions.h"

#include <stdio.h>

enum { RESET = 1, FIRST_IRQ = 16, THUMB_BIT = 1 };

static const char *const system_exceptions[FIRST_IRQ] = {
    [0] = "Thread",    [1] = "Reset",         [2] = "NMI",        [3] = "HardFault",
    [4] = "MemManage", [5] = "BusFault",      [6] = "UsageFault", [7] = "SecureFault",
    [11] = "SVCall",   [12] = "DebugMonitor", [14] = "PendSV",    [15] = "SysTick",
};

/* As CMSIS, ST, NXP, Nordic, Zephyr, libopencm3, NuttX and Microchip call it. */
static const char *const table_symbols[] = {
    "__Vectors",     "__VECTOR_TABLE", "g_pfnVectors", "__isr_vector", "__vector_table",
    "_vector_table", "vector_table",   "_vectors",     "vectors",      "exception_table",
};

static uint32_t vector(const struct exception_names *names, size_t number)
{
    return load_u32(names->vectors + 4 * number, false);
}

static trc_name function_at(struct trace *trace, uint32_t entry)
{
    if (!(entry & THUMB_BIT))
        return TRC_NO_NAME;
    struct code_place place = program_locate(trace->program, entry - THUMB_BIT);
    return place.start == entry - THUMB_BIT ? place.function : TRC_NO_NAME;
}

/* A table starts with the stack's top and the reset handler. It has no stated end. */
static bool read_table(struct exception_names *names, struct trace *trace, uint64_t address)
{
    size_t most = program_read(trace->program, address, names->vectors, sizeof names->vectors) / 4;
    if (most < FIRST_IRQ || !vector(names, 0) || vector(names, 0) % 4 ||
        !function_at(trace, vector(names, RESET)))
        return false;
    size_t count = FIRST_IRQ;
    while (count < most && (!vector(names, count) || function_at(trace, vector(names, count))))
        count++;
    names->vector_count = count;
    return true;
}

static void find_table(struct exception_names *names, struct trace *trace)
{
    for (size_t i = 0; i < COUNT_OF(table_symbols); i++) {
        struct trc_symbol symbol;
        if (program_find_symbol(trace->program, table_symbols[i], &symbol) &&
            read_table(names, trace, symbol.address))
            return;
    }
    struct trc_section section;
    for (size_t i = 0; program_section(trace->program, i, &section); i++) {
        if (!section.writable && read_table(names, trace, section.address))
            return;
    }
}

/* A handler that several exceptions share, such as Default_Handler, does not tell which it is. */
static trc_name own_handler(const struct exception_names *names, struct trace *trace,
                            unsigned number)
{
    if (!number || number >= names->vector_count)
        return TRC_NO_NAME;
    for (size_t other = RESET; other < names->vector_count; other++) {
        if (other != number && vector(names, other) == vector(names, number))
            return TRC_NO_NAME;
    }
    return function_at(trace, vector(names, number));
}

struct short_text exception_text(unsigned number)
{
    struct short_text name;
    if (number >= FIRST_IRQ)
        snprintf(name.text, sizeof name.text, "IRQ %u", number - FIRST_IRQ);
    else if (system_exceptions[number])
        snprintf(name.text, sizeof name.text, "%s", system_exceptions[number]);
    else
        snprintf(name.text, sizeof name.text, "Exception %u", number);
    return name;
}

trc_name exception_find_name(struct exception_names *names, struct trace *trace, unsigned number)
{
    if (!names->has_read_vectors)
        find_table(names, trace);
    names->has_read_vectors = true;
    trc_name name = own_handler(names, trace, number);
    if (!name)
        name = names_add_string(&trace->names, exception_text(number).text);
    return names->known[number] = name;
}

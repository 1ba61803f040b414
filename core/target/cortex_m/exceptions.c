#include "target/cortex_m/exceptions.h"

#include <stdio.h>

#include "base/cursor.h"

#define VTOR_ADDRESS 0xE000ED08U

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

/* Where there are no symbols, it need only point into the program, if there is one. */
static bool is_handler(struct target *target, uint32_t vector)
{
    uint32_t address = vector - THUMB_BIT;
    if (!(vector & THUMB_BIT) || vector == UINT32_MAX)
        return false;
    struct code_place place = target_locate(target, address);
    if (place.function)
        return place.start == address;
    struct trc_section section;
    size_t index = 0;
    for (; target_section(target, index, &section); index++) {
        if (address - section.address < section.length)
            return true;
    }
    return index == 0;
}

/* A table starts with the stack's top and the reset handler. It has no stated end. */
static bool take_table(struct target *target, const uint8_t *bytes, size_t length,
                       struct vector_table *table)
{
    size_t most = length / sizeof *table->vectors;
    for (size_t i = 0; i < most; i++)
        table->vectors[i] = load_u32(bytes + i * sizeof *table->vectors, false);
    table->count = 0;
    if (most < FIRST_IRQ || !table->vectors[0] || table->vectors[0] % 4 ||
        !is_handler(target, table->vectors[EXCEPTION_RESET]))
        return false;
    table->count = FIRST_IRQ;
    while (table->count < most &&
           (!table->vectors[table->count] || is_handler(target, table->vectors[table->count])))
        table->count++;
    return true;
}

static bool read_table(struct target *target, uint64_t address, struct vector_table *table)
{
    uint8_t bytes[sizeof table->vectors];
    return take_table(target, bytes, target_read_program(target, address, bytes, sizeof bytes),
                      table);
}

void vector_table_find(struct target *target, struct vector_table *table)
{
    table->count = 0;
    for (size_t i = 0; i < COUNT_OF(table_symbols); i++) {
        struct trc_symbol symbol;
        if (target_find_symbol(target, table_symbols[i], &symbol) &&
            read_table(target, symbol.address, table))
            return;
    }
    struct trc_section section;
    for (size_t i = 0; target_section(target, i, &section); i++) {
        if (!section.writable && read_table(target, section.address, table))
            return;
    }
}

void vector_table_in_use(struct target *target, struct vector_table *table)
{
    uint32_t address;
    uint8_t bytes[FIRST_IRQ * sizeof *table->vectors];
    table->count = 0;
    if (target_read_device(target, VTOR_ADDRESS, &address) && !read_table(target, address, table) &&
        !target_is_peripheral(target, address) && target_read(target, address, bytes, sizeof bytes))
        take_table(target, bytes, sizeof bytes, table);
}

uint32_t vector_table_handler(const struct vector_table *table, struct target *target,
                              unsigned number)
{
    bool has_one = number && number < table->count && is_handler(target, table->vectors[number]);
    return has_one ? table->vectors[number] - THUMB_BIT : 0;
}

/* A handler that several exceptions share, such as Default_Handler, does not tell which it is. */
static trc_name own_handler(const struct vector_table *table, struct target *target,
                            unsigned number)
{
    uint32_t handler = vector_table_handler(table, target, number);
    for (size_t other = EXCEPTION_RESET; handler && other < table->count; other++) {
        if (other != number && table->vectors[other] == table->vectors[number])
            return TRC_NO_NAME;
    }
    return handler ? target_locate(target, handler).function : TRC_NO_NAME;
}

trc_name exception_find_name(struct exception_names *cache, struct target *target,
                             struct trc_names *names, unsigned number)
{
    if (!cache->has_looked_for_table)
        vector_table_find(target, &cache->table);
    cache->has_looked_for_table = true;
    trc_name name = own_handler(&cache->table, target, number);
    if (!name)
        name = names_add_string(names, exception_text(number).text);
    return cache->known[number] = name;
}

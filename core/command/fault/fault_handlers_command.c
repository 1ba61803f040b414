/* Where `trc catch fault` sets its breakpoints. */
#include "command/command.h"
#include "command/fault/hooks.h"
#include "target/cortex_m/exceptions.h"

static const struct option handlers_options[] = {
    {"halted", OPTION_FLAG, NULL, "The target can be asked too"},
    {0},
};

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

static void write_named(struct writer *out, struct target *target, const char *name)
{
    struct trc_symbol symbol;
    if (target_find_symbol(target, name, &symbol))
        write_handler(out, symbol.address);
}

static void write_table(struct writer *out, struct target *target, const struct vector_table *table)
{
    for (unsigned number = FIRST_FAULT; number <= LAST_FAULT; number++) {
        uint32_t handler = vector_table_handler(table, target, number);
        if (handler)
            write_handler(out, handler);
    }
}

static void run(struct invocation *invocation)
{
    struct writer *out = &invocation->out;
    struct target *target = invocation->trace->target;
    for (size_t i = 0; i < COUNT_OF(handler_names); i++)
        write_named(out, target, handler_names[i]);

    /* Until the firmware has set VTOR, its table is known only from its image. */
    struct vector_table table;
    vector_table_find(target, &table);
    write_table(out, target, &table);
    if (arguments_have(&invocation->arguments, "halted") && target_attach_host(target)) {
        vector_table_in_use(target, &table);
        write_table(out, target, &table);
    }
    for (const struct failure_hook *hook = failure_hooks; hook->function; hook++)
        write_named(out, target, hook->function);
}

const struct command fault_handlers_command = {
    .name = "fault-handlers",
    .summary = "List the addresses of the fault handlers and failure hooks, some perhaps twice",
    .place = COMMAND_INTERNAL,
    .options = {handlers_options},
    .run = run,
};

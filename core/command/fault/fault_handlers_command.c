/* Where `trc catch fault` sets its breakpoints. */
#include "command/command.h"
#include "kernel/kernel.h"
#include "target/cortex_m/exceptions.h"

static const struct option handlers_options[] = {
    {"halted", OPTION_FLAG, NULL, "The target can be asked too"},
    {0},
};

/* As CMSIS, libopencm3, the Pico SDK, Zephyr and Rust's cortex-m-rt call them. */
static const char *const hard_fault_names[] = {"HardFault_Handler", "hard_fault_handler",
                                               "isr_hardfault", "z_arm_hard_fault",
                                               "HardFaultTrampoline"};
static const char *const other_fault_names[] = {"MemManage_Handler", "BusFault_Handler",
                                                "UsageFault_Handler", "SecureFault_Handler"};

static const char *const reasons[] = {
    [FAILURE_FAULT] = "fault",
    [FAILURE_UNHANDLED_INTERRUPT] = "unhandled interrupt",
    [FAILURE_ASSERTION] = "assertion",
    [FAILURE_STACK_OVERFLOW] = "stack overflow",
    [FAILURE_MALLOC] = "malloc failed",
    [FAILURE_TASK_RETURNED] = "task returned",
    [FAILURE_FATAL_ERROR] = "fatal error",
};

struct handler_list {
    struct writer *out;
    struct target *target;
    struct vector_table tables[2];
};

static void write_handler(struct writer *out, uint64_t address, enum failure_kind kind)
{
    write_address(out, address & ~(uint64_t)THUMB_BIT);
    write_format(out, " %s\n", reasons[kind]);
}

static void write_faults(const struct handler_list *list, const char *const *names, size_t count,
                         unsigned first, unsigned last)
{
    struct trc_symbol symbol;
    for (size_t i = 0; i < count; i++) {
        if (target_find_symbol(list->target, names[i], &symbol))
            write_handler(list->out, symbol.address, FAILURE_FAULT);
    }
    for (size_t i = 0; i < COUNT_OF(list->tables); i++) {
        for (unsigned number = first; number <= last; number++) {
            uint32_t handler = vector_table_handler(&list->tables[i], list->target, number);
            if (handler)
                write_handler(list->out, handler, FAILURE_FAULT);
        }
    }
}

/* One that has no symbol is listed by name, since it may have been inlined. */
static void write_hooks(const struct handler_list *list, const struct failure_hook *hook)
{
    struct trc_symbol symbol;
    for (; hook && hook->function; hook++) {
        if (hook->is_secondary)
            continue;
        if (target_find_symbol(list->target, hook->function, &symbol))
            write_handler(list->out, symbol.address, hook->kind);
        else
            write_format(list->out, "%s %s\n", hook->function, reasons[hook->kind]);
    }
}

/* Breakpoints may run out. Last come the faults that most firmware leaves to HardFault. */
static void run(struct invocation *invocation)
{
    struct target *target = invocation->trace->target;
    struct handler_list list = {&invocation->out, target};
    /* Until the firmware has set VTOR, its table is known only from its image. */
    vector_table_find(target, &list.tables[0]);
    if (arguments_have(&invocation->arguments, "halted") && target_attach_host(target))
        vector_table_in_use(target, &list.tables[1]);
    const struct kernel *kernel = kernel_detect(target);

    write_faults(&list, hard_fault_names, COUNT_OF(hard_fault_names), HARD_FAULT, HARD_FAULT);
    write_hooks(&list, kernel ? kernel->traits->failure_hooks : NULL);
    write_hooks(&list, common_failure_hooks);
    write_faults(&list, other_fault_names, COUNT_OF(other_fault_names), HARD_FAULT + 1, LAST_FAULT);
}

const struct command fault_handlers_command = {
    .name = "fault-handlers",
    .summary = "List the fault handlers and failure hooks, each with what it means, some twice",
    .place = COMMAND_INTERNAL,
    .options = {handlers_options},
    .run = run,
};

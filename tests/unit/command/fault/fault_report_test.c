/* Faults of the cores that QEMU's board is not, from registers and a stack that the test sets. */
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

#define CPUID 0xE000ED00U
#define CFSR 0xE000ED28U
#define HFSR 0xE000ED2CU
#define MMFAR 0xE000ED34U
#define BFAR 0xE000ED38U
#define SFSR 0xE000EDE4U
#define SFAR 0xE000EDE8U
#define CORTEX_M0 0x410CC200U
#define CORTEX_M33 0x410FD213U
#define FORCED 0x40000000U

enum { STACK = 0x20001000, FRAME_PC = 24, MAX_WORDS = 8, HANDLER = 0x100, THUMB_STATE = 1 << 24 };

/* Every other word of the target is zero. */
struct core {
    struct {
        uint32_t address, value;
    } words[MAX_WORDS];
    struct bytes output;
    uint32_t exception, exc_return;
    uint32_t msp_ns, psp_ns, control_ns; /* 0 if the debugger hides it */
};

static void read_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    const struct core *core = user;
    memset(bytes, 0, length);
    for (size_t i = 0; i < COUNT_OF(core->words) * 4; i++) {
        uint64_t at = core->words[i / 4].address + i % 4 - address;
        if (at < length)
            ((uint8_t *)bytes)[at] = (uint8_t)(core->words[i / 4].value >> (i % 4 * 8));
    }
    *status = TRC_DONE;
}

static void give_register(void *user, const char *name, uint64_t *value, int *status)
{
    const struct core *core = user;
    *value = !strcmp(name, "xpsr")         ? core->exception | THUMB_STATE
             : !strcmp(name, "pc")         ? HANDLER
             : !strcmp(name, "lr")         ? core->exc_return
             : !strcmp(name, "sp")         ? STACK
             : !strcmp(name, "msp_ns")     ? core->msp_ns
             : !strcmp(name, "psp_ns")     ? core->psp_ns
             : !strcmp(name, "control_ns") ? core->control_ns
                                           : 0;
    *status = *value ? TRC_DONE : TRC_NOT_FOUND;
}

static void keep_output(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)channel;
    put_bytes(&((struct core *)user)->output, text, length);
    *status = TRC_DONE;
}

static void assert_report(struct core core, uint32_t exception, uint32_t exc_return,
                          const char *wanted, const char *unwanted)
{
    struct trc_host host = {.size = sizeof host,
                            .user = &core,
                            .write = keep_output,
                            .read_memory = read_memory,
                            .processor_register = give_register};
    struct trc_session *session = trc_session_new(&host);
    core.exception = exception;
    core.exc_return = exc_return;
    assert_int_equal(trc_run(session, 1, (const char *[]){"fault"}), TRC_EXIT_DONE);
    put_bytes(&core.output, "", 1);
    assert_contains((const char *)core.output.items, wanted);
    assert_lacks((const char *)core.output.items, unwanted);
    free(core.output.items);
    trc_session_free(session);
}

static void a_baseline_core_has_a_place_but_no_cause(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M0}, {CFSR, UINT32_MAX}, {STACK + FRAME_PC, 0x1234}}};
    assert_report(core, 3, 0xfffffff9, "HardFault: this core records no cause\n  at     0x00001234",
                  "CFSR");
}

static void zeros_from_a_probe_are_no_registers(void **state)
{
    (void)state;
    assert_report((struct core){0}, 3, 0xfffffff9,
                  "cannot be read\n  at  unknown: the stack cannot be read", "CFSR");
}

static void an_address_counts_only_when_it_is_valid(void **state)
{
    (void)state;
    struct core core = {{{CFSR, 0x82}, {CPUID, CORTEX_M33}, {MMFAR, 0xABCD}, {BFAR, 0x5555}}};
    assert_report(core, 4, 0xfffffff9, "MemManage: the MPU refused a data access at 0x0000abcd",
                  "5555");
    core.words[0].value = 0x02;
    assert_report(core, 4, 0xfffffff9, "DACCVIOL", "abcd");
}

static void an_imprecise_fault_lies_before_the_stacked_pc(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M33}, {CFSR, 1 << 10}, {STACK + FRAME_PC, 0x1234}}};
    assert_report(core, 5, 0xfffffff9, "before  0x00001234", "  at ");
}

static void a_stack_limit_fault_has_no_frame(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M33}, {CFSR, 1 << 20}, {STACK + FRAME_PC, 0x1234}}};
    assert_report(core, 6, 0xffffffb8, "UsageFault: stack overflow", "1234");
}

static void an_escalated_secure_fault_is_found(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M33}, {HFSR, FORCED}, {SFSR, 0x48}, {SFAR, 0x30000000}}};
    assert_report(core, 3, 0xfffffff9, "non-secure access to secure memory at 0x30000000",
                  "DIVBYZERO");
}

static void callee_registers_lie_before_the_frame(void **state)
{
    (void)state;
    struct core core = {
        {{CPUID, CORTEX_M33}, {STACK + FRAME_PC, 0x1234}, {STACK + 40 + FRAME_PC, 0x5678}}};
    assert_report(core, 3, 0xffffffd9, "0x00005678", "1234");
}

static void a_frame_on_a_stack_that_is_not_shown_is_not_guessed(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M33}, {STACK + FRAME_PC, 0x1234}}};
    assert_report(core, 3, 0xfffffffd, "does not show the stack pointer", "1234");
    assert_report(core, 7, 0xffffffb9, "other security state", "1234");
}

static void a_secure_handler_finds_a_non_secure_frame(void **state)
{
    (void)state;
    enum { MAIN = 0x20002000, PROCESS = 0x20003000, UNPRIVILEGED = 1, PROCESS_STACK = 2 };
    struct core core = {
        {{CPUID, CORTEX_M33}, {MAIN + FRAME_PC, 0x1234}, {PROCESS + FRAME_PC, 0x5678}},
        .msp_ns = MAIN,
        .psp_ns = PROCESS,
        .control_ns = PROCESS_STACK};
    /* EXC_RETURN's own bit for the stack is the secure state's, and says nothing of this one. */
    assert_report(core, 7, 0xffffffb9, "on the process stack at 0x20003000", "1234");
    assert_report(core, 7, 0xffffffb1, "on the main stack at 0x20002000", "5678");
    core.control_ns = UNPRIVILEGED;
    assert_report(core, 7, 0xffffffbd, "on the main stack at 0x20002000", "5678");
}

static void a_stray_interrupt_is_named(void **state)
{
    (void)state;
    struct core core = {{{CPUID, CORTEX_M33}, {CFSR, 1 << 25}, {STACK + FRAME_PC, 0x1234}}};
    assert_report(core, 53, 0xfffffff9, "IRQ 37, which is no fault", "division");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baseline_core_has_a_place_but_no_cause),
        cmocka_unit_test(zeros_from_a_probe_are_no_registers),
        cmocka_unit_test(an_address_counts_only_when_it_is_valid),
        cmocka_unit_test(an_imprecise_fault_lies_before_the_stacked_pc),
        cmocka_unit_test(a_stack_limit_fault_has_no_frame),
        cmocka_unit_test(an_escalated_secure_fault_is_found),
        cmocka_unit_test(callee_registers_lie_before_the_frame),
        cmocka_unit_test(a_frame_on_a_stack_that_is_not_shown_is_not_guessed),
        cmocka_unit_test(a_secure_handler_finds_a_non_secure_frame),
        cmocka_unit_test(a_stray_interrupt_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "target/failure.h"

#include <string.h>

const struct failure_hook common_failure_hooks[] = {
    /* newlib, picolibc, glibc, Arm's ABI, and GCC's stack protector */
    {"__assert_func", FAILURE_ASSERTION},
    {"__assert_no_args", FAILURE_ASSERTION},
    {"__assert_fail", FAILURE_ASSERTION},
    {"__aeabi_assert", FAILURE_ASSERTION},
    {"__assert", FAILURE_ASSERTION, .is_secondary = true},
    {"__stack_chk_fail", FAILURE_ASSERTION},
    {"abort", FAILURE_ASSERTION},
    /* What configASSERT is usually made to call */
    {"vAssertCalled", FAILURE_ASSERTION},
    /* ST, Nordic, Raspberry Pi and Rust */
    {"assert_failed", FAILURE_ASSERTION},
    {"Error_Handler", FAILURE_ASSERTION},
    {"_Error_Handler", FAILURE_ASSERTION},
    {"app_error_fault_handler", FAILURE_ASSERTION},
    {"app_error_handler", FAILURE_ASSERTION, .is_secondary = true},
    {"app_error_handler_bare", FAILURE_ASSERTION, .is_secondary = true},
    {"assert_nrf_callback", FAILURE_ASSERTION, .is_secondary = true},
    {"hard_assertion_failure", FAILURE_ASSERTION},
    {"rust_begin_unwind", FAILURE_ASSERTION},
    /* CMSIS, Rust's cortex-m-rt, Microchip, TI and libopencm3 */
    {"Default_Handler", FAILURE_UNHANDLED_INTERRUPT, .is_secondary = true},
    {"DefaultHandler_", FAILURE_UNHANDLED_INTERRUPT, .is_secondary = true},
    {"Dummy_Handler", FAILURE_UNHANDLED_INTERRUPT, .is_secondary = true},
    {"IntDefaultHandler", FAILURE_UNHANDLED_INTERRUPT, .is_secondary = true},
    {"blocking_handler", FAILURE_UNHANDLED_INTERRUPT, .is_secondary = true},
    {0},
};

bool is_function_named(const char *function, const char *name)
{
    size_t length = strcspn(function, ".");
    return name && !strncmp(function, name, length) && !name[length];
}

static const struct failure_hook *find_hook(const struct failure_hook *hook, const char *function)
{
    for (; hook && hook->function; hook++) {
        if (is_function_named(function, hook->function))
            return hook;
    }
    return NULL;
}

const struct failure_hook *failure_hook_named(const struct kernel_functions *kernel,
                                              const char *function)
{
    const struct failure_hook *hook = find_hook(kernel->failure_hooks, function);
    return hook ? hook : find_hook(common_failure_hooks, function);
}

/* The event codes of the port for no kernel, which custom kernels build on. */
#include "decode/psf/kernels/kernel.h"

static const struct psf_rule rules[] = {
    {0x04, "priority_set", 0, "task priority", PRIORITISES},
    {0x05, "isr_create", 0, "isr priority ...", NAMES},
    {0x08, "instance_end_next"},
    {0x09, "instance_end"},

    {0x10, "task_create", 0, "task priority", CREATES},
    {0x11, "task_delete", 0, "task priority", DELETES},
    {0x12, "process_create", 0, "object priority", CREATES},
    {0x13, "process_delete", 0, "object priority", DELETES},
    {0x14, "task_create", 0, "task priority process", CREATES},
    {0x15, "task_delete", 0, "task priority", DELETES},

    {0x20, "task_ready", 0, "task"},
    {0x21, "isr_begin", 0, "isr", RUNS},
    {0x22, "isr_resume", 0, "isr", RUNS},
    {0x23, "task_switch", 0, "task priority?", RUNS},
    {0x24, "task_switch", 0, "task priority?", RUNS},
    {0x25, "task_switch", 0, "task priority?", RUNS},

    {0x30, "malloc", OK, "address size"},
    {0x31, "free", 0, "address size"},
    {0x32, "malloc", FAILED, "address size"},
    {0x33, "free", FAILED, "address size"},
    {0x38, "low_power_begin", 0, "ticks?"},
    {0x39, "low_power_end"},

    {0x40, "state_create", 0, "handle machine", CREATES},
    {0x41, "state_machine_create", 0, "object -", CREATES},
    {0x42, "state_change", 0, "object state"},
    {0x43, "interval_create", 0, "object set", CREATES},
    {0x44, "interval_start", 0, "object instance value"},
    {0x45, "interval_stop", 0, "object instance"},
    {0x46, "interval_set_create", 0, "handle -", CREATES},
    {0x47, "extension_create", 0, "handle - first_code codes", CREATES_EXTENSION},
    {0x48, "heap_create", 0, "handle used peak size", CREATES},
    {0x49, "counter_create", 0, "object signed_value lower_limit upper_limit", CREATES},
    {0x4A, "counter", 0, "object signed_value"},
    {0x4B, "counter_limit_exceeded", 0, "object"},
    {0x4C, "dependency_register", 0, "handle type", CREATES},
    {0x4D, "runnable_register", 0, "handle ...", NAMES},
    {0x4E, "runnable_start", 0, "handle"},
    {0x4F, "runnable_stop"},
    {0},
};

const struct psf_kernel psf_bare_metal = {
    .name = "BareMetal",
    .platform = 0x1FF1,
    .first_log_code = 0x50,
    .rules = rules,
};

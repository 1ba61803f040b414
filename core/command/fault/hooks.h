/* The functions that a kernel calls when it notices a failure. */
#ifndef TRC_COMMAND_FAULT_HOOKS_H
#define TRC_COMMAND_FAULT_HOOKS_H

#include "base/common.h"

struct failure_hook {
    const char *function, *failure;
    bool is_given_task_name; /* as its second parameter */
};

/* Ends in one with no function. */
extern const struct failure_hook failure_hooks[];

#endif

/* The functions that a kernel calls when it notices a failure. */
#ifndef TRC_COMMAND_FAULT_HOOKS_H
#define TRC_COMMAND_FAULT_HOOKS_H

#include "target/failure.h"

/* Ends in one with no function. */
extern const struct failure_hook failure_hooks[];

#endif

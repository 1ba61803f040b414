/* Making one allocation fail. The linker sends malloc, calloc and realloc through here. */
#ifndef TRC_TESTS_ALLOCATION_H
#define TRC_TESTS_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

/* Of the allocations made while armed, the one with this index fails. SIZE_MAX is none. */
void allocation_failure_plan(size_t index);
bool allocation_failure_happened(void);

/* Returns whether it was armed before. */
bool allocation_failure_arm(bool on);

#endif

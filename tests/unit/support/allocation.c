#include "support/allocation.h"

#include <stdint.h>

static size_t doomed = SIZE_MAX;
static size_t made;
static bool armed;

void allocation_failure_plan(size_t index)
{
    doomed = index;
    made = 0;
}

bool allocation_failure_happened(void)
{
    return made > doomed;
}

bool allocation_failure_arm(bool on)
{
    bool before = armed;
    armed = on;
    return before;
}

static bool must_fail(void)
{
    return armed && made++ == doomed;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

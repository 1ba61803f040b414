/* A Cortex-M's exceptions: Arm's names for them, and their handlers in the vector table. */
#ifndef TRC_TARGET_CORTEX_M_EXCEPTIONS_H
#define TRC_TARGET_CORTEX_M_EXCEPTIONS_H

#include "base/clock.h"
#include "target/target.h"

enum {
    EXCEPTION_RESET = 1,
    FIRST_FAULT = 3,
    HARD_FAULT = 3,
    SECURE_FAULT = 7,
    LAST_FAULT = 7,
    FIRST_IRQ = 16,
    EXCEPTION_COUNT = 512, /* so one less is the mask of their numbers in xPSR */
    THUMB_BIT = 1
};

/* As "HardFault", "SysTick" or "IRQ 37"; 0 is "Thread". */
struct short_text exception_text(unsigned number);

struct vector_table {
    size_t count; /* 0 when there is no table */
    uint32_t vectors[EXCEPTION_COUNT];
};

/* The table that the program was linked with. */
void vector_table_find(struct target *target, struct vector_table *table);
/* The one that VTOR points to, which may be a copy in RAM or that of a boot loader. */
void vector_table_in_use(struct target *target, struct vector_table *table);

/* The address of an exception's handler, or 0. The reserved vectors may hold anything. */
uint32_t vector_table_handler(const struct vector_table *table, struct target *target,
                              unsigned number);

/* Names for exceptions: the handler's, if it is the exception's own, else Arm's. A zeroed one is
 * empty. */
struct exception_names {
    trc_name known[EXCEPTION_COUNT];
    bool has_looked_for_table;
    struct vector_table table;
};

/* `target` may be null. */
trc_name exception_find_name(struct exception_names *cache, struct target *target,
                             struct trc_names *names, unsigned number);

static inline trc_name exception_name(struct exception_names *cache, struct target *target,
                                      struct trc_names *names, unsigned number)
{
    trc_name known = cache->known[number];
    return known ? known : exception_find_name(cache, target, names, number);
}

#endif

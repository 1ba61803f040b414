/* A stretch of an address space. */
#ifndef TRC_TARGET_MEMORY_RANGE_H
#define TRC_TARGET_MEMORY_RANGE_H

#include "base/job.h"

struct memory_range {
    uint64_t address, length;
};

static inline bool memory_range_holds(struct memory_range range, uint64_t address)
{
    return address - range.address < range.length;
}

/* Takes "ADDRESS,SIZE", "ADDRESS+SIZE" or "START..END". */
bool memory_range_parse(struct job *job, const char *text, struct memory_range *range);

#endif

/* A copy of a target's memory that is read piece by piece, and no byte of it twice. */
#ifndef TRC_TARGET_MEMORY_COPY_H
#define TRC_TARGET_MEMORY_COPY_H

#include "target/target.h"

struct byte_run {
    size_t start, end;
};

struct memory_copy {
    struct target *target;
    uint64_t address;
    struct bytes bytes;                /* those not fetched keep what the caller put there */
    ARRAY_OF(struct byte_run) fetched; /* in order */
    bool is_unreadable;
};

static inline struct memory_copy memory_copy_at(struct target *target, uint64_t address)
{
    return (struct memory_copy){.target = target, .address = address};
}

/* Reads what has not yet been read of bytes [start, end). */
bool memory_copy_fetch(struct memory_copy *copy, size_t start, size_t end);
void memory_copy_free(struct memory_copy *copy);

#endif

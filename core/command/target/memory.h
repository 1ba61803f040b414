/* An address space to find a recorder in: a halted target's, or a core file's. */
#ifndef TRC_COMMAND_TARGET_MEMORY_H
#define TRC_COMMAND_TARGET_MEMORY_H

#include "base/array.h"

struct memory_range {
    uint64_t address, length;
};

struct memory {
    /* False if any of it cannot be read. The job fails only if nothing more can be. */
    bool (*read)(struct memory *memory, uint64_t address, void *bytes, size_t length);
    struct job *job;
    const char *name; /* for messages: "the target" */
    size_t pointer_size;
    bool big_endian;
    bool is_live;                           /* it may have peripherals */
    ARRAY_OF(struct memory_range) writable; /* by address, once memory_sort_writable() has run */
    uint64_t search_limit;                  /* the most of that to search */
};

bool memory_range_holds(struct memory_range range, uint64_t address);

/* Takes "ADDRESS,SIZE", "ADDRESS+SIZE" or "START..END". */
bool memory_range_parse(struct job *job, const char *text, struct memory_range *range);

bool memory_add_writable(struct memory *memory, uint64_t address, uint64_t length);
/* Also makes one range of those that touch. */
void memory_sort_writable(struct memory *memory);

/* Whether the address is likely a peripheral's, which a read could disturb. */
bool memory_is_device(const struct memory *memory, uint64_t address);

struct byte_run {
    size_t start, end;
};

/* A copy of memory from `address` on, for which no byte is read twice. Zero it, and set two
 * members. */
struct memory_copy {
    struct memory *memory;
    uint64_t address;
    struct bytes bytes;                /* those not fetched keep what the caller put there */
    ARRAY_OF(struct byte_run) fetched; /* in order */
    bool is_unreadable;
};

/* Reads what has not yet been read of bytes [start, end). */
bool memory_copy_fetch(struct memory_copy *copy, size_t start, size_t end);
void memory_copy_free(struct memory_copy *copy);

#endif

/*
 * Reads for following pointers that may be wild. They come from the target in whole blocks, which
 * are kept until it is attached again, and they never touch a peripheral.
 */
#ifndef TRC_TARGET_PEEK_H
#define TRC_TARGET_PEEK_H

#include "target/target.h"

/* False if any of it cannot be read, or should not be. */
bool target_peek(struct target *target, uint64_t address, void *bytes, size_t length);
/* In the target's byte order. `size` is 1, 2, 4 or 8. It gives 0 when it fails. */
bool target_peek_number(struct target *target, uint64_t address, size_t size, uint64_t *number);
/* The bytes before the first NUL, `room` at most. Returns how many could be read. */
size_t target_peek_text(struct target *target, uint64_t address, char *text, size_t room);

/* For when the target has run. Attaching a machine does this too. */
void target_forget_memory(struct target *target);

#endif

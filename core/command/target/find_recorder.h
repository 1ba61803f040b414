/* Finding the recorder in an address space, and saying why when there is none. */
#ifndef TRC_COMMAND_TARGET_FIND_RECORDER_H
#define TRC_COMMAND_TARGET_FIND_RECORDER_H

#include "command/command.h"
#include "command/target/snapshot.h"

/*
 * Reads the recorder that RecorderDataPtr points to; else one in --range; else one in the writable
 * memory. `before` is the last snapshot of that memory, or null. Fails the job if there is none.
 */
bool find_recorder(struct invocation *invocation, struct memory *memory,
                   const struct snapshot *before, struct snapshot *snapshot);

#endif

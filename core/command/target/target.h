/* The recorder in the host's target, and the snapshots that the session has taken of it. */
#ifndef TRC_COMMAND_TARGET_TARGET_H
#define TRC_COMMAND_TARGET_TARGET_H

#include "command/command.h"
#include "command/target/snapshot.h"

/*
 * Finds and reads the recorder; of one that was read before, only what has changed. The snapshot
 * belongs to the session, and is valid until the next is taken. Null when the job fails.
 */
const struct snapshot *target_take_snapshot(struct invocation *invocation);

/* Makes the next snapshot read every byte. The history is kept. */
void target_distrust_last_snapshot(struct invocation *invocation);

/* Decodes the snapshot that was taken last; with --all, every one that the session has kept. */
void target_decode(struct invocation *invocation);

#endif

/* The snapshots that a session has taken of the recorder in the host's target. */
#ifndef TRC_COMMAND_HALT_HISTORY_H
#define TRC_COMMAND_HALT_HISTORY_H

#include "command/command.h"
#include "decode/memory/finder.h"

/*
 * Finds and reads the recorder of the attached target. The snapshot belongs to the session, and is
 * valid until the next is taken. Null when there is none, or the job fails.
 */
const struct snapshot *history_take_snapshot(struct invocation *invocation,
                                             struct absence *absence);

/* Makes the next snapshot read every byte. The history is kept. */
void history_distrust_last_snapshot(struct invocation *invocation);

/* Decodes the snapshot that was taken last; with --all, every one that the session has kept. */
void history_decode(struct invocation *invocation);

#endif

/* A halted machine as the SOURCE: the host's target, or a core file. */
#ifndef TRC_COMMAND_HALT_HALT_H
#define TRC_COMMAND_HALT_HALT_H

#include "command/halt/history.h"

/* Attaches the core file that the operands name, or with none the host's target. */
bool halt_attach(struct invocation *invocation);

/* Decodes the attached machine's recorder. False if there is none, and `absence` then says why. */
bool halt_decode_recorder(struct invocation *invocation, struct absence *absence);

/* The host's target's recorder, for a command that cannot do without. Null when the job fails. */
const struct snapshot *halt_require_snapshot(struct invocation *invocation);

#endif

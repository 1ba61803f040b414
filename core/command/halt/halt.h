/* A halted machine as the SOURCE: the host's target, or core files. */
#ifndef TRC_COMMAND_HALT_HALT_H
#define TRC_COMMAND_HALT_HALT_H

#include "command/halt/history.h"

extern const struct option looks_option[];

/* Whether the path is that of a file that halt_attach() takes. */
bool halt_is_file(struct job *job, const char *path);

/* Attaches the core file that the operands name, or with none the host's target. */
bool halt_attach(struct invocation *invocation);

/* Adds the attached machine's state to the trace's looks, if the sink needs that. */
bool halt_take_look(struct invocation *invocation, uint64_t ran_ms);

/* Decodes the attached machine's recorder. False if there is none, and `absence` then says why. */
bool halt_decode_recorder(struct invocation *invocation, struct absence *absence);

/* Fails the job for want of a recorder, unless the looks can answer without one. */
bool halt_do_without_recorder(struct invocation *invocation, const struct absence *absence);

/* The host's target's recorder, for a command that cannot do without. Null when the job fails. */
const struct snapshot *halt_require_snapshot(struct invocation *invocation);

#endif

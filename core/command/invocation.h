/* The life of one command, from its words to its exit status. */
#ifndef TRC_COMMAND_INVOCATION_H
#define TRC_COMMAND_INVOCATION_H

#include "command/command.h"

/* Whether this host has the command. */
bool command_is_offered(const struct command *command, const struct trc_host *host);

/* The command that the user named, or null with the job failed. */
const struct command *command_find(struct job *job, const char *name);

/* The structure must not move afterwards, and must be ended whatever happens. */
void invocation_begin(struct invocation *invocation, struct trc_session *session);

/* Parses the words that follow the command's name, and makes the trace. */
bool invocation_prepare(struct invocation *invocation, const struct command *command, int argc,
                        const char *const *argv);

bool invocation_open_sink(struct invocation *invocation);

/* Frees it all, leaves the outcome in the session, and returns an enum trc_exit. */
int invocation_end(struct invocation *invocation);

#endif

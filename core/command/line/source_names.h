/* The names of the tasks and objects in the SOURCE of a line that is still being typed. */
#ifndef TRC_COMMAND_LINE_SOURCE_NAMES_H
#define TRC_COMMAND_LINE_SOURCE_NAMES_H

#include "command/command.h"

enum wanted_names { NAMES_OF_TASKS, NAMES_OF_CONTEXTS, NAMES_OF_OBJECTS };

typedef void name_visitor(void *user, const char *name);

/*
 * Visits each name once, in order. `argv` is what follows the command's name. It reads only files,
 * folders and the host's halted target, and only the start of a long trace. It shows no message,
 * and gives no name for what it cannot read.
 */
void source_names_visit(struct invocation *invocation, const struct command *command, int argc,
                        const char *const *argv, enum wanted_names wanted, name_visitor *visit,
                        void *user);

#endif

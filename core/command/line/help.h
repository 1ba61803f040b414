/* What --help prints, made from the commands' own declarations. */
#ifndef TRC_COMMAND_LINE_HELP_H
#define TRC_COMMAND_LINE_HELP_H

#include "command/command.h"

void help_overview(struct writer *out);
void help_for_command(struct writer *out, const struct command *command);

#endif

/* What --help prints, made from the commands' own declarations. */
#ifndef TRC_COMMAND_LINE_HELP_H
#define TRC_COMMAND_LINE_HELP_H

#include "command/command.h"

#define HELP_TOPIC_SOURCES "sources"

void help_for_sources(struct writer *out);
void help_overview(struct writer *out);
void help_for_command(struct writer *out, const struct command *command);

#endif

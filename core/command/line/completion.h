/* `trc complete`, which GDB and the shells ask for the ways to end a word. */
#ifndef TRC_COMMAND_LINE_COMPLETION_H
#define TRC_COMMAND_LINE_COMPLETION_H

#include "command/command.h"

/*
 * `argv` is what follows `trc`; its last word is the one being typed. Prints a candidate a line,
 * and the line ":files" when file names fit too. The one word "--commands" lists each command
 * instead, with a tab and its summary.
 */
void complete_words(struct invocation *invocation, int argc, const char *const *argv);

#endif

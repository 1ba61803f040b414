/* `trc complete`, which GDB and the shells ask for the ways to end a word. */
#ifndef TRC_COMMAND_LINE_COMPLETION_H
#define TRC_COMMAND_LINE_COMPLETION_H

#include "base/writer.h"

/*
 * `argv` is what follows `trc`; its last word is the one being typed. Prints a candidate a line,
 * and the line ":files" when file names fit too. The one word "--commands" lists each command
 * instead, with a tab and its summary.
 */
void complete_words(struct writer *out, int argc, const char *const *argv);

#endif

/*
 * How a debugger says that the firmware was loaded or started afresh. A new run that keeps the old
 * one's timing to the tick can differ from it in places that `--read changes` does not read.
 */
#include "command/halt/history.h"

const struct command reloaded_command = {
    .name = "reloaded",
    .operands = "",
    .summary = "Make the next snapshot read all of the recorder",
    .place = COMMAND_INTERNAL,
    .run = history_distrust_last_snapshot,
};

/* Choosing the memory that a core file needs, and reading it. */
#ifndef TRC_COMMAND_HALT_CORE_DUMP_H
#define TRC_COMMAND_HALT_CORE_DUMP_H

#include "command/command.h"
#include "target/core_writer.h"

/* Attaches the host's target, and reads it. Free `image->file.items` either way. */
bool core_dump_read(struct invocation *invocation, struct core_image *image);

#endif

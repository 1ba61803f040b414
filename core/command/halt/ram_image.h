/* Finding where an image of RAM lay in the target. */
#ifndef TRC_COMMAND_HALT_RAM_IMAGE_H
#define TRC_COMMAND_HALT_RAM_IMAGE_H

#include "command/command.h"

/*
 * Attaches the image at --address, at its own addresses, or where the kernel's tasks can be read
 * from it. If `is_required`, it fails the job when it cannot; else the file may be a mere dump.
 */
bool ram_image_attach(struct invocation *invocation, const char *path, bool is_required);

#endif

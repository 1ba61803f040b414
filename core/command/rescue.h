/* A live or piped source cannot be read again, so an export of it that fails keeps what came. */
#ifndef TRC_COMMAND_RESCUE_H
#define TRC_COMMAND_RESCUE_H

#include "base/saved_file.h"
#include "decode/trace.h"

struct rescue {
    struct saved_file *export; /* set by the command, or null if it saves nothing */
    uint64_t received;
    struct bytes raw; /* all that was received, while that is little */
};

/* Notes bytes that cannot be read again. */
void rescue_take(struct rescue *rescue, struct job *job, const uint8_t *bytes, size_t length);

/*
 * Once the job has failed: saves the export so far, or else the raw bytes, and adds the file's name
 * to the error. `has_finished` says that the sink has been finished already.
 */
void rescue_save(struct rescue *rescue, struct trace *trace, bool has_finished);

#endif

/* What outlives a command. */
#ifndef TRC_COMMAND_SESSION_H
#define TRC_COMMAND_SESSION_H

#include "base/job.h"
#include "trc/trc.h"

/* What earlier commands have read from the target. It begins with this, and is freed through it. */
struct session_memory {
    void (*destroy)(struct session_memory *memory);
};

struct trc_session {
    struct trc_host host;
    enum trc_status status;
    char error[JOB_MESSAGE_SIZE];
    struct session_memory *target_memory;
};

/* Keeps how the job stands, for trc_session_status() and trc_session_error(). */
void session_note_outcome(struct trc_session *session, const struct job *job);

#endif

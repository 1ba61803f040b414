/* Sessions that shared a folder have left their dumps interleaved, and each is a run of its own. */
#ifndef TRC_COMMAND_AUTODUMP_SESSIONS_H
#define TRC_COMMAND_AUTODUMP_SESSIONS_H

#include "base/job.h"

struct session_file {
    const char *path;
    uint32_t session;   /* 0 unless the index in its folder lists it */
    size_t rank, place; /* of its session's first file, and of itself, among the paths */
};

/* The paths with each session's files together, to release with free(); null when the job fails. */
struct session_file *files_by_session(struct job *job, const char *const *paths, size_t count);

#endif

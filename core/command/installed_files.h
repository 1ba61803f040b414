/* The other parts of trc, found from where this code is, so that an installed tree can be moved. */
#ifndef TRC_COMMAND_INSTALLED_FILES_H
#define TRC_COMMAND_INSTALLED_FILES_H

#include "base/job.h"

struct installed_file {
    const char *name; /* as `trc path` spells it */
    const char *path; /* from the root of the tree */
};

/* Ends in one with no name. */
extern const struct installed_file installed_files[];

/* The absolute path of a part; free() it. Null with the job failed if it is not there. */
char *installed_file_path(struct job *job, const char *name);

#endif

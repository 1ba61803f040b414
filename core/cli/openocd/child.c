/* A child of OpenOCD on every system. */
#include "cli/openocd/child.h"

#include <stdio.h>

#include "trc/trc.h"

bool child_unshield(int argc, char **argv)
{
    for (int i = 0; i < argc; i++)
        if (*argv[i]++ != ':')
            return false;
    return true;
}

int child_exit_status(const struct job *job)
{
    if (job_ok(job))
        return TRC_EXIT_DONE;
    fprintf(stderr, "trc: %s\n", job->error);
    return TRC_EXIT_ERROR;
}

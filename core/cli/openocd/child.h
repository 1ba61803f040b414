/* Living as a child of OpenOCD, which the hook's tools do. */
#ifndef TRC_CLI_OPENOCD_CHILD_H
#define TRC_CLI_OPENOCD_CHILD_H

#include "base/job.h"

/*
 * Lets go of the sockets and the probe that were inherited, and leaves Ctrl-C to OpenOCD, which
 * ends its children in order.
 */
void child_settle(void);

/* Whether OpenOCD died some seconds ago. Output is thrown away from then on, so it cannot block. */
bool child_is_abandoned(void);

/* Sends standard output to a file. Returns 0, or an error for system_error_text(). */
int child_redirect_output(const char *path);

/*
 * Makes a folder that only this user may enter. `path` ends in XXXXXX, which becomes what makes it
 * new. Returns 0, or an error for system_error_text().
 */
int child_make_private_folder(char *path);

/* The hook puts a colon before each word, lest Tcl take one for a redirection. This removes it. */
bool child_unshield(int argc, char **argv);

/* Shows the job's error, if it has one, and returns the exit status. */
int child_exit_status(const struct job *job);

#endif

/* trc spool: makes the folder in which the OpenOCD hook keeps a capture's bytes. */
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"
#include "cli/openocd/child.h"
#include "cli/tool.h"

static const char help[] = "usage: trc spool :PARENT\n"
                           "Makes a folder in PARENT that only you may enter, and prints its name. "
                           "For the OpenOCD hook.\n";

static int run(const struct trc_host *host, int argc, char **argv)
{
    if (argc != 1 || !child_unshield(argc, argv)) {
        fputs(help, stderr);
        return TRC_EXIT_ERROR;
    }
    struct job job;

    job_init(&job, host);
    char *path = job_format(&job, "%s/trc-XXXXXX", argv[0]);
    int error = path ? child_make_private_folder(path) : 0;

    if (error)
        job_fail(&job, TRC_IO_FAILED, "cannot write in %s: %s; set TMPDIR to another folder",
                 argv[0], system_error_text(error).text);
    else if (path)
        puts(path_base_name(path));
    free(path);
    return child_exit_status(&job);
}

const struct tool spool_tool = {.name = "spool", .help = help, .run = run};

/*
 * A command of the `trc` program alone, because it starts other programs, which the library never
 * does. A file NAME_tool.c defines `const struct tool NAME_tool`, and the build lists it in
 * `tools`.
 */
#ifndef TRC_CLI_TOOL_H
#define TRC_CLI_TOOL_H

#include "trc/trc.h"

struct tool {
    const char *name;
    const char *summary; /* one line, or null to leave it out of the help */
    const char *help;    /* what --help prints */
    /* `argv` follows the tool's name. `host` is the program's own. Returns the exit status. */
    int (*run)(const struct trc_host *host, int argc, char **argv);
};

/* Ends in null. */
extern const struct tool *const tools[];

/* What `trc path WHAT` prints, less the line end; free() it. Null after an error has been shown. */
char *tool_installed_path(const char *what);

#endif

/* trc path */
#include <stdlib.h>

#include "command/command.h"
#include "command/installed_files.h"

static void print_path(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    char *path = installed_file_path(
        &invocation->job, arguments->operands.count == 1 ? arguments->operands.items[0] : "");
    if (path) {
        write_string(&invocation->out, path);
        write_char(&invocation->out, '\n');
    }
    free(path);
}

const struct command path_command = {
    .name = "path",
    .operands = "gdb|gdb-script|openocd|lib|python",
    .summary = "Print the file to source in GDB or OpenOCD, or the library to load",
    .help = "  gdb         The file to source in GDB\n"
            "  gdb-script  The same for a GDB that has no Python\n"
            "  openocd     The file to source in an OpenOCD config\n"
            "  lib         The shared library\n"
            "  python      The folder to add to PYTHONPATH, for `import trc`\n",
    .run = print_path,
};

#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/file_posix.h"

enum { NOT_RUN = 127 };

static bool is_program(const char *path)
{
    return system_path_kind(path) == PATH_FILE && !access(path, X_OK);
}

char *process_find(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? strdup(name) : NULL;
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        size_t length = strcspn(folder, ":");
        size_t size = length + strlen(name) + 2;
        char *path = length ? malloc(size) : NULL;
        if (path) {
            snprintf(path, size, "%.*s/%s", (int)length, folder, name);
            if (is_program(path))
                return path;
        }
        free(path);
        folder += length;
    }
    return NULL;
}

void process_replace(const char *const *argv)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(argv[0], (char *const *)argv);
}

int process_capture(const char *const *argv, char *output, size_t room)
{
    int ends[2];
    output[0] = '\0';
    if (pipe(ends))
        return -1;
    pid_t child = fork();
    if (!child) {
        int nothing = open("/dev/null", O_RDONLY);
        if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(ends[1], STDOUT_FILENO) >= 0 &&
            dup2(ends[1], STDERR_FILENO) >= 0)
            process_replace(argv);
        _exit(NOT_RUN);
    }
    close(ends[1]);
    struct system_file *reading_end = NULL;
    file_from_descriptor(ends[0], &reading_end);
    if (child > 0 && !(reading_end && process_read_output(reading_end, output, room)))
        kill(child, SIGKILL);
    system_close(reading_end);
    if (child < 0)
        return -1;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) != NOT_RUN ? WEXITSTATUS(status) : -1;
}

/* The trc program: a host for the library's commands, and a few tools of its own. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "cli/console.h"
#include "cli/tool.h"
#include "command/installed_files.h"

char *tool_installed_path(const char *what)
{
    struct job job;
    job_init(&job, &(struct trc_host){0});
    char *path = installed_file_path(&job, what);
    if (!path)
        fprintf(stderr, "trc: %s\n", job.error);
    return path;
}

static const struct tool *tool_named(const char *name)
{
    for (const struct tool *const *tool = tools; *tool; tool++) {
        if (!strcmp((*tool)->name, name))
            return *tool;
    }
    return NULL;
}

static bool is_help_word(const char *word)
{
    return !strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h");
}

/* The library lists its commands, and knows nothing of the tools. */
static void add_tools_to_lists(int argc, char **argv)
{
    bool is_overview = !argc || (argc == 1 && is_help_word(argv[0]));
    bool is_completion = argc == 2 && !strcmp(argv[0], "complete");
    for (const struct tool *const *tool = tools; *tool; tool++) {
        if (!(*tool)->summary)
            continue;
        if (is_overview)
            printf("  %-8s  %s\n", (*tool)->name, (*tool)->summary);
        else if (is_completion && !strcmp(argv[1], "--commands"))
            printf("%s\t%s\n", (*tool)->name, (*tool)->summary);
        else if (is_completion && !strncmp((*tool)->name, argv[1], strlen(argv[1])))
            printf("%s\n", (*tool)->name);
    }
}

static int run_in_library(const struct trc_host *host, int argc, char **argv)
{
    struct trc_session *session = trc_session_new(host);
    if (!session) {
        fputs("trc: out of memory\n", stderr);
        return TRC_EXIT_ERROR;
    }
    int exit = trc_run(session, argc, (const char *const *)argv);
    if (exit == TRC_EXIT_ERROR)
        fprintf(stderr, "trc: %s\n", trc_session_error(session));
    bool interrupted = trc_session_status(session) == TRC_CANCELLED;
    trc_session_free(session);
    if (interrupted)
        console_exit_interrupted();
    add_tools_to_lists(argc, argv);
    return argc ? exit : TRC_EXIT_ERROR;
}

int program_main(int argc, char **argv)
{
    struct trc_host host = console_open();
    if (argc == 3 && (is_help_word(argv[1]) || is_help_word(argv[2]))) {
        const struct tool *tool = tool_named(argv[is_help_word(argv[1]) ? 2 : 1]);
        if (tool && tool->help)
            return fputs(tool->help, stdout) < 0 ? TRC_EXIT_ERROR : TRC_EXIT_DONE;
    }
    const struct tool *tool = argc > 1 ? tool_named(argv[1]) : NULL;
    if (tool)
        return tool->run(&host, argc - 2, argv + 2);
    return run_in_library(&host, argc > 0 ? argc - 1 : 0, argv + 1);
}

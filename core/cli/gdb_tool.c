/* `trc gdb`: starts a GDB that suits the firmware, with trc's commands loaded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/system.h"
#include "cli/gdb_search.h"
#include "cli/process.h"
#include "cli/tool.h"

/* The command that tells the plain script where this program is: a shell word in a C string. */
static char *program_setting(struct job *job)
{
#ifdef _WIN32
    static const char quote[] = "\\\"";
    static const char apostrophe[] = "'";
#else
    static const char quote[] = "'";
    static const char apostrophe[] = "'\\\\''";
#endif
    char *path = system_own_path();
    struct bytes escaped = {0};
    for (const char *next = path ? path : "trc"; *next; next++) {
        if (*next == '"' || *next == '\\')
            bytes_append(job, &escaped, "\\", 1);
        if (*next == '\'')
            bytes_append(job, &escaped, apostrophe, strlen(apostrophe));
        else
            bytes_append(job, &escaped, next, 1);
    }
    char *setting = NULL;
    if (bytes_append(job, &escaped, "", 1))
        setting =
            job_format(job, "set $trc_program = \"%s%s%s\"", quote, (char *)escaped.items, quote);
    free(escaped.items);
    free(path);
    return setting;
}

static void start(struct job *job, const struct gdb_choice *choice, int argc, char **argv)
{
    enum { OWN_WORDS = 6 };
    bool is_plain = choice->fitness != GDB_WITH_PYTHON;
    char *script = tool_installed_path(is_plain ? "gdb-script" : "gdb");
    char *setting = program_setting(job);
    const char **words = job_alloc(job, (size_t)argc + OWN_WORDS, sizeof *words);
    if (script && setting && words) {
        size_t count = 0;
        words[count++] = choice->program;
        if (is_plain) {
            job_note(job, "%s has no Python 3.8 or later; see \"help trc\" for what works without",
                     choice->program);
            words[count++] = "-iex";
            words[count++] = setting;
        }
        words[count++] = "-ix";
        words[count++] = script;
        for (int i = 0; i < argc; i++)
            words[count++] = argv[i];
        process_replace(words);
        job_fail(job, TRC_IO_FAILED, "cannot run %s", choice->program);
    }
    free((void *)words);
    free(setting);
    free(script);
}

/* Takes --gdb out of the arguments, and returns its value or null. */
static const char *take_wanted_gdb(int *argc, char **argv)
{
    const char *wanted = NULL;
    int kept = 0;
    for (int i = 0; i < *argc; i++) {
        if (!strncmp(argv[i], "--gdb=", strlen("--gdb=")))
            wanted = argv[i] + strlen("--gdb=");
        else if (!strcmp(argv[i], "--gdb") && i + 1 < *argc)
            wanted = argv[++i];
        else
            argv[kept++] = argv[i];
    }
    *argc = kept;
    return wanted;
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    struct job job;
    job_init(&job, host);
    const char *wanted = take_wanted_gdb(&argc, argv);
    struct gdb_choice choice = {0};
    if (argc && argv[0][0] != '-' && system_path_kind(argv[0]) == PATH_MISSING)
        job_fail(&job, TRC_IO_FAILED, "%s does not exist", argv[0]);
    else
        choice = gdb_choose(&job, wanted, argc, argv);
    if (choice.program)
        start(&job, &choice, argc, argv);
    free(choice.program);
    if (!job_ok(&job))
        fprintf(stderr, "trc: %s\n", job.error);
    return TRC_EXIT_ERROR;
}

const struct tool gdb_tool = {
    .name = "gdb",
    .summary = "Start a GDB that suits the firmware, with trc loaded",
    .help =
        "Usage: trc gdb [--gdb PROGRAM] [FIRMWARE.elf] [GDB ARGUMENT]...\n"
        "\n"
        "Picks a GDB on PATH that knows the firmware's processor, and prefers one with Python.\n"
        "One without gets a plain script, which has trc snapshot and the commands that read it.\n"
        "\n"
        "  --gdb PROGRAM  Use this GDB\n"
        "\n"
        "Example:\n"
        "  trc gdb firmware.elf -ex 'target extended-remote :3333'\n",
    .run = run,
};

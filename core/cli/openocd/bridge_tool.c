/*
 * trc bridge: runs commands for the OpenOCD hook, which reads the target's memory for them. So
 * `trc snapshot` there is the very command that GDB runs.
 *
 * The hook sends a command as words that each end in NUL, and then an empty word. The bridge
 * answers with lines, of which `done` or `fail` is the last:
 *
 *     read ADDRESS LENGTH   the hook sends "+" and the bytes, or "-"
 *     say TEXT              a line of output
 *     done
 *     fail TEXT
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/openocd/child.h"
#include "cli/tool.h"

/* An answer fits in a pipe, so the hook never waits to write one. */
enum { LONGEST_READ = 8192, MOST_WORDS = 64, WAIT_MS = 1000 };

static const char help[] =
    "usage: trc bridge :little|:big\n"
    "Runs commands on a 32-bit target of that byte order. For the OpenOCD hook.\n";

struct bridge {
    struct job job;
    bool big_endian;
    struct bytes unfinished_lines[2]; /* one for each channel */
};

static bool receive(struct bridge *bridge, void *bytes, size_t length)
{
    const struct trc_host *program = bridge->job.host;

    fflush(stdout);
    for (size_t done = 0; done < length;) {
        size_t count = length - done;
        int status = TRC_CANCELLED;

        program->read_input(program->user, (char *)bytes + done, &count, WAIT_MS, &status);
        if (status != TRC_DONE)
            return false;
        done += count;
    }
    return true;
}

static void say_line(struct bytes *line)
{
    printf("say %.*s\n", (int)line->count, line->count ? (const char *)line->items : "");
    line->count = 0;
}

static void on_write(void *user, int channel, const char *text, size_t length, int *status)
{
    struct bridge *bridge = user;
    struct bytes *line = &bridge->unfinished_lines[channel == TRC_MESSAGES];

    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n')
            say_line(line);
        else if (!bytes_append(&bridge->job, line, &text[i], 1))
            break;
    }
    *status = (int)bridge->job.status;
}

static void on_read_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    *status = TRC_IO_FAILED;
    for (size_t done = 0; done < length; done += LONGEST_READ) {
        size_t count = MIN(length - done, LONGEST_READ);
        char answer;

        printf("read %" PRIu64 " %" PRIu64 "\n", address + done, (uint64_t)count);
        if (!receive(user, &answer, 1) || answer != '+' ||
            !receive(user, (char *)bytes + done, count))
            return;
    }
    *status = TRC_DONE;
}

static void on_describe_target(void *user, int *pointer_size, int *big_endian, int *status)
{
    *pointer_size = 4;
    *big_endian = ((const struct bridge *)user)->big_endian;
    *status = TRC_DONE;
}

/* Returns the number of words, which point into `text`, or 0 when the hook has no more commands. */
static int receive_command(struct bridge *bridge, struct bytes *text, const char **words)
{
    char previous = '\0';
    char next;
    int count = 0;

    for (text->count = 0;; previous = next) {
        if (!receive(bridge, &next, 1) || !bytes_append(&bridge->job, text, &next, 1))
            return 0;
        if (!previous && !next)
            break;
    }
    for (const char *word = (char *)text->items; *word && count < MOST_WORDS;
         word += strlen(word) + 1)
        words[count++] = word;
    return count;
}

static void serve(struct bridge *bridge, struct trc_session *session)
{
    struct bytes text = {0};
    const char *words[MOST_WORDS];
    int count;

    while ((count = receive_command(bridge, &text, words)) > 0) {
        int exit_status = trc_run(session, count, words);

        for (size_t i = 0; i < COUNT_OF(bridge->unfinished_lines); i++)
            if (bridge->unfinished_lines[i].count)
                say_line(&bridge->unfinished_lines[i]);
        if (exit_status == TRC_EXIT_ERROR)
            printf("fail %s\n", trc_session_error(session));
        else
            puts("done");
    }
    free(text.items);
}

static int run(const struct trc_host *program, int argc, char **argv)
{
    if (argc != 1 || !child_unshield(argc, argv)) {
        fputs(help, stderr);
        return TRC_EXIT_ERROR;
    }
    struct bridge bridge = {.big_endian = strcmp(argv[0], "big") == 0};
    const struct trc_host host = {
        .size = sizeof host,
        .user = &bridge,
        .write = on_write,
        .read_memory = on_read_memory,
        .describe_target = on_describe_target,
    };

    child_settle();
    job_init(&bridge.job, program);
    struct trc_session *session = trc_session_new(&host);
    int exit_status = session ? TRC_EXIT_DONE : TRC_EXIT_ERROR;

    if (session)
        serve(&bridge, session);
    trc_session_free(session);
    for (size_t i = 0; i < COUNT_OF(bridge.unfinished_lines); i++)
        free(bridge.unfinished_lines[i].items);
    return exit_status;
}

const struct tool bridge_tool = {.name = "bridge", .help = help, .run = run};

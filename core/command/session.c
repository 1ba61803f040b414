#include "command/session.h"

#include <stdlib.h>

#include "command/invocation.h"
#include "command/line/completion.h"
#include "command/line/help.h"
#include "command/source/source.h"

const char *trc_version(void)
{
    return TRC_VERSION;
}

struct trc_session *trc_session_new(const struct trc_host *host)
{
    struct trc_session *session = calloc(1, sizeof *session);
    if (session && host)
        memcpy(&session->host, host, MIN(host->size, sizeof session->host));
    return session;
}

void trc_session_free(struct trc_session *session)
{
    if (session && session->target_memory)
        session->target_memory->destroy(session->target_memory);
    free(session);
}

int trc_session_status(const struct trc_session *session)
{
    return (int)session->status;
}

const char *trc_session_error(const struct trc_session *session)
{
    return session->error;
}

void session_note_outcome(struct trc_session *session, const struct job *job)
{
    session->status = job->status;
    memcpy(session->error, job->error, sizeof session->error);
}

static bool is_help_option(const char *word)
{
    return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static bool asks_for_help(const struct command *command, int argc, const char *const *argv)
{
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const struct option *option = option_spelled(command->options, argv[i]);
        if (!option && is_help_option(argv[i]))
            return true;
        i += option && option_needs_value(option) && !strchr(argv[i], '=');
    }
    return false;
}

static void run_command(struct invocation *invocation, const struct command *command, int argc,
                        const char *const *argv)
{
    if (asks_for_help(command, argc, argv)) {
        help_for_command(&invocation->out, command);
    } else if (!invocation_prepare(invocation, command, argc, argv)) {
        return;
    } else if (command->run) {
        command->run(invocation);
    } else if (invocation_open_sink(invocation)) {
        source_read(invocation);
        invocation_finish_sink(invocation);
    }
}

static void dispatch(struct invocation *invocation, int argc, const char *const *argv)
{
    if (argc < 1 || is_help_option(argv[0])) {
        help_overview(&invocation->out);
    } else if (!strcmp(argv[0], "--version")) {
        write_format(&invocation->out, "trc %s\n", trc_version());
    } else if (!strcmp(argv[0], "complete")) {
        /* Its words are half typed, so they are not parsed as options. */
        complete_words(invocation, argc - 1, argv + 1);
    } else {
        const struct command *command = command_find(&invocation->job, argv[0]);
        if (command)
            run_command(invocation, command, argc - 1, argv + 1);
    }
}

int trc_run(struct trc_session *session, int argc, const char *const *argv)
{
    struct invocation invocation;
    invocation_begin(&invocation, session);
    if (job_ok(&invocation.job))
        dispatch(&invocation, argc, argv);
    return invocation_end(&invocation);
}

/* trc_live_*(): a command whose input the host supplies. */
#include <stdlib.h>

#include "command/invocation.h"
#include "command/source/stream.h"

struct trc_live {
    struct invocation invocation;
    struct stream stream;
};

static bool start(struct invocation *invocation, int argc, const char *const *argv)
{
    struct job *job = &invocation->job;
    const struct command *command = command_find(job, argc > 0 ? argv[0] : "");
    if (!command)
        return false;
    if (!command->open_sink)
        return job_fail(job, TRC_BAD_USAGE,
                        "`trc %s` does not read a stream; try console, events or text",
                        command->name);
    if (!invocation_prepare(invocation, command, argc - 1, argv + 1))
        return false;
    if (invocation->arguments.operands.count)
        return job_fail(job, TRC_BAD_USAGE, "the stream is the source here, so leave out '%s'",
                        invocation->arguments.operands.items[0]);
    return invocation_open_sink(invocation);
}

struct trc_live *trc_live_open(struct trc_session *session, int argc, const char *const *argv)
{
    struct trc_live *live = calloc(1, sizeof *live);
    if (!live) {
        struct job failed = {0};
        job_out_of_memory(&failed);
        session_note_outcome(session, &failed);
        return NULL;
    }
    invocation_begin(&live->invocation, session);
    if (!start(&live->invocation, argc, argv)) {
        invocation_end(&live->invocation);
        free(live);
        return NULL;
    }
    trace_use_options(live->invocation.trace, "format");
    stream_begin(&live->stream, &live->invocation, STREAM_LIVE);
    session_note_outcome(session, &live->invocation.job);
    return live;
}

static int outcome_of(struct trc_live *live)
{
    session_note_outcome(live->invocation.session, &live->invocation.job);
    return (int)live->invocation.job.status;
}

int trc_live_feed(struct trc_live *live, const void *bytes, size_t length)
{
    stream_feed(&live->stream, bytes, length);
    /* The host may print next, which must not land in the middle of one of our lines. */
    writer_flush(&live->invocation.out);
    return outcome_of(live);
}

int trc_live_flush(struct trc_live *live)
{
    stream_fall_silent(&live->stream);
    return outcome_of(live);
}

int trc_live_gap(struct trc_live *live, uint64_t length)
{
    stream_skip(&live->stream, length);
    return outcome_of(live);
}

int trc_live_close(struct trc_live *live)
{
    stream_end(&live->stream, NULL);
    invocation_finish_sink(&live->invocation);
    int exit = invocation_end(&live->invocation);
    free(live);
    return exit;
}

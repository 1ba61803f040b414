/* trc_read(): a trace's events, handed to the caller in batches. */
#include "command/invocation.h"
#include "command/source/source.h"

struct callback_sink {
    struct sink sink;
    struct trace *trace;
    trc_batch_callback *callback;
    void *user;
};

static const struct command reading = {.name = "events",
                                       .options = {filter_options, window_options, source_options}};

static void call_back(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct callback_sink *self = CONTAINER_OF(sink, struct callback_sink, sink);
    struct trace *trace = self->trace;
    struct trc_batch batch = {sizeof batch, count,         sizeof *events,
                              events,       &trace->names, trace->info.frequency};
    int status = TRC_CANCELLED;
    self->callback(self->user, &batch, &status);
    if (status != TRC_DONE)
        job_fail(trace->job, TRC_CANCELLED, "interrupted");
}

int trc_read(struct trc_session *session, int argc, const char *const *argv,
             trc_batch_callback *callback, void *user)
{
    struct invocation invocation;
    invocation_begin(&invocation, session);
    struct callback_sink *self = invocation_prepare(&invocation, &reading, argc, argv)
                                     ? job_alloc(&invocation.job, 1, sizeof *self)
                                     : NULL;
    if (self) {
        *self = (struct callback_sink){
            {.consume = call_back, .destroy = sink_free}, invocation.trace, callback, user};
        struct filter_options filter = filter_options_from(&invocation.job, &invocation.arguments);
        invocation.trace->sink = filter_open(invocation.trace, &filter, &self->sink);
    }
    if (job_ok(&invocation.job)) {
        source_read(&invocation);
        invocation_finish_sink(&invocation);
    }
    invocation_end(&invocation);
    return trc_session_status(session);
}

/* trc info */
#include "command/command.h"
#include "output/info_report.h"

struct info_sink {
    struct sink sink;
    struct invocation *invocation;
};

/* The trace itself counts the events and notes their times. */
static void ignore_events(struct sink *sink, const struct trc_event *events, size_t count)
{
    (void)sink;
    (void)events;
    (void)count;
}

static void report(struct sink *sink)
{
    struct invocation *invocation = CONTAINER_OF(sink, struct info_sink, sink)->invocation;
    if (arguments_have(&invocation->arguments, "json"))
        info_write_json(&invocation->out, invocation->trace);
    else
        info_write_text(&invocation->out, invocation->trace);
}

static struct sink *open_info(struct invocation *invocation)
{
    struct info_sink *self = job_alloc(&invocation->job, 1, sizeof *self);
    if (!self)
        return NULL;
    invocation->trace->needs = NEEDS_OF_SUMMARY;
    *self = (struct info_sink){{.consume = ignore_events, .finish = report, .destroy = sink_free},
                               invocation};
    return &self->sink;
}

const struct command info_command = {
    .name = "info",
    .operands = "SOURCE",
    .summary = "Say what a trace is: its format, kernel, clock, tasks and objects",
    .options = {json_option, source_options},
    .open_sink = open_info,
};

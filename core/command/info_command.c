/* trc info */
#include <stdlib.h>

#include "analyze/model.h"
#include "command/command.h"
#include "kernel/kernel.h"
#include "kernel/looks.h"
#include "output/info_report.h"
#include "output/setup_hints.h"

struct info_sink {
    struct sink sink;
    struct invocation *invocation;
    struct model model;
    struct setup_survey survey;
};

static struct info_sink *info_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct info_sink, sink);
}

/* The trace itself counts the events. Only a snapshot has a state at its end to work out. */
static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct model *model = &info_of(sink)->model;
    if (model->trace->info.setup_advice)
        setup_survey_add(&info_of(sink)->survey, model->trace, events, count);
    if (model->trace->info.is_snapshot)
        model_consume(model, events, count);
}

static void destroy(struct sink *sink)
{
    model_free(&info_of(sink)->model);
    free(info_of(sink));
}

/* False if there is neither a recorder nor a kernel that can be read. */
static bool take_kernel(struct trace *trace)
{
    struct look *look = looks_newest(trace->looks);
    if (!look_has_kernel(look))
        return !look || trace->info.format ||
               job_fail(trace->job, TRC_NOT_FOUND, "there is no recorder, and %s",
                        look->kernel.unreadable);
    if (!trace->info.kernel)
        trace->info.kernel = names_add_string(&trace->names, look->kernel.traits->name);
    kernel_take_names(&look->kernel, trace);
    return true;
}

static void report(struct sink *sink)
{
    struct invocation *invocation = info_of(sink)->invocation;
    model_complete_table_owners(&info_of(sink)->model);
    setup_survey_conclude(&info_of(sink)->survey, invocation->trace);
    if (!take_kernel(invocation->trace))
        return;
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
    if (kernel_detect(invocation->trace->target))
        invocation->trace->needs |= NEED_HALT_STATE;
    *self =
        (struct info_sink){{.consume = consume, .finish = report, .destroy = destroy}, invocation};
    model_init(&self->model, invocation->trace);
    return &self->sink;
}

const struct command info_command = {
    .name = "info",
    .operands = "SOURCE",
    .summary = "Say what a trace is: its format, kernel, clock, tasks and objects",
    .options = {json_option, source_options},
    .open_sink = open_info,
};

#include "command/invocation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/pattern.h"
#include "command/line/suggestion.h"
#include "kernel/looks.h"

const struct command *command_named(const char *name)
{
    for (const struct command *const *command = commands; *command; command++) {
        if (!strcmp((*command)->name, name))
            return *command;
    }
    return NULL;
}

bool command_is_offered(const struct command *command, const struct trc_host *host)
{
    return command->place == COMMAND_ANYWHERE ||
           (command->place == COMMAND_NEEDS_TARGET && host->read_memory);
}

const struct command *command_find(struct job *job, const char *name)
{
    const struct command *found = command_named(name);
    if (found)
        return found;
    struct suggestion suggestion = suggestion_for(name);
    for (const struct command *const *command = commands; *command; command++) {
        if (command_is_offered(*command, job->host))
            suggestion_offer(&suggestion, (*command)->name);
    }
    if (suggestion.best)
        job_fail(job, TRC_BAD_USAGE, "unknown command '%s'; did you mean '%s'?", name,
                 suggestion.best);
    else
        job_fail(job, TRC_BAD_USAGE, "unknown command '%s'; `trc help` lists them", name);
    return NULL;
}

void invocation_begin(struct invocation *invocation, struct trc_session *session)
{
    *invocation = (struct invocation){.session = session};
    job_init(&invocation->job, &session->host);
    writer_open_results(&invocation->out, &invocation->job);
}

static void note_sources(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct job *job = &invocation->job;
    size_t room = arguments->operands.count + arguments->options.count + 1;
    const char **sources = arena_take(job, arguments->memory, room * sizeof *sources);
    if (!sources)
        return;
    job->sources = sources;
    for (size_t i = 0; invocation->command->open_sink && i < arguments->operands.count; i++)
        sources[job->source_count++] = arguments->operands.items[i];
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *given = &arguments->options.items[i];
        if (pattern_list_matches("elf,metadata,from", given->option->name))
            sources[job->source_count++] = given->text;
    }
}

bool invocation_prepare(struct invocation *invocation, const struct command *command, int argc,
                        const char *const *argv)
{
    struct job *job = &invocation->job;
    struct arguments *arguments = &invocation->arguments;
    invocation->command = command;
    if (command->place == COMMAND_NEEDS_TARGET && !job->host->read_memory)
        return job_fail(
            job, TRC_BAD_USAGE,
            "`trc %s` needs a target; run it in GDB, which `trc gdb firmware.elf` starts",
            command->name);
    if (!job_ok(job) || !arguments_parse(job, arguments, command->options, argc, argv))
        return false;
    if (arguments_have(arguments, "json") && arguments_have(arguments, "csv"))
        return job_fail(job, TRC_BAD_USAGE, "choose either --json or --csv");

    note_sources(invocation);
    struct trace *trace = invocation->trace = trace_new(job);
    if (!trace || !trace_options_from(job, arguments, &trace->options))
        return false;
    arguments_forget_use(arguments);
    /* Any input has a clock. */
    arguments_use(arguments, "frequency");
    trace_set_frequency(trace, 0);
    trace->target = target_open(job, &trace->names, arguments_text(arguments, "elf"));
    return job_ok(job);
}

bool invocation_open_sink(struct invocation *invocation)
{
    invocation->trace->sink = invocation->command->open_sink(invocation);
    return invocation->trace->sink && job_ok(&invocation->job);
}

void invocation_finish_sink(struct invocation *invocation)
{
    struct sink *sink = invocation->trace->sink;
    trace_deliver(invocation->trace);
    bool finishes = sink && sink->finish && job_ok(&invocation->job);
    if (finishes)
        sink->finish(sink);
    if (!job_ok(&invocation->job))
        rescue_save(&invocation->rescue, invocation->trace, finishes);
}

int invocation_end(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    struct trace *trace = invocation->trace;
    if (trace && trace->sink)
        trace->sink->destroy(trace->sink);
    /* What was decoded before a failure is still shown, but not the heading of an empty listing. */
    if (trace && trace->event_count && job->status != TRC_CLOSED && !job_ok(job) &&
        invocation->out.next != invocation->out.start)
        job_write(job, TRC_RESULTS, invocation->out.start,
                  (size_t)(invocation->out.next - invocation->out.start));
    writer_close(&invocation->out);
    job_clear_progress(job);
    if (arguments_have(&invocation->arguments, "strict") && trace && trace->damage_count)
        job_fail(job, TRC_BAD_INPUT,
                 "the input is damaged in %" PRIu64 " place%s, which --strict does not allow",
                 trace->damage_count, plural(trace->damage_count));
    if (trace && job_ok(job)) {
        for (size_t i = 0; i < trace->used_options.count; i++)
            arguments_use(&invocation->arguments, trace->used_options.items[i]);
        arguments_report_unused(job, &invocation->arguments);
    }
    free(invocation->rescue.raw.items);
    looks_free(trace ? trace->looks : NULL);
    trace_free(trace);
    arguments_free(&invocation->arguments);

    /* A reader that has seen enough, as `head` has, is no error. */
    bool failed = !job_ok(job) && job->status != TRC_CLOSED;
    session_note_outcome(invocation->session, job);
    if (failed)
        return TRC_EXIT_ERROR;
    return invocation->found_problem ? TRC_EXIT_FOUND : TRC_EXIT_DONE;
}

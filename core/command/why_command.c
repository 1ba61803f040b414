/* `trc why`: the cause of a hang or a slowdown, in plain words. */
#include <stdlib.h>

#include "analyze/diagnosis.h"
#include "command/command.h"
#include "output/findings_output.h"

struct why {
    struct sink sink;
    struct invocation *invocation;
    struct patterns tasks;
    struct model model;
    struct diagnosis diagnosis;
};

static const struct option why_options[] = {
    {"task", OPTION_TEXT, "NAME,...",
     "Say what these tasks wait for, and show only their findings"},
    {0},
};

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    model_consume(&CONTAINER_OF(sink, struct why, sink)->model, events, count);
}

static bool concerns(const struct finding *finding, const struct patterns *tasks)
{
    for (size_t i = 0; i < finding->tasks.count; i++) {
        if (patterns_choose(tasks, names_label(&finding->trace->names, finding->tasks.items[i])))
            return true;
    }
    return !tasks->count;
}

static void write_for_people(struct writer *out, const struct why *why)
{
    const struct findings *findings = &why->diagnosis.findings;
    bool started = !why->tasks.count && !findings_count(findings, PROBLEM);
    char *all_clear = started ? diagnosis_all_clear(&why->diagnosis) : NULL;
    if (all_clear)
        write_format(out, "%s\n", all_clear);
    free(all_clear);
    for (size_t i = 0; i < findings->list.count; i++) {
        if (!concerns(findings->list.items[i], &why->tasks))
            continue;
        if (started)
            write_char(out, '\n');
        write_finding(out, findings->list.items[i]);
        started = true;
    }
}

static void write_for_programs(struct writer *out, const struct why *why, bool as_csv)
{
    const struct findings *findings = &why->diagnosis.findings;
    if (as_csv)
        write_string(out, FINDING_CSV_HEADINGS);
    for (size_t i = 0; i < findings->list.count; i++) {
        if (concerns(findings->list.items[i], &why->tasks))
            (as_csv ? write_finding_csv : write_finding_json)(out, findings->list.items[i]);
    }
}

static void finish(struct sink *sink)
{
    struct why *why = CONTAINER_OF(sink, struct why, sink);
    struct writer *out = &why->invocation->out;
    const struct findings *findings = &why->diagnosis.findings;
    model_finish(&why->model);
    diagnosis_conclude(&why->diagnosis);
    if (!job_ok(out->job))
        return;

    bool as_csv = arguments_have(&why->invocation->arguments, "csv");
    if (as_csv || arguments_have(&why->invocation->arguments, "json"))
        write_for_programs(out, why, as_csv);
    else
        write_for_people(out, why);
    writer_flush(out);
    if (findings_left_out(findings))
        job_note(out->job, "%zu more findings like these are left out",
                 findings_left_out(findings));
}

static void destroy(struct sink *sink)
{
    struct why *why = CONTAINER_OF(sink, struct why, sink);
    diagnosis_free(&why->diagnosis);
    model_free(&why->model);
    free(why);
}

static struct sink *open_sink(struct invocation *invocation)
{
    struct why *why = job_alloc(&invocation->job, 1, sizeof(*why));
    if (!why)
        return NULL;
    why->sink = (struct sink){consume, NULL, finish, destroy};
    why->invocation = invocation;
    why->tasks = patterns_from(&invocation->job, &invocation->arguments, "task");
    model_init(&why->model, invocation->trace);
    diagnosis_init(&why->diagnosis, &why->model);
    if (why->tasks.count)
        diagnosis_follow_tasks(&why->diagnosis, &why->tasks);
    return &why->sink;
}

const struct command why_command = {
    .name = "why",
    .operands = "SOURCE",
    .summary = "Say what is wrong, with the events that prove it",
    .help = "Looks for deadlocks, priority inversion, starvation, a growing heap, failed\n"
            "allocations, full queues, interrupt storms, low stack and recorder errors. What is\n"
            "worth knowing but sound is a note. Nothing is concluded across a gap in the trace.\n",
    .options = {why_options, json_option, csv_option, source_options},
    .open_sink = open_sink,
};

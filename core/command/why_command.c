/* `trc why`: the cause of a hang or a slowdown, in plain words. */
#include <stdlib.h>

#include "analyze/allowance.h"
#include "analyze/diagnosis.h"
#include "command/halt/halt.h"
#include "output/failure_details.h"
#include "output/findings_output.h"
#include "output/reach_output.h"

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
    {"allow", OPTION_TEXT, "KIND[:NAME]", "Mark these findings as expected, or every `suspect`"},
    {"reach", OPTION_FLAG, NULL, "Say only how much was seen, and which rules could be applied"},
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

/* A finding is shown if it concerns the user, or if one that follows from it does. */
static bool is_shown(const struct why *why, size_t index)
{
    const struct findings *findings = &why->diagnosis.findings;
    const struct finding *finding = findings->list.items[index];
    for (size_t i = index; i < findings->list.count; i++) {
        const struct finding *effect = findings->list.items[i], *cause = effect;
        while (cause && cause != finding)
            cause = cause->cause;
        if (!cause)
            return false;
        if (concerns(effect, &why->tasks))
            return true;
    }
    return false;
}

/* A fault gets the report of `trc fault`, which has its place and callers too. */
static void write_root_cause(struct writer *out, const struct finding *finding)
{
    const struct look *look = looks_newest(finding->trace->looks);
    if (finding->kind != FINDING_FAULT || !look || finding->precedes_restart ||
        !look->processor.failure.kind) {
        write_finding(out, finding);
        return;
    }
    struct finding headline = *finding;
    headline.place = (struct code_place){0};
    headline.caller_count = 0;
    write_finding(out, &headline);
    struct table table = table_new(out->job, 2, NULL);
    failure_add_details(finding->trace, &table, &look->processor);
    table_write(&table, out);
}

static void write_for_people(struct writer *out, const struct why *why)
{
    const struct findings *findings = &why->diagnosis.findings;
    bool has_problem = findings_count(findings, PROBLEM);
    bool started = !why->tasks.count && !has_problem && !findings_count(findings, SUSPECT);
    bool ends_with_reach = !why->tasks.count && !has_problem && !started;
    if (started)
        write_all_clear(out, &why->diagnosis);
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct finding *finding = findings->list.items[i];
        if (!is_shown(why, i))
            continue;
        if (started && !finding->cause)
            write_char(out, '\n');
        (finding->cause ? write_consequence : write_root_cause)(out, finding);
        started = true;
    }
    if (ends_with_reach) {
        write_char(out, '\n');
        write_all_clear(out, &why->diagnosis);
    }
}

static void write_for_programs(struct writer *out, const struct why *why, bool as_csv)
{
    const struct findings *findings = &why->diagnosis.findings;
    if (as_csv)
        write_string(out, FINDING_CSV_HEADINGS);
    for (size_t i = 0; i < findings->list.count; i++) {
        if (is_shown(why, i))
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
    bool as_json = arguments_have(&why->invocation->arguments, "json");
    if (arguments_have(&why->invocation->arguments, "reach"))
        (as_json ? write_reach_json : write_reach)(out, &why->diagnosis.reach);
    else if (as_csv || as_json)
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
    why->diagnosis.allowances = patterns_from(&invocation->job, &invocation->arguments, "allow");
    allowances_are_valid(&invocation->job, &why->diagnosis.allowances);
    return &why->sink;
}

const struct command why_command = {
    .name = "why",
    .operands = "SOURCE",
    .summary = "Say what is wrong, with the events that prove it",
    .help =
        "In a halted target or a core file, it reads the processor, the kernel and the recorder.\n"
        "It names faults, failed assertions and stack overflows, with each task's source line. It\n"
        "looks for deadlocks, busy loops, priority inversion, starvation, a growing heap, failed\n"
        "allocations, full queues, interrupt storms, low stack and recorder errors. A problem is\n"
        "proved. A suspect may be healthy, and says what would settle it. A note is sound.\n"
        "The root cause comes first. With no problem, it says how much it could see.\n",
    .options = {why_options, looks_option, json_option, csv_option, source_options},
    .open_sink = open_sink,
};

/* `trc check`: an exit status for CI, from the findings of `trc why` and the user's limits. */
#include <inttypes.h>
#include <stdlib.h>

#include "analyze/diagnosis.h"
#include "analyze/moment.h"
#include "command/command.h"
#include "output/findings_output.h"
#include "output/saved_file.h"
#include "output/verdicts_output.h"

struct check {
    struct sink sink;
    struct invocation *invocation;
    ARRAY_OF(struct limit) limits;
    struct saved_file junit;
    struct statistics statistics;
    struct diagnosis diagnosis;
    struct verdicts verdicts;
};

/* The limits come first, in the order of enum limit_kind. */
static const struct option check_options[] = {
    {"max-latency", OPTION_TEXT, "NAME=TIME",
     "The longest that a task may be ready before it runs"},
    {"max-run-time", OPTION_TEXT, "NAME=TIME", "The most processor time for one activation"},
    {"max-period", OPTION_TEXT, "NAME=TIME", "The longest time from one activation to the next"},
    {"max-cpu", OPTION_TEXT, "[NAME=]PERCENT",
     "The largest share of the processor, for one or for all"},
    {"no-lost", OPTION_FLAG, NULL, "Fail if any event was lost or damaged"},
    {"junit", OPTION_PATH, "FILE", "Also write the results as JUnit XML"},
    {0},
};

static struct check *check_from(struct sink *sink)
{
    return CONTAINER_OF(sink, struct check, sink);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    statistics_consume(&check_from(sink)->statistics, events, count);
}

/* A verdict for each problem, and a pass for each kind of problem that was not found. */
static void judge_findings(struct check *check)
{
    struct job *job = &check->invocation->job;
    const struct findings *findings = &check->diagnosis.findings;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const struct finding_type *type = &finding_types[kind];
        if (type->can_be_problem && !findings->counts[kind][PROBLEM])
            verdicts_add(job, &check->verdicts,
                         (struct verdict){job_format(job, "%s", type->key),
                                          job_format(job, "no %s found", type->title), true});
        size_t number = 0;
        for (size_t i = 0; i < findings->list.count; i++) {
            const struct finding *finding = findings->list.items[i];
            if (finding->kind != kind || finding->severity != PROBLEM)
                continue;
            char *name = number++ ? job_format(job, "%s %zu", type->key, number)
                                  : job_format(job, "%s", type->key);
            verdicts_add(job, &check->verdicts, (struct verdict){name, finding_summary(finding)});
        }
    }
}

static uint64_t count_gaps(const struct statistics *statistics)
{
    return statistics_count(statistics, TRC_LOST) + statistics_count(statistics, TRC_OVERFLOW) +
           statistics_count(statistics, TRC_DAMAGE);
}

static void judge_losses(struct check *check)
{
    struct job *job = &check->invocation->job;
    uint64_t gaps = count_gaps(&check->statistics);
    uint64_t lost = check->statistics.lost;
    char *summary = NULL;
    if (lost)
        summary = job_format(job, "%" PRIu64 " event%s lost, in %" PRIu64 " place%s", lost,
                             plural(lost), gaps, plural(gaps));
    else if (gaps)
        summary = job_format(job, "events were lost or damaged in %" PRIu64 " place%s", gaps,
                             plural(gaps));
    else
        summary = job_format(job, "no event was lost");
    verdicts_add(job, &check->verdicts,
                 (struct verdict){job_format(job, "--no-lost"), summary, !gaps});
}

static void finish(struct sink *sink)
{
    struct check *check = check_from(sink);
    struct invocation *invocation = check->invocation;
    struct job *job = &invocation->job;
    const struct statistics *statistics = &check->statistics;
    if (statistics->events == count_gaps(statistics)) {
        job_fail(job, TRC_BAD_INPUT,
                 "the trace has no events, so there is nothing to check; `trc info` may say why");
        return;
    }
    statistics_finish(&check->statistics);
    diagnosis_conclude(&check->diagnosis);
    judge_findings(check);
    for (size_t i = 0; i < check->limits.count; i++)
        limit_judge(&check->limits.items[i], statistics, &check->verdicts);
    if (arguments_have(&invocation->arguments, "no-lost"))
        judge_losses(check);
    if (!job_ok(job))
        return;

    invocation->found_problem = verdicts_failed(&check->verdicts) > 0;
    if (check->junit.path) {
        const struct arguments *arguments = &invocation->arguments;
        write_verdicts_junit(&check->junit.writer,
                             arguments->operands.count ? arguments->operands.items[0] : "target",
                             &check->verdicts);
        saved_file_commit(&check->junit);
    }
    if (arguments_have(&invocation->arguments, "json"))
        write_verdicts_json(&invocation->out, &invocation->trace->names, &check->verdicts);
    else
        write_verdicts_text(&invocation->out, &check->verdicts);
}

static void destroy(struct sink *sink)
{
    struct check *check = check_from(sink);
    verdicts_free(&check->verdicts);
    diagnosis_free(&check->diagnosis);
    statistics_free(&check->statistics);
    saved_file_close(&check->junit);
    free(check->limits.items);
    free(check);
}

static void read_limits(struct check *check)
{
    struct job *job = &check->invocation->job;
    const struct arguments *arguments = &check->invocation->arguments;
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *given = &arguments->options.items[i];
        for (int kind = 0; kind <= LIMIT_CPU; kind++) {
            struct limit *limit =
                given->option == &check_options[kind] ? ARRAY_PUSH(job, &check->limits) : NULL;
            if (limit)
                limit_parse(job, limit, (enum limit_kind)kind, given->option->name, given->text);
        }
    }
}

static struct sink *open_sink(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    struct check *check = job_alloc(job, 1, sizeof(*check));
    if (!check)
        return NULL;
    check->sink = (struct sink){consume, NULL, finish, destroy};
    check->invocation = invocation;
    statistics_init(&check->statistics, invocation->trace, false);
    diagnosis_init(&check->diagnosis, &check->statistics.model);
    read_limits(check);
    const char *junit = arguments_text(&invocation->arguments, "junit");
    if (junit && job_ok(job))
        saved_file_open(&check->junit, job, junit, arguments_have(&invocation->arguments, "force"));
    if (job_ok(job))
        return &check->sink;
    destroy(&check->sink);
    return NULL;
}

const struct command check_command = {
    .name = "check",
    .operands = "SOURCE",
    .summary = "Exit with 1 on any problem or broken limit, for CI",
    .help =
        "Fails on every problem that `trc why` finds, and on each limit that is broken. Limits\n"
        "may be repeated, as in --max-latency Control=200us --max-cpu 80%. A limit that the\n"
        "trace cannot show, or a trace with no events, is an error: exit status 2.\n",
    .options = {check_options, json_option, force_option, source_options},
    .open_sink = open_sink,
};

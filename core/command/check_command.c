/* `trc check`: an exit status for CI, from the findings of `trc why` and the user's limits. */
#include <inttypes.h>
#include <stdlib.h>

#include "analyze/allowance.h"
#include "analyze/diagnosis.h"
#include "analyze/limits.h"
#include "analyze/moment.h"
#include "base/saved_file.h"
#include "command/halt/halt.h"
#include "output/findings_output.h"
#include "output/reach_output.h"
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
    {"no-lost", OPTION_FLAG, NULL, "Fail if any event was lost, damaged or overwritten"},
    {"allow", OPTION_TEXT, "KIND[:NAME]", "Waive these findings, or every `suspect`"},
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

static enum verdict_result result_of(enum severity severity)
{
    return severity == PROBLEM ? VERDICT_FAILED : VERDICT_CANNOT_TELL;
}

/* A verdict for each problem and each suspect, root cause first. */
static void judge_findings(struct check *check)
{
    struct job *job = &check->invocation->job;
    const struct findings *findings = &check->diagnosis.findings;
    size_t numbers[FINDING_KIND_COUNT] = {0};
    size_t shown[FINDING_KIND_COUNT][SEVERITY_COUNT] = {{0}};
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct finding *finding = findings->list.items[i];
        if (finding->severity == NOTE)
            continue;
        const char *key = finding_types[finding->kind].key;
        size_t number = ++numbers[finding->kind];
        shown[finding->kind][finding->severity] += !finding->is_allowed;
        char *name =
            number > 1 ? job_format(job, "%s %zu", key, number) : job_format(job, "%s", key);
        enum verdict_result result =
            finding->is_allowed ? VERDICT_ALLOWED : result_of(finding->severity);
        verdicts_add(job, &check->verdicts,
                     (struct verdict){name, finding_summary(finding), result, finding->to_settle,
                                      finding->cause != NULL});
    }
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        for (int severity = SUSPECT; severity <= PROBLEM; severity++) {
            size_t rest = findings->counts[kind][severity] - findings->allowed[kind][severity] -
                          shown[kind][severity];
            if (rest)
                verdicts_add(job, &check->verdicts,
                             (struct verdict){
                                 job_format(job, "%s, the rest", finding_types[kind].key),
                                 job_format(job, "%s: %zu more", finding_types[kind].title, rest),
                                 result_of((enum severity)severity)});
        }
    }
}

/* A pass for each rule that could be applied and found nothing, unless the input is unfit. */
static void judge_reach(struct check *check, bool has_own_checks)
{
    struct job *job = &check->invocation->job;
    const struct findings *findings = &check->diagnosis.findings;
    const struct reach *reach = &check->diagnosis.reach;
    const char *obstacle = reach->obstacle;
    if (!obstacle && !has_own_checks && !reach_covers_any(reach))
        obstacle = "no rule applies to this trace, and no limit was given";
    if (obstacle)
        verdicts_add(job, &check->verdicts,
                     (struct verdict){job_format(job, "input"), job_format(job, "%s", obstacle),
                                      VERDICT_CANNOT_TELL,
                                      "`trc why` and `trc info` say what the input holds."});
    for (int kind = 0; kind < FINDING_KIND_COUNT && !obstacle; kind++) {
        const struct finding_type *type = &finding_types[kind];
        if (reach_covers(reach, (enum finding_kind)kind) && !findings->counts[kind][PROBLEM] &&
            !findings->counts[kind][SUSPECT])
            verdicts_add(job, &check->verdicts,
                         (struct verdict){job_format(job, "%s", type->key),
                                          job_format(job, "no %s found", type->title)});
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
    const struct reach *reach = &check->diagnosis.reach;
    uint64_t gaps = count_gaps(&check->statistics);
    uint64_t lost = check->statistics.lost;
    struct verdict verdict = {job_format(job, "--no-lost"), .result = VERDICT_FAILED};
    if (lost) {
        verdict.summary = job_format(job, "%" PRIu64 " event%s lost, in %" PRIu64 " place%s", lost,
                                     plural(lost), gaps, plural(gaps));
    } else if (gaps) {
        verdict.summary = job_format(job, "events were lost or damaged in %" PRIu64 " place%s",
                                     gaps, plural(gaps));
    } else if (reach->lacks_start) {
        verdict.summary = job_format(job, "the start of the run was overwritten");
    } else if (reach->lacks_end) {
        verdict.summary = job_format(job, "the recorder stopped before the halt");
    } else {
        verdict.summary = job_format(job, "no event was lost");
        verdict.result = VERDICT_PASSED;
    }
    verdicts_add(job, &check->verdicts, verdict);
}

static void write_results(struct check *check)
{
    struct invocation *invocation = check->invocation;
    const struct arguments *arguments = &invocation->arguments;
    struct writer *out = &invocation->out;
    if (check->junit.path) {
        write_verdicts_junit(&check->junit.writer,
                             arguments->operands.count ? arguments->operands.items[0] : "target",
                             &check->verdicts);
        saved_file_commit(&check->junit);
    }
    if (arguments_have(arguments, "json")) {
        write_verdicts_json(out, &invocation->trace->names, &check->verdicts);
    } else {
        write_verdicts_text(out, &check->verdicts);
        if (!invocation->found_problem)
            write_reach(out, &check->diagnosis.reach);
        write_verdicts_total(out, &check->verdicts);
    }
    writer_flush(out);
}

/* "Cannot tell" has the exit status of an error, so that no script takes it for a pass. */
static void refuse_to_pass(struct check *check)
{
    struct job *job = &check->invocation->job;
    for (size_t i = 0; i < check->verdicts.count; i++) {
        const struct verdict *verdict = &check->verdicts.items[i];
        if (verdict->result != VERDICT_CANNOT_TELL)
            continue;
        if (verdict->check[0] == '-')
            job_fail(job, TRC_BAD_INPUT, "cannot check %s: %s", verdict->check, verdict->summary);
        else if (strcmp(verdict->check, "input") == 0)
            job_fail(job, TRC_BAD_INPUT, "cannot tell: %s", verdict->summary);
    }
    job_fail(job, TRC_BAD_INPUT,
             "cannot tell: a suspect is neither proved nor ruled out; record for longer, or waive "
             "it with --allow KIND[:NAME] or --allow suspect");
}

static void finish(struct sink *sink)
{
    struct check *check = check_from(sink);
    struct invocation *invocation = check->invocation;
    struct job *job = &invocation->job;
    struct statistics *statistics = &check->statistics;
    statistics_finish(statistics);
    diagnosis_conclude(&check->diagnosis);
    if (check->diagnosis.reach.obstacle && !invocation->trace->looks &&
        statistics->events == count_gaps(statistics) &&
        !findings_count(&check->diagnosis.findings, PROBLEM)) {
        job_fail(job, TRC_BAD_INPUT,
                 "the trace has no events, so there is nothing to check; `trc info` may say why");
        return;
    }
    bool minds_losses = arguments_have(&invocation->arguments, "no-lost");
    judge_findings(check);
    judge_reach(check, check->limits.count || minds_losses);
    for (size_t i = 0; i < check->limits.count; i++)
        limit_judge(&check->limits.items[i], statistics, &check->verdicts);
    if (minds_losses)
        judge_losses(check);
    if (!job_ok(job))
        return;
    invocation->found_problem = verdicts_count(&check->verdicts, VERDICT_FAILED) > 0;
    write_results(check);
    if (!invocation->found_problem && verdicts_count(&check->verdicts, VERDICT_CANNOT_TELL))
        refuse_to_pass(check);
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
    struct arguments *arguments = &check->invocation->arguments;
    arguments_use(arguments, "max-*");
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
    check->diagnosis.allowances = patterns_from(job, &invocation->arguments, "allow");
    allowances_are_valid(job, &check->diagnosis.allowances);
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
        "may be repeated, as in --max-latency Control=200us --max-cpu 80%. Exit status 2 means\n"
        "that it cannot tell: there is a suspect, a limit that the trace cannot show, or an\n"
        "input that is empty or damaged, or to which no rule applies.\n",
    .options = {check_options, looks_option, json_option, force_option, source_options},
    .open_sink = open_sink,
};

#include "analyze/limits.h"

#include <stdlib.h>
#include <string.h>

#include "analyze/moment.h"
#include "decode/clock/verdict.h"

enum { MILLION = 1000000 };

static const struct {
    enum measure_of_time measure;
    const char *noun, *lack;
} measured[] = {
    [LIMIT_LATENCY] = {LATENCY, "latency", "is never made ready"},
    [LIMIT_RUN_TIME] = {RUN_TIME, "run time", "never runs from start to finish"},
    [LIMIT_PERIOD] = {PERIOD, "period", "does not start twice in a row"},
};

/* "80", "80%" or "2.5 %". */
static bool parse_percent(const char *text, uint64_t *millionths)
{
    uint64_t unit = MILLION / 100;
    bool in_fraction = false;
    bool has_digit = false;
    for (*millionths = 0; *millionths <= MILLION; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (*text >= '0' && *text <= '9') {
            unit /= in_fraction ? 10 : 1;
            *millionths = *millionths * (in_fraction ? 1 : 10) + (uint64_t)(*text - '0') * unit;
            has_digit = true;
        } else {
            return has_digit && (!*text || strcmp(text, "%") == 0 || strcmp(text, " %") == 0);
        }
    }
    return false;
}

bool limit_parse(struct job *job, struct limit *limit, enum limit_kind kind, const char *option,
                 const char *text)
{
    const char *equals = strrchr(text, '=');
    *limit = (struct limit){kind, option, text, {text, equals ? (size_t)(equals - text) : 0}};
    const char *value = equals ? equals + 1 : text;
    if (kind == LIMIT_CPU)
        return (equals != text && parse_percent(value, &limit->millionths)) ||
               job_fail(job, TRC_BAD_USAGE,
                        "--%s takes a share up to 100%%, such as 80%% or Control=25%%, not %s",
                        option, text);
    return (limit->names.length && parse_span(value, &limit->span) && !limit->span.negative) ||
           job_fail(job, TRC_BAD_USAGE,
                    "--%s takes a name and a time, such as Control=200us, not %s", option, text);
}

struct reading {
    const char *name; /* of the one that was worst; null if there is no such task or interrupt */
    bool has_several, has_idle;
    bool has_value; /* one was measured from start to end */
    bool cut_short; /* the worst was not */
    uint64_t cpu_ticks, worst, worst_at;
};

static void consider(struct reading *reading, const char *name, struct lower_bound value,
                     bool cut_short)
{
    if (value.ticks > reading->worst || (!cut_short && value.ticks == reading->worst)) {
        reading->name = name;
        reading->cut_short = cut_short;
        reading->worst = value.ticks;
        reading->worst_at = value.at;
    }
}

static struct reading take_reading(enum limit_kind kind, struct pattern names,
                                   const struct model *model)
{
    struct reading reading = {0};
    for (size_t i = model->first_actor; i < model_actor_count(model); i++) {
        const struct actor *actor = model_actor(model, i);
        const char *name = model_label(model, &actor->id);
        reading.has_idle |= actor->is_idle;
        if (names.length ? !pattern_matches(names, name) : actor->is_idle)
            continue;
        reading.name = reading.name ? reading.name : name;
        reading.has_several |= strcmp(reading.name, name) != 0;
        reading.cpu_ticks += actor->cpu_ticks;
        if (kind == LIMIT_CPU)
            continue;
        enum measure_of_time measure = measured[kind].measure;
        const struct distribution *values = &timing_of(actor)->measures[measure];
        reading.has_value |= values->count != 0;
        if (values->count)
            consider(&reading, name, (struct lower_bound){values->max, values->max_at}, false);
        consider(&reading, name, timing_cut_short(model, actor, measure), true);
    }
    return reading;
}

static void conclude(struct verdict *verdict, enum verdict_result result, char *summary)
{
    free(verdict->summary);
    verdict->result = result;
    verdict->summary = summary;
}

static void judge_cpu(const struct limit *limit, const struct model *model,
                      const struct reading *reading, struct verdict *verdict)
{
    struct job *job = model->job;
    uint64_t capacity = timing_capacity(model);
    bool holds = reading->cpu_ticks <= scale_exactly(capacity, limit->millionths, MILLION);
    enum verdict_result result = holds ? VERDICT_PASSED : VERDICT_FAILED;
    struct short_text share = percent_text(reading->cpu_ticks, capacity);
    const char *refusal = clock_share_refusal(model->trace);
    if (refusal)
        conclude(verdict, VERDICT_CANNOT_TELL, job_format(job, "%s", refusal));
    else if (!capacity)
        conclude(verdict, VERDICT_CANNOT_TELL, job_format(job, "the trace shows no running time"));
    else if (limit->names.length && reading->has_several)
        conclude(verdict, result,
                 job_format(job, "%.*s together took %s of the processor", (int)limit->names.length,
                            limit->text, share.text));
    else if (limit->names.length)
        conclude(verdict, result,
                 job_format(job, "%s took %s of the processor", reading->name, share.text));
    else
        conclude(verdict, result,
                 job_format(job, "the processor was busy for %s of the time%s", share.text,
                            reading->has_idle ? "" : "; no idle task ran"));
}

static void judge_time(const struct limit *limit, const struct trace *trace,
                       const struct reading *reading, struct verdict *verdict)
{
    if (!limit->span.in_ticks && !trace->info.frequency) {
        conclude(verdict, VERDICT_CANNOT_TELL,
                 job_format(trace->job, "the trace's clock rate is unknown; give --frequency"));
        return;
    }
    uint64_t allowed = limit->span.in_ticks
                           ? limit->span.amount
                           : ns_to_ticks(limit->span.amount, trace->info.frequency);
    const char *refusal = clock_refusal(trace, allowed, reading->worst);
    if (refusal) {
        conclude(verdict, VERDICT_CANNOT_TELL, job_format(trace->job, "%s", refusal));
        return;
    }
    bool holds = reading->worst <= allowed;
    struct short_text worst = span_text(trace, reading->worst);
    const char *qualifier = reading->cut_short ? "at least " : "";
    if (!holds && strcmp(worst.text, span_text(trace, allowed).text) == 0)
        qualifier = "just over ";
    conclude(verdict, holds ? VERDICT_PASSED : VERDICT_FAILED,
             job_format(trace->job, "the longest %s of %s was %s%s, at %s",
                        measured[limit->kind].noun, reading->name, qualifier, worst.text,
                        when_text(trace, reading->worst_at).text));
}

/* Each name of a list must be measurable, or a slip in one would pass unseen. */
static void require_each_name(const struct limit *limit, const struct model *model,
                              struct verdict *verdict)
{
    struct pattern rest = limit->names, item = rest;
    const char *found = take_reading(limit->kind, rest, model).name;
    bool is_list = found && !strchr(found, ',') && pattern_take_item(&rest, &item);
    do {
        struct reading reading = take_reading(limit->kind, item, model);
        if (!reading.name)
            conclude(verdict, VERDICT_CANNOT_TELL,
                     job_format(model->job,
                                "the trace has no task or interrupt called %.*s; `trc stats` "
                                "lists them",
                                (int)item.length, item.text));
        else if (limit->kind != LIMIT_CPU && !reading.has_value)
            conclude(verdict, VERDICT_CANNOT_TELL,
                     job_format(model->job, "%s %s", reading.name, measured[limit->kind].lack));
    } while (is_list && pattern_take_item(&rest, &item));
}

void limit_judge(const struct limit *limit, const struct statistics *statistics,
                 struct verdicts *verdicts)
{
    const struct model *model = &statistics->model;
    struct reading reading = take_reading(limit->kind, limit->names, model);
    struct verdict verdict = {job_format(model->job, "--%s %s", limit->option, limit->text)};
    if (limit->kind == LIMIT_CPU && (reading.name || !limit->names.length))
        judge_cpu(limit, model, &reading, &verdict);
    else if (reading.name)
        judge_time(limit, model->trace, &reading, &verdict);
    if (limit->names.length && verdict.result == VERDICT_PASSED)
        require_each_name(limit, model, &verdict);
    verdicts_add(model->job, verdicts, verdict);
}

#include "analyze/limits.h"

#include <stdlib.h>
#include <string.h>

#include "analyze/moment.h"

enum { MILLION = 1000000 };

static const struct {
    enum measure_of_time measure;
    const char *noun, *lack;
} measured[] = {
    [LIMIT_LATENCY] = {LATENCY, "latency", "it is never made ready"},
    [LIMIT_RUN_TIME] = {RUN_TIME, "run time", "it never runs from start to finish"},
    [LIMIT_PERIOD] = {PERIOD, "period", "it does not start twice in a row"},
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
    *limit = (struct limit){kind, option, text, equals ? (size_t)(equals - text) : 0};
    const char *value = equals ? equals + 1 : text;
    if (kind == LIMIT_CPU)
        return (equals != text && parse_percent(value, &limit->millionths)) ||
               job_fail(job, TRC_BAD_USAGE,
                        "--%s takes a share up to 100%%, such as 80%% or Control=25%%, not %s",
                        option, text);
    return (limit->name_length && parse_span(value, &limit->span) && !limit->span.negative) ||
           job_fail(job, TRC_BAD_USAGE,
                    "--%s takes a name and a time, such as Control=200us, not %s", option, text);
}

static bool covers(const struct limit *limit, const struct model *model, const struct actor *actor)
{
    if (!limit->name_length)
        return !actor->is_idle;
    const char *name = model_label(model, &actor->id);
    return strncmp(name, limit->text, limit->name_length) == 0 && !name[limit->name_length];
}

struct reading {
    bool has_name, has_idle, has_value, cut_short;
    uint64_t cpu_ticks, worst, worst_at;
};

static struct reading take_reading(const struct limit *limit, const struct statistics *statistics)
{
    struct reading reading = {0};
    for (size_t i = statistics->model.first_actor; i < model_actor_count(&statistics->model); i++) {
        const struct actor *actor = model_actor(&statistics->model, i);
        reading.has_idle |= actor->is_idle;
        if (!covers(limit, &statistics->model, actor))
            continue;
        const struct actor_timing *timing = timing_of(actor);
        reading.has_name = true;
        reading.cpu_ticks += actor->cpu_ticks;
        if (limit->kind == LIMIT_CPU)
            continue;
        const struct distribution *values = &timing->measures[measured[limit->kind].measure];
        if (values->count && values->max >= reading.worst)
            reading = (struct reading){true, .has_value = true, .worst = values->max,
                                       .worst_at = values->max_at};
        if (limit->kind == LIMIT_LATENCY && timing->unserved > reading.worst)
            reading = (struct reading){true, .has_value = true, .cut_short = true,
                                       .worst = timing->unserved, .worst_at = timing->unserved_at};
    }
    return reading;
}

static void refuse(const struct limit *limit, struct job *job, const char *reason)
{
    job_fail(job, TRC_BAD_INPUT, "cannot check --%s %s: %s", limit->option, limit->text, reason);
}

static void judge_cpu(const struct limit *limit, const struct statistics *statistics,
                      const struct reading *reading, struct verdict *verdict)
{
    struct job *job = statistics->trace->job;
    uint64_t capacity = timing_capacity(&statistics->model);
    if (!capacity) {
        refuse(limit, job, "the trace shows no running time");
        return;
    }
    verdict->passed = reading->cpu_ticks <= scale_exactly(capacity, limit->millionths, MILLION);
    struct short_text share = percent_text(reading->cpu_ticks, capacity);
    if (limit->name_length)
        verdict->summary = job_format(job, "%.*s took %s of the processor", (int)limit->name_length,
                                      limit->text, share.text);
    else
        verdict->summary = job_format(job, "the processor was busy for %s of the time%s",
                                      share.text, reading->has_idle ? "" : "; no idle task ran");
}

static void judge_time(const struct limit *limit, const struct statistics *statistics,
                       const struct reading *reading, struct verdict *verdict)
{
    const struct trace *trace = statistics->trace;
    if (!reading->has_value) {
        refuse(limit, trace->job, measured[limit->kind].lack);
        return;
    }
    if (!limit->span.in_ticks && !trace->info.frequency) {
        refuse(limit, trace->job, "the trace's clock rate is unknown; give --frequency");
        return;
    }
    uint64_t allowed = limit->span.in_ticks
                           ? limit->span.amount
                           : ns_to_ticks(limit->span.amount, trace->info.frequency);
    verdict->passed = reading->worst <= allowed;
    struct short_text worst = span_text(trace, reading->worst);
    const char *qualifier = reading->cut_short ? "at least " : "";
    if (!verdict->passed && strcmp(worst.text, span_text(trace, allowed).text) == 0)
        qualifier = "just over ";
    verdict->summary = job_format(trace->job, "the longest %s of %.*s was %s%s, at %s",
                                  measured[limit->kind].noun, (int)limit->name_length, limit->text,
                                  qualifier, worst.text, when_text(trace, reading->worst_at).text);
}

void limit_judge(const struct limit *limit, const struct statistics *statistics,
                 struct verdicts *verdicts)
{
    struct job *job = statistics->trace->job;
    struct reading reading = take_reading(limit, statistics);
    struct verdict verdict = {job_format(job, "--%s %s", limit->option, limit->text)};
    if (!reading.has_name && limit->name_length)
        refuse(limit, job,
               "the trace has no task or interrupt of that name; `trc stats` lists them");
    else if (limit->kind == LIMIT_CPU)
        judge_cpu(limit, statistics, &reading, &verdict);
    else
        judge_time(limit, statistics, &reading, &verdict);
    verdicts_add(job, verdicts, verdict);
}

void verdicts_add(struct job *job, struct verdicts *verdicts, struct verdict verdict)
{
    struct verdict *place = verdict.check && verdict.summary ? ARRAY_PUSH(job, verdicts) : NULL;
    if (place) {
        *place = verdict;
    } else {
        free(verdict.check);
        free(verdict.summary);
    }
}

size_t verdicts_failed(const struct verdicts *verdicts)
{
    size_t count = 0;
    for (size_t i = 0; i < verdicts->count; i++)
        count += !verdicts->items[i].passed;
    return count;
}

void verdicts_free(struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        free(verdicts->items[i].check);
        free(verdicts->items[i].summary);
    }
    free(verdicts->items);
}

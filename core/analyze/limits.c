#include "analyze/limits.h"

#include <stdlib.h>
#include <string.h>

#include "analyze/moment.h"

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
    bool has_several, has_idle, has_value, cut_short;
    uint64_t cpu_ticks, worst, worst_at;
};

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
        const struct actor_timing *timing = timing_of(actor);
        reading.name = reading.name ? reading.name : name;
        reading.has_several |= strcmp(reading.name, name) != 0;
        reading.cpu_ticks += actor->cpu_ticks;
        if (kind == LIMIT_CPU)
            continue;
        const struct distribution *values = &timing->measures[measured[kind].measure];
        if (values->count && values->max >= reading.worst)
            reading = (struct reading){name, .has_value = true, .worst = values->max,
                                       .worst_at = values->max_at};
        if (kind == LIMIT_LATENCY && timing->unserved > reading.worst)
            reading = (struct reading){name, .has_value = true, .cut_short = true,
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
    if (limit->names.length && reading->has_several)
        verdict->summary = job_format(job, "%.*s together took %s of the processor",
                                      (int)limit->names.length, limit->text, share.text);
    else if (limit->names.length)
        verdict->summary =
            job_format(job, "%s took %s of the processor", reading->name, share.text);
    else
        verdict->summary = job_format(job, "the processor was busy for %s of the time%s",
                                      share.text, reading->has_idle ? "" : "; no idle task ran");
}

static void judge_time(const struct limit *limit, const struct statistics *statistics,
                       const struct reading *reading, struct verdict *verdict)
{
    const struct trace *trace = statistics->trace;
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
    verdict->summary =
        job_format(trace->job, "the longest %s of %s was %s%s, at %s", measured[limit->kind].noun,
                   reading->name, qualifier, worst.text, when_text(trace, reading->worst_at).text);
}

/* Each name of a list must be measurable, or a slip in one would pass unseen. */
static void require_each_name(const struct limit *limit, const struct model *model)
{
    struct pattern rest = limit->names, item = rest;
    const char *found = take_reading(limit->kind, rest, model).name;
    bool is_list = found && !strchr(found, ',') && pattern_take_item(&rest, &item);
    do {
        struct reading reading = take_reading(limit->kind, item, model);
        if (!reading.name)
            job_fail(model->job, TRC_BAD_INPUT,
                     "cannot check --%s %s: the trace has no task or interrupt called %.*s; "
                     "`trc stats` lists them",
                     limit->option, limit->text, (int)item.length, item.text);
        else if (limit->kind != LIMIT_CPU && !reading.has_value)
            job_fail(model->job, TRC_BAD_INPUT, "cannot check --%s %s: %s %s", limit->option,
                     limit->text, reading.name, measured[limit->kind].lack);
    } while (is_list && pattern_take_item(&rest, &item));
}

void limit_judge(const struct limit *limit, const struct statistics *statistics,
                 struct verdicts *verdicts)
{
    struct job *job = statistics->trace->job;
    if (limit->names.length)
        require_each_name(limit, &statistics->model);
    if (!job_ok(job))
        return;
    struct reading reading = take_reading(limit->kind, limit->names, &statistics->model);
    struct verdict verdict = {job_format(job, "--%s %s", limit->option, limit->text)};
    if (limit->kind == LIMIT_CPU)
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

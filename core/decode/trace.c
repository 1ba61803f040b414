#include "decode/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "decode/review/review.h"

enum { DAMAGE_WARNINGS = 5 };

void sink_free(struct sink *sink)
{
    free(sink);
}

struct trace *trace_new(struct job *job)
{
    struct trace *trace = job_alloc(job, 1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->job = job;
    trace->needs = NEEDS_OF_LISTING;
    trace->next_event = trace->events;
    trace->next_arg = trace->args;
    if (names_init(&trace->names, job))
        return trace;
    trace_free(trace);
    return NULL;
}

static void ignore_events(struct sink *sink, const struct trc_event *events, size_t count)
{
    (void)sink, (void)events, (void)count;
}

struct sink *sink_ignoring_events(struct job *job)
{
    struct sink *sink = job_alloc(job, 1, sizeof *sink);
    if (sink)
        *sink = (struct sink){.consume = ignore_events, .destroy = sink_free};
    return sink;
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    if (trace->carried)
        trace->carried->destroy(trace->carried);
    target_close(trace->target);
    review_free(trace->review);
    names_free(&trace->names);
    arena_free(&trace->batch_memory);
    free(trace->info.objects.items);
    free(trace->info.facts.items);
    free(trace->used_options.items);
    free(trace);
}

void trace_drop_batch(struct trace *trace)
{
    trace->next_event = trace->events;
    trace->next_arg = trace->args;
    arena_reset(&trace->batch_memory);
}

void trace_deliver_batch(struct trace *trace)
{
    size_t count = (size_t)(trace->next_event - trace->events);
    if (count && trace->stage && job_ok(trace->job))
        trace->stage->consume(trace->stage, trace->events, count);
    else
        trace_pass(trace, trace->events, count);
    trace_drop_batch(trace);
    job_continue(trace->job);
}

void trace_deliver(struct trace *trace)
{
    trace_deliver_batch(trace);
    if (trace->review)
        review_release(trace->review);
}

static void note_times(struct trace *trace, const struct trc_event *events, size_t count)
{
    const struct trc_event *end = events + count;
    while (end > events && !(end[-1].flags & TRC_HAS_TICKS))
        end--;
    if (end == events)
        return;
    trace->last_ticks = end[-1].ticks;
    if (trace->has_time)
        return;
    while (!(events->flags & TRC_HAS_TICKS))
        events++;
    trace->first_ticks = events->ticks;
    trace->has_time = true;
}

/* These change how every event is to be read, so they are told before any. */
static void warn_of_recorder(struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    if (trace->warned_of_recorder || !trace_needs(trace, NEED_WARNINGS))
        return;
    trace->warned_of_recorder = true;
    if (info->recorder_error)
        job_warn(trace->job, "the recorder reports an error: %s",
                 names_label(&trace->names, info->recorder_error));
    if (info->maybe_earlier_run)
        job_warn(
            trace->job,
            "the firmware has not started this recorder, so it is possibly from an earlier run");
}

void trace_pass(struct trace *trace, const struct trc_event *events, size_t count)
{
    if (trace->review && count && job_ok(trace->job))
        review_take(trace->review, events, count);
    else
        trace_send(trace, events, count);
}

void trace_send(struct trace *trace, const struct trc_event *events, size_t count)
{
    if (UNLIKELY(trace->info.recorder_error || trace->info.maybe_earlier_run))
        warn_of_recorder(trace);
    if (!count || !job_ok(trace->job))
        return;
    trace->event_count += count;
    if (!trace_needs(trace, NEED_PACKETS))
        note_times(trace, events, count);
    if (trace->sink)
        trace->sink->consume(trace->sink, events, count);
    trace->info.has_new_roles = false;
}

void event_add_text(struct trace *trace, struct trc_event *event, trc_name key, const void *text,
                    size_t length)
{
    const char *copy =
        arena_copy_text(trace->job, &trace->batch_memory, text, MIN(length, NAMES_MAX_LENGTH));
    if (copy)
        event_add_arg(trace, event, (struct trc_arg){key, TRC_ARG_TEXT, {.text = copy}});
}

struct trc_arg *event_set_message(struct trace *trace, struct trc_event *event, const void *text,
                                  size_t length, size_t value_count, unsigned word_bits)
{
    struct stored_message {
        struct trc_message message;
        struct trc_arg values[];
    };
    length = MIN(length, MESSAGE_MAX_LENGTH);
    size_t head_size = sizeof(struct stored_message) + value_count * sizeof(struct trc_arg);
    struct stored_message *stored =
        arena_take(trace->job, &trace->batch_memory, head_size + length + 1);
    if (!stored)
        return NULL;
    char *copy = (char *)stored + head_size;
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    stored->message = (struct trc_message){copy, stored->values, (uint32_t)length,
                                           (uint16_t)value_count, (uint16_t)word_bits};
    event->message = &stored->message;
    return value_count ? stored->values : NULL;
}

struct trc_event *trace_add_damage(struct trace *trace, enum trc_source source, uint64_t offset,
                                   const char *format, ...)
{
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);

    if (++trace->damage_count <= DAMAGE_WARNINGS)
        job_warn(trace->job, "at byte %" PRIu64 ": %s", offset, text);
    else if (trace->damage_count == DAMAGE_WARNINGS + 1)
        job_warn(trace->job, "there is more damage; `trc events --kind damage` lists it all");

    struct trc_event *event = trace_add_event(trace, source, TRC_DAMAGE);
    if (trace_needs(trace, NEED_PACKETS))
        event->ticks = offset;
    else
        event_add(trace, event, TRC_KEY_OFFSET, TRC_ARG_UNSIGNED, offset);
    event_set_message(trace, event, text, strlen(text), 0, 0);
    return event;
}

struct trc_event *trace_add_loss(struct trace *trace, enum trc_source source, uint64_t count,
                                 const char *reason)
{
    struct trc_event *event = trace_add_event(trace, source, TRC_LOST);
    if (count)
        event_add(trace, event, TRC_KEY_COUNT, TRC_ARG_UNSIGNED, count);
    if (reason)
        event_set_message(trace, event, reason, strlen(reason), 0, 0);
    return event;
}

void trace_set_frequency(struct trace *trace, uint64_t frequency)
{
    trace->info.frequency = trace->options.frequency ? trace->options.frequency : frequency;
}

void trace_state_clock(struct trace *trace, const struct clock_facts *facts)
{
    trace->info.clock.facts = *facts;
    if (!trace->review && !trace_needs(trace, NEED_PACKETS))
        trace->review = review_new(trace);
}

void trace_set_fact(struct trace *trace, const char *key, enum trc_arg_type type, uint64_t number)
{
    trc_name name = names_add_string(&trace->names, key);
    struct trc_arg *fact = NULL;
    for (size_t i = 0; i < trace->info.facts.count && !fact; i++) {
        if (trace->info.facts.items[i].key == name)
            fact = &trace->info.facts.items[i];
    }
    if (!fact)
        fact = ARRAY_PUSH(trace->job, &trace->info.facts);
    if (fact)
        *fact = (struct trc_arg){name, type, {number}};
}

void trace_use_options(struct trace *trace, const char *names)
{
    for (size_t i = 0; i < trace->used_options.count; i++) {
        if (trace->used_options.items[i] == names)
            return;
    }
    const char **slot = ARRAY_PUSH(trace->job, &trace->used_options);
    if (slot)
        *slot = names;
}

void trace_diagnose(struct trace *trace, const char *format, ...)
{
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);

    trc_name diagnosis = names_add_string(&trace->names, text);
    if (diagnosis != trace->info.diagnosis)
        job_warn(trace->job, "%s", text);
    trace->info.diagnosis = diagnosis;
}

#include "analyze/filter.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/event_queue.h"

/* What a name matches, worked out once. */
enum name_match {
    JUDGED = 1,
    KIND_MATCHES = 2,
    CONTEXT_MATCHES = 4,
    OBJECT_MATCHES = 8,
    GREP_MATCHES = 16
};

struct filter {
    struct sink sink;
    struct trace *trace;
    struct filter_options options;
    struct sink *next;
    ARRAY_OF(uint8_t) verdicts;
    unsigned ever_matched;
    uint64_t now; /* an event with no time counts as at the latest that has one */
    struct event_queue held;
    size_t passing_count;
    struct trc_event passing[BATCH_EVENTS];
    char message[MESSAGE_MAX_LENGTH];
};

static bool counts_from_end(bool given, const struct span *span)
{
    return given && span->negative;
}

bool filter_waits_for_end(const struct filter_options *options)
{
    return options->has_last || counts_from_end(options->has_since, &options->since) ||
           counts_from_end(options->has_until, &options->until);
}

static unsigned verdict_on(struct filter *self, trc_name id)
{
    if (!ARRAY_RESERVE(self->trace->job, &self->verdicts, (size_t)id + 1))
        return 0;
    if (!self->verdicts.items[id]) {
        const struct filter_options *options = &self->options;
        const struct name *name = names_get(&self->trace->names, id);
        bool has_text = options->grep && text_contains(name->text, name->length, options->grep);
        self->verdicts.items[id] =
            (uint8_t)(JUDGED | patterns_choose(&options->kinds, name->text) * KIND_MATCHES |
                      patterns_choose(&options->contexts, name->text) * CONTEXT_MATCHES |
                      patterns_choose(&options->objects, name->text) * OBJECT_MATCHES |
                      has_text * GREP_MATCHES);
    }
    return self->verdicts.items[id];
}

static bool has_text(struct filter *self, const struct trc_event *event)
{
    const char *part = self->options.grep;
    const char *result = event_result_text(event->result);
    if ((verdict_on(self, event->kind) | verdict_on(self, event->context) |
         verdict_on(self, event->object)) &
        GREP_MATCHES)
        return true;
    for (const struct trc_arg *arg = event->args; arg < event->args + event->arg_count; arg++) {
        if (arg->type == TRC_ARG_NAME &&
            verdict_on(self, (trc_name)arg->value.number) & GREP_MATCHES)
            return true;
        if (arg->type == TRC_ARG_TEXT &&
            text_contains(arg->value.text, strlen(arg->value.text), part))
            return true;
    }
    if (result && text_contains(result, strlen(result), part))
        return true;
    return event->message &&
           text_contains(self->message,
                         message_format(event->message, &self->trace->names, self->message), part);
}

static bool is_wanted(struct filter *self, const struct trc_event *event)
{
    unsigned matched = (verdict_on(self, event->kind) & KIND_MATCHES) |
                       (verdict_on(self, event->context) & CONTEXT_MATCHES) |
                       (verdict_on(self, event->object) & OBJECT_MATCHES);
    self->ever_matched |= matched;
    return matched == (KIND_MATCHES | CONTEXT_MATCHES | OBJECT_MATCHES) &&
           (!self->options.grep || has_text(self, event));
}

/* How a time compares with a bound, as the trace stands now: below, at or above 0. */
static int compare_with(struct filter *self, uint64_t ticks, const struct span *bound)
{
    const struct trace *trace = self->trace;
    uint64_t origin = bound->negative ? trace->last_ticks : trace->first_ticks;
    uint64_t distance = 0;
    if (!bound->in_ticks && !trace->info.frequency && trace->has_time) {
        job_fail(trace->job, TRC_BAD_USAGE,
                 "the trace does not give its clock rate; add --frequency, or give --since and "
                 "--until in ticks, as in 500ticks");
        return 0;
    }
    ticks = trace->has_time
                ? MIN(MAX(ticks, trace->first_ticks), MAX(trace->last_ticks, trace->first_ticks))
                : origin;
    distance = ticks < origin ? origin - ticks : ticks - origin;
    if (!bound->in_ticks && trace->info.frequency)
        distance = ticks_to_ns(distance, trace->info.frequency);
    int order = (distance > bound->amount) - (distance < bound->amount);
    return bound->negative ? -order : order;
}

static bool is_too_early(struct filter *self, uint64_t ticks)
{
    return self->options.has_since && compare_with(self, ticks, &self->options.since) < 0;
}

static bool is_too_late(struct filter *self, uint64_t ticks)
{
    return self->options.has_until && compare_with(self, ticks, &self->options.until) > 0;
}

static void send_passing(struct filter *self)
{
    if (self->passing_count && job_continue(self->trace->job))
        self->next->consume(self->next, self->passing, self->passing_count);
    self->passing_count = 0;
}

static void pass(struct filter *self, const struct trc_event *event)
{
    self->passing[self->passing_count++] = *event;
    if (self->passing_count == BATCH_EVENTS)
        send_passing(self);
}

/* Keeps the event, and lets go of those that can no longer be among the chosen. */
static void hold(struct filter *self, const struct trc_event *event)
{
    const struct filter_options *options = &self->options;
    struct trc_event *kept = event_queue_push(self->trace->job, &self->held, event);
    if (kept && !trace_needs(self->trace, NEED_PACKETS))
        kept->ticks = self->now;
    bool may_trim = options->has_last && !counts_from_end(options->has_until, &options->until);
    while (self->held.count && ((may_trim && self->held.count > options->last) ||
                                is_too_early(self, event_queue_front(&self->held)->ticks)))
        event_queue_pop(&self->held);
}

static void filter_events(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct filter *self = CONTAINER_OF(sink, struct filter, sink);
    bool waits = filter_waits_for_end(&self->options);
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (event->flags & TRC_HAS_TICKS)
            self->now = event->ticks;
        if (!is_wanted(self, event) || is_too_early(self, self->now) ||
            (!self->options.until.negative && is_too_late(self, self->now)))
            continue;
        if (waits)
            hold(self, event);
        else
            pass(self, event);
    }
    send_passing(self);
}

static void release_held(struct filter *self)
{
    while (self->held.count && is_too_early(self, event_queue_front(&self->held)->ticks))
        event_queue_pop(&self->held);
    size_t chosen = 0;
    struct event_walk walk = event_queue_walk(&self->held);
    for (const struct trc_event *event;
         (event = event_walk_next(&walk)) && !is_too_late(self, event->ticks);)
        chosen++;
    for (; self->options.has_last && chosen > self->options.last; chosen--)
        event_queue_pop(&self->held);
    for (walk = event_queue_walk(&self->held); chosen; chosen--)
        pass(self, event_walk_next(&walk));
    send_passing(self);
}

static void warn_if_unmatched(struct filter *self, const struct patterns *patterns,
                              enum name_match verdict, const char *what)
{
    if (patterns->count && self->trace->event_count && !(self->ever_matched & verdict))
        job_note(self->trace->job, "no event has the %s '%s'; `trc stats` lists what the trace has",
                 what, patterns->items[0]);
}

static void finish_filter(struct sink *sink)
{
    struct filter *self = CONTAINER_OF(sink, struct filter, sink);
    if ((self->options.has_since || self->options.has_until) && self->trace->event_count &&
        !self->trace->has_time)
        job_fail(self->trace->job, TRC_BAD_USAGE,
                 "the trace has no times, so --since and --until cannot apply; try --last");
    release_held(self);
    warn_if_unmatched(self, &self->options.kinds, KIND_MATCHES, "kind");
    warn_if_unmatched(self, &self->options.contexts, CONTEXT_MATCHES, "context");
    warn_if_unmatched(self, &self->options.objects, OBJECT_MATCHES, "object");
    if (self->next->finish && job_ok(self->trace->job))
        self->next->finish(self->next);
}

static void idle_filter(struct sink *sink)
{
    struct filter *self = CONTAINER_OF(sink, struct filter, sink);
    if (self->next->idle)
        self->next->idle(self->next);
}

static void destroy_filter(struct sink *sink)
{
    struct filter *self = CONTAINER_OF(sink, struct filter, sink);
    self->next->destroy(self->next);
    event_queue_free(&self->held);
    free(self->verdicts.items);
    free(self);
}

struct sink *filter_open(struct trace *trace, const struct filter_options *options,
                         struct sink *next)
{
    bool selects = options->kinds.count || options->contexts.count || options->objects.count ||
                   options->grep || options->has_since || options->has_until || options->has_last;
    if (!next || !selects)
        return next;
    struct filter *self = job_alloc(trace->job, 1, sizeof *self);
    if (!self) {
        next->destroy(next);
        return NULL;
    }
    self->sink = (struct sink){filter_events, idle_filter, finish_filter, destroy_filter};
    self->trace = trace;
    self->options = *options;
    self->next = next;
    return &self->sink;
}

#include "decode/review/review.h"

#include <stdlib.h>
#include <string.h>

#include "base/event_queue.h"
#include "decode/clock/check.h"
#include "decode/clock/verdict.h"
#include "decode/review/idle_search.h"

/* A smaller batch is followed event by event, since a sleep often lies across two of them. */
enum { LEAST_SKIMMED = 64 };

struct review {
    struct trace *trace;
    struct clock_check clock;
    struct idle_search idle;
    bool has_begun;     /* the first events have been judged */
    size_t tick_events; /* among them */
    enum clock_fault warned_of;

    struct event_queue copies;
    ARRAY_OF(struct unsent_event) held;
    size_t settled; /* how many of them can no longer be moved */
    struct trc_event batch[BATCH_EVENTS];
};

struct review *review_new(struct trace *trace)
{
    struct review *review = job_alloc(trace->job, 1, sizeof *review);
    if (review) {
        review->trace = trace;
        clock_check_init(&review->clock, trace);
    }
    return review;
}

void review_free(struct review *review)
{
    if (!review)
        return;
    event_queue_free(&review->copies);
    free(review->held.items);
    free(review);
}

static void warn_of_clock(struct review *review)
{
    struct trace *trace = review->trace;
    enum clock_fault fault = trace->info.clock.fault;
    if (!fault || fault == review->warned_of || !trace_needs(trace, NEED_WARNINGS))
        return;
    review->warned_of = fault;
    job_warn(trace->job, "%s. %s", clock_account(trace).text, clock_advice(trace));
}

static void send_held(struct review *review, size_t count)
{
    struct unsent_event *held = review->held.items;
    if (!count)
        return;
    clock_check_conclude(&review->clock);
    warn_of_clock(review);
    for (size_t sent = 0; sent < count;) {
        size_t length = MIN(count - sent, BATCH_EVENTS);
        for (size_t i = 0; i < length; i++)
            review->batch[i] = clock_check_correct(&review->clock, &held[sent++]);
        trace_send(review->trace, review->batch, length);
        for (size_t i = 0; i < length; i++)
            event_queue_pop(&review->copies);
    }
    review->held.count -= count;
    memmove(held, held + count, review->held.count * sizeof *held);
    review->settled = 0;
}

static void follow(struct review *review, size_t count)
{
    size_t settled = clock_check_follow(&review->clock, review->held.items, count);
    review->settled = MAX(review->settled, settled);
}

static void begin(struct review *review)
{
    review->has_begun = true;
    idle_search_decide(&review->idle, review->trace);
    clock_check_preview(&review->clock, review->held.items, review->held.count);
    for (size_t count = 1; count <= review->held.count; count++)
        follow(review, count);
}

static bool hold(struct review *review, const struct trc_event *event)
{
    struct job *job = review->trace->job;
    const struct trc_event *copy = event_queue_push(job, &review->copies, event);
    struct unsent_event *place = copy ? ARRAY_PUSH(job, &review->held) : NULL;
    if (place)
        *place = (struct unsent_event){copy};
    return place != NULL;
}

/* Of the first events: enough ticks to measure the rate, and an idle task that needs no search. */
static bool has_seen_enough(struct review *review, const struct trc_event *event)
{
    review->tick_events += event->kind == TRC_OS_TICK;
    return review->held.count == REVIEW_MAX_HELD ||
           (review->tick_events > 2 * RATE_WINDOW &&
            names_role(&review->trace->names, event->context) == NAME_IS_IDLE_TASK);
}

void review_take(struct review *review, const struct trc_event *events, size_t count)
{
    if (!review->idle.is_over) {
        idle_search_follow(&review->idle, review->trace, events, count);
        if (review->has_begun)
            idle_search_decide(&review->idle, review->trace);
    }
    if (review->has_begun && count >= LEAST_SKIMMED &&
        clock_check_skim(&review->clock, events, count)) {
        send_held(review, review->held.count);
        trace_send(review->trace, events, count);
        return;
    }
    for (size_t i = 0; i < count && hold(review, &events[i]); i++) {
        if (review->has_begun)
            follow(review, review->held.count);
        else if (has_seen_enough(review, &events[i]))
            begin(review);
    }
    bool is_stuck = review->held.count - review->settled >= REVIEW_MAX_HELD;
    send_held(review, is_stuck ? review->held.count : review->settled);
}

void review_release(struct review *review)
{
    if (!review->has_begun && review->held.count)
        begin(review);
    send_held(review, review->held.count);
}

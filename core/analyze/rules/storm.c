/* Interrupt storms: one handler is entered again and again, and leaves the tasks little or nothing.
 */
#include "analyze/rules/rule.h"

enum {
    WINDOW_ENTRIES = 32,
    STORM_ENTRIES = 3 * WINDOW_ENTRIES,
    STORM_MS = 10,
    PAST_STORM_MS = 100, /* one that ended sooner was a burst of traffic */
    STORM_PERCENT = 50,
    /* Entering and leaving are booked to the task below, and outweigh a short handler. */
    SHUT_OUT_PERCENT = 20,
    /* Without a kernel, doing most of the work in a handler is a design. */
    STORM_PERCENT_WITHOUT_KERNEL = 90,
    CORE_SLOTS = 64
};

struct burst {
    uint64_t start, end, entries, ticks;
    uint64_t instants;    /* for a window: entries in which, and before which, no time passed */
    bool lets_others_run; /* for a window */
    bool is_untimed;      /* for a storm: the clock stood still in it */
};

struct handler {
    const struct actor *isr;
    uint64_t gaps, progress;
    struct burst window; /* the entries that have not been judged yet */
    struct burst storm;  /* the busy windows that led up to them */
    struct burst worst;  /* of those that ended */
    struct streak streak;
};

struct storms {
    struct rule rule;
    KEYED_OF(struct handler) handlers;
    uint64_t progress[CORE_SLOTS]; /* ticks of the OS, and calls by tasks */
};

static uint64_t length_of(const struct burst *burst)
{
    return burst->end - MIN(burst->start, burst->end);
}

static bool takes_percent(const struct burst *burst, uint64_t percent)
{
    return burst->ticks && burst->ticks >= scale_exactly(length_of(burst), percent, 100);
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct storms *state = RULE_STATE(struct storms, observer);
    if (!state->handlers.keyed.count || kind_has(event->kind, KIND_SCHEDULES) ||
        kind_has(event->kind, KIND_IS_GAP))
        return;
    const struct actor *caller = model_caller(state->rule.model, event);
    state->progress[event->core % CORE_SLOTS] +=
        event->kind == TRC_OS_TICK || (caller && !caller->is_isr);
}

static void end_storm(struct handler *handler)
{
    if (handler->storm.entries >= STORM_ENTRIES && takes_percent(&handler->storm, STORM_PERCENT) &&
        length_of(&handler->storm) > length_of(&handler->worst))
        handler->worst = handler->storm;
    handler->storm = (struct burst){0};
}

static void judge_window(const struct model *model, struct handler *handler)
{
    const struct burst *window = &handler->window;
    struct burst *storm = &handler->storm;
    bool shuts_out = model->source == TRC_FROM_RECORDER && !window->lets_others_run;
    /* Time stands still when the stamps count on a tick that the storm keeps out. */
    bool is_untimed = shuts_out && window->instants >= WINDOW_ENTRIES / 4;
    if (is_untimed || takes_percent(window, shuts_out ? SHUT_OUT_PERCENT : STORM_PERCENT)) {
        *storm = (struct burst){storm->entries ? storm->start : window->start, window->end,
                                storm->entries + window->entries, storm->ticks + window->ticks,
                                .is_untimed = storm->is_untimed || is_untimed};
        streak_extend(model, &handler->streak, window->start);
    } else {
        end_storm(handler);
        streak_break(model, &handler->streak);
    }
    handler->window = (struct burst){0};
}

static void isr_left(struct observer *observer, const struct core *core,
                     const struct interrupt *interrupt, bool whole)
{
    struct storms *state = RULE_STATE(struct storms, observer);
    const struct model *model = state->rule.model;
    uint64_t key = pair_key(core->number, interrupt->isr->id.index);
    struct handler *handler =
        whole ? KEYED_GET(model->job, &state->handlers, key, RULE_MAX_RECORDS) : NULL;
    if (!handler)
        return;
    if (handler->gaps != model->gaps) {
        end_storm(handler);
        handler->window = (struct burst){0};
        /* A storm that went on through the gap would fill this stretch from its start. */
        if (handler->gaps + 1 != model->gaps ||
            lasts_ms(model, interrupt->entered - MIN(interrupt->entered, model->known_since),
                     STORM_MS))
            streak_break(model, &handler->streak);
    }
    uint64_t progress = state->progress[core->number % CORE_SLOTS];
    if (!handler->window.entries++)
        handler->window.start = interrupt->entered;
    handler->window.lets_others_run |= handler->isr && progress != handler->progress;
    handler->window.instants += handler->window.end == model->now;
    handler->window.end = model->now;
    handler->window.ticks += interrupt->own_ticks;
    handler->isr = interrupt->isr;
    handler->gaps = model->gaps;
    handler->progress = progress;
    if (handler->window.entries == WINDOW_ENTRIES)
        judge_window(model, handler);
}

static struct finding *report(const struct rule *rule, const struct handler *handler,
                              const struct burst *storm, enum severity severity)
{
    trc_name isr = handler->isr->id.name;
    bool has_kernel = rule->model->source == TRC_FROM_RECORDER;
    bool harms = has_kernel || takes_percent(storm, STORM_PERCENT_WITHOUT_KERNEL);
    struct finding *finding =
        findings_add(rule->findings, FINDING_INTERRUPT_STORM, harms ? severity : NOTE);
    finding_say(finding, "%s was entered %" PRIu64 " times", label_of(rule, isr), storm->entries);
    if (!storm->is_untimed)
        finding_say(finding, " in %s, once every %s", span_of(rule, length_of(storm)).text,
                    span_of(rule, length_of(storm) / storm->entries).text);
    finding_say(finding, ", and ");
    if (takes_percent(storm, STORM_PERCENT) && !storm->is_untimed)
        finding_say(finding, "took %s of the processor",
                    percent_text(storm->ticks, length_of(storm)).text);
    else
        finding_say(finding, "no task made a call between");
    finding_add_task(finding, isr);
    finding_add_number(finding, "count", storm->entries);
    finding_add_number(finding, "cpu_ticks", storm->ticks);
    finding_prove(
        finding,
        (struct mark){storm->start, has_kernel ? TRC_ISR_BEGIN : TRC_EXCEPTION_ENTER, isr, isr});
    finding_advise(finding, "Check that the handler clears the cause of its interrupt.");
    return finding;
}

static bool still_rages(const struct model *model, const struct handler *handler)
{
    const struct burst *storm = &handler->storm;
    if (handler->gaps != model->gaps || storm->entries < STORM_ENTRIES)
        return false;
    uint64_t length = length_of(storm), window = length / (storm->entries / WINDOW_ENTRIES);
    /* A storm fills a ring so fast that the ring may cover less than STORM_MS. */
    bool fills_trace = length >= model_elapsed(model, model->known_since) / 2;
    bool is_heavy = takes_percent(storm, STORM_PERCENT);
    return model_elapsed(model, storm->end) / 2 <= window &&
           (fills_trace || (is_heavy && lasts_ms(model, length, STORM_MS)) ||
            lasts_ms(model, length, PAST_STORM_MS));
}

static void judge(const struct rule *rule, struct handler *handler)
{
    const struct model *model = rule->model;
    if (still_rages(model, handler)) {
        bool is_proved = streak_is_proof(model, &handler->streak);
        struct finding *finding =
            report(rule, handler, &handler->storm, is_proved ? PROBLEM : SUSPECT);
        finding_place(finding, "since", handler->streak.start, model->now);
        if (handler->streak.stretches > 1)
            finding_say(finding, "; it has gone on for %s",
                        streak_text(model, &handler->streak).text);
        finding_settle_by(finding, "A burst of traffic looks the same." SETTLED_BY_TIME);
        return;
    }
    end_storm(handler);
    uint64_t length = length_of(&handler->worst);
    if (!lasts_ms(model, length, STORM_MS))
        return;
    enum severity severity = lasts_ms(model, length, PAST_STORM_MS) ? SUSPECT : NOTE;
    struct finding *finding = report(rule, handler, &handler->worst,
                                     lasts_ms(model, length, PROOF_MS) ? PROBLEM : severity);
    finding_place(finding, "at", handler->worst.start, handler->worst.end);
    finding_settle_by(finding, "It ended by itself. It is sound if the tasks can wait that long.");
}

static void forgetting(struct observer *observer)
{
    struct storms *state = RULE_STATE(struct storms, observer);
    if (!model_run_ends(state->rule.model))
        return;
    for (size_t i = 0; i < state->handlers.keyed.count; i++)
        judge(&state->rule, &state->handlers.items[i]);
    KEYED_CLEAR(&state->handlers);
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct storms, rule)->handlers);
}

const struct rule_type storm_rule = {
    sizeof(struct storms),
    {.isr_left = isr_left, .forgetting = forgetting, .event = see_event},
    .release = release,
};

/* Interrupt storms: one handler is entered again and again, and takes half of a core or more. */
#include "analyze/rules/rule.h"

enum {
    WINDOW_ENTRIES = 32,
    STORM_ENTRIES = 3 * WINDOW_ENTRIES,
    STORM_MS = 10,
    STORM_PERCENT = 50,
    /* Without a kernel, doing most of the work in a handler is a design. */
    STORM_PERCENT_WITHOUT_KERNEL = 90
};

struct burst {
    uint64_t start, end, entries, ticks;
};

struct handler {
    const struct actor *isr;
    uint64_t gaps;
    struct burst window; /* the entries that have not been judged yet */
    struct burst storm;  /* the busy windows that led up to them */
    struct burst worst;
};

struct storms {
    struct rule rule;
    KEYED_OF(struct handler) handlers;
};

static uint64_t length_of(const struct burst *burst)
{
    return burst->end - MIN(burst->start, burst->end);
}

static bool takes_percent(const struct burst *burst, uint64_t percent)
{
    return burst->ticks && burst->ticks >= scale_exactly(length_of(burst), percent, 100);
}

static void judge_window(struct handler *handler)
{
    const struct burst *window = &handler->window;
    struct burst *storm = &handler->storm;
    if (takes_percent(window, STORM_PERCENT))
        *storm = (struct burst){storm->entries ? storm->start : window->start, window->end,
                                storm->entries + window->entries, storm->ticks + window->ticks};
    else
        *storm = (struct burst){0};
    if (storm->entries >= STORM_ENTRIES && length_of(storm) > length_of(&handler->worst))
        handler->worst = *storm;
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
    if (handler->gaps != model->gaps)
        handler->window = handler->storm = (struct burst){0};
    handler->isr = interrupt->isr;
    handler->gaps = model->gaps;
    if (!handler->window.entries++)
        handler->window.start = interrupt->entered;
    handler->window.end = model->now;
    handler->window.ticks += interrupt->own_ticks;
    if (handler->window.entries == WINDOW_ENTRIES)
        judge_window(handler);
}

static void report(const struct rule *rule, const struct handler *handler)
{
    const struct burst *storm = &handler->worst;
    trc_name isr = handler->isr->id.name;
    bool has_kernel = rule->model->source == TRC_FROM_RECORDER;
    bool harms = has_kernel || takes_percent(storm, STORM_PERCENT_WITHOUT_KERNEL);
    struct finding *finding =
        findings_add(rule->findings, FINDING_INTERRUPT_STORM, harms ? PROBLEM : NOTE);
    finding_place(finding, "at", storm->start, storm->end);
    finding_say(finding,
                "%s was entered %" PRIu64
                " times in %s, once every %s, and took %s of the processor",
                label_of(rule, isr), storm->entries, span_of(rule, length_of(storm)).text,
                span_of(rule, length_of(storm) / storm->entries).text,
                percent_text(storm->ticks, length_of(storm)).text);
    finding_add_task(finding, isr);
    finding_add_number(finding, "count", storm->entries);
    finding_add_number(finding, "cpu_ticks", storm->ticks);
    finding_prove(
        finding,
        (struct mark){storm->start, has_kernel ? TRC_ISR_BEGIN : TRC_EXCEPTION_ENTER, isr, isr});
    finding_advise(finding, "Check that the handler clears the cause of its interrupt.");
}

static void conclude(struct rule *rule)
{
    const struct storms *state = RULE_STATE(struct storms, rule);
    const struct model *model = rule->model;
    for (size_t i = 0; i < state->handlers.keyed.count; i++) {
        /* A storm fills a ring so fast that the ring may cover less than STORM_MS. */
        uint64_t length = length_of(&state->handlers.items[i].worst);
        if (lasts_ms(model, length, STORM_MS) || length > model_elapsed(model, model->start) / 2)
            report(rule, &state->handlers.items[i]);
    }
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct storms, rule)->handlers);
}

const struct rule_type storm_rule = {
    sizeof(struct storms), {.isr_left = isr_left}, conclude, release};

/* Low stack, from the recorder's own measurements of how much each task has never used. */
#include "analyze/rules/rule.h"

/* A Cortex-M task switch saves 16 words on the task's stack. */
enum { PROBLEM_WORDS = 16, NOTE_WORDS = 32, BYTES_PER_WORD = 4 };

struct headroom {
    struct mark measured;
    uint64_t unused;
};

struct stacks {
    struct rule rule;
    KEYED_OF(struct headroom) tasks;
};

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct stacks *state = RULE_STATE(struct stacks, observer);
    const struct model *model = state->rule.model;
    const struct trc_arg *unused =
        event->kind == TRC_UNUSED_STACK && event->object ? event_arg(event, TRC_KEY_UNUSED) : NULL;
    struct headroom *least =
        unused ? KEYED_GET(model->job, &state->tasks, event->object, RULE_MAX_RECORDS) : NULL;
    if (least && (!least->measured.kind || unused->value.number < least->unused))
        *least = (struct headroom){mark_of(event, model->now), unused->value.number};
}

static void conclude(struct rule *rule)
{
    const struct stacks *state = RULE_STATE(struct stacks, rule);
    bool in_words = rule->model->trace->info.stack_in_words;
    for (size_t i = 0; i < state->tasks.keyed.count; i++) {
        const struct headroom *least = &state->tasks.items[i];
        uint64_t words = in_words ? least->unused : least->unused / BYTES_PER_WORD;
        if (words >= NOTE_WORDS)
            continue;
        struct finding *finding =
            findings_add(rule->findings, FINDING_LOW_STACK, words < PROBLEM_WORDS ? PROBLEM : NOTE);
        finding_place(finding, "at", least->measured.ticks, 0);
        finding_say(finding, "%s has come within %" PRIu64 " %s%s of the end of its stack",
                    label_of(rule, least->measured.object), least->unused,
                    in_words ? "word" : "byte", plural(least->unused));
        finding_add_task(finding, least->measured.object);
        finding_add_number(finding, "unused", least->unused);
        finding_prove(finding, least->measured);
    }
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct stacks, rule)->tasks);
}

const struct rule_type stack_rule = {
    sizeof(struct stacks), {.event = see_event}, conclude, release};

/* A leak too slow for one ring: in one stretch after another, a task keeps blocks and none go. */
#include "analyze/rules/rule.h"

enum { SUSPECT_STRETCHES = 3, RELEASED_SHARE_DIVISOR = 4 };

struct trend {
    const struct actor *task;
    struct streak streak; /* of the stretches in which it kept blocks and the heap grew */
    uint64_t first_gaps;
    uint64_t blocks;   /* that it has kept */
    uint64_t released; /* of those, later freed or given out again */
    struct heap_block oldest, newest;
};

struct heap_trends {
    struct rule rule;
    KEYED_OF(struct trend) tasks;
    struct id_map kept; /* from a block's address to one more than its owner's index */
};

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct heap_trends *state = RULE_STATE(struct heap_trends, observer);
    if (!state->kept.count || (event->kind != TRC_MALLOC && event->kind != TRC_FREE))
        return;
    uint64_t address = event_number(event, TRC_KEY_ADDRESS, 0);
    uint32_t owner = id_map_get(&state->kept, address);
    struct trend *trend = owner ? KEYED_FIND(&state->tasks, owner - 1) : NULL;
    if (trend)
        trend->released++;
    if (owner)
        id_map_set(state->rule.model->job, &state->kept, address, 0);
}

static void keep(struct heap_trends *state, const struct heap_block *block)
{
    const struct model *model = state->rule.model;
    const struct actor *owner = block->owner;
    struct trend *trend = owner && !owner->is_startup ? KEYED_GET(model->job, &state->tasks,
                                                                  owner->id.index, RULE_MAX_RECORDS)
                                                      : NULL;
    if (!trend)
        return;
    /* A task that kept none in two stretches running starts afresh. */
    if (!trend->blocks || trend->streak.gaps + 2 < model->gaps)
        *trend = (struct trend){owner, .first_gaps = model->gaps, .oldest = *block};
    if (block->born < trend->oldest.born)
        trend->oldest = *block;
    if (block->born >= trend->newest.born)
        trend->newest = *block;
    trend->blocks++;
    streak_extend(model, &trend->streak, model->known_since);
    if (state->kept.count < HEAP_MAX_BLOCKS)
        id_map_set(model->job, &state->kept, block->address, owner->id.index + 1);
}

static bool goes_on(const struct model *model, const struct trend *trend)
{
    const struct streak *streak = &trend->streak;
    /* A slow leak may miss one ring, and a fast one may not. */
    bool is_slow = trend->blocks < 2 * streak->stretches;
    return streak->gaps + is_slow >= model->gaps && streak->stretches >= SUSPECT_STRETCHES &&
           2 * streak->stretches > model->gaps - trend->first_gaps + 1;
}

static void judge(const struct rule *rule, const struct trend *trend)
{
    const struct model *model = rule->model;
    const struct streak *streak = &trend->streak;
    trc_name task = trend->task->id.name;
    bool lets_go = trend->released > trend->blocks / RELEASED_SHARE_DIVISOR;
    bool leaks = !lets_go && goes_on(model, trend);
    struct finding *known = findings_find(rule->findings, FINDING_HEAP_LEAK, task);
    if (known && (known->severity == PROBLEM || (!leaks && !lets_go)))
        return;
    findings_withdraw(rule->findings, known);
    if (!leaks)
        return;
    struct finding *failure = findings_find(rule->findings, FINDING_MALLOC_FAILED, TRC_NO_NAME);
    if (failure && (failure->cause || failure->end < trend->oldest.born))
        failure = NULL;
    bool is_proved =
        failure || (streak->stretches > SUSPECT_STRETCHES && streak_is_proof(model, streak));
    struct finding *finding =
        findings_add(rule->findings, FINDING_HEAP_LEAK, is_proved ? PROBLEM : SUSPECT);
    finding_follows(failure, finding);
    finding_place(finding, "since", trend->oldest.born, trend->newest.born);
    finding_say(finding,
                "%s has gone on allocating for %s; %" PRIu64
                " of the blocks that the trace shows are not seen to be freed or used again",
                label_of(rule, task), streak_text(model, streak).text,
                trend->blocks - trend->released);
    finding_add_task(finding, task);
    finding_add_number(finding, "blocks", trend->blocks - trend->released);
    finding_add_number(finding, "address", trend->oldest.address);
    finding_prove(finding, (struct mark){trend->oldest.born, TRC_MALLOC, task, .result = TRC_OK});
    finding_prove(finding, (struct mark){trend->newest.born, TRC_MALLOC, task, .result = TRC_OK});
    finding_settle_by(finding, "A cache that is warming up looks the same." SETTLED_BY_TIME);
}

static void forgetting(struct observer *observer)
{
    struct heap_trends *state = RULE_STATE(struct heap_trends, observer);
    const struct model *model = state->rule.model;
    const struct heap *heap = &model->heap;
    bool has_grown = heap->blocks.count > heap->unpaired_frees;
    for (size_t i = 0; has_grown && i < heap->blocks.count; i++)
        keep(state, &heap->blocks.items[i]);
}

static void forgetting_heap(struct observer *observer)
{
    struct heap_trends *state = RULE_STATE(struct heap_trends, observer);
    if (!model_run_ends(state->rule.model))
        return;
    for (size_t i = 0; i < state->tasks.keyed.count; i++)
        judge(&state->rule, &state->tasks.items[i]);
    KEYED_CLEAR(&state->tasks);
    id_map_clear(&state->kept);
}

static void release(struct rule *rule)
{
    struct heap_trends *state = RULE_STATE(struct heap_trends, rule);
    KEYED_FREE(&state->tasks);
    id_map_free(&state->kept);
}

const struct rule_type heap_trend_rule = {
    sizeof(struct heap_trends),
    {.forgetting_heap = forgetting_heap, .forgetting = forgetting, .event = see_event},
    .release = release,
};

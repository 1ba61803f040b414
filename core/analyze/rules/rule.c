#include "analyze/rules/rule.h"

enum { LONG_SHARE_DIVISOR = 4, LONG_AT_LEAST_MS = 10, MINOR_SHARE_DIVISOR = 100 };

bool lasts_ms(const struct model *model, uint64_t ticks, uint64_t ms)
{
    uint64_t frequency = model->trace->info.frequency;
    return frequency && scale_exactly(ticks, 1000, frequency) >= ms;
}

bool lasts_long(const struct model *model, uint64_t ticks)
{
    bool large_share = ticks > model_elapsed(model, model->known_since) / LONG_SHARE_DIVISOR;
    bool noticeable = !model->trace->info.frequency || lasts_ms(model, ticks, LONG_AT_LEAST_MS);
    return (large_share && noticeable) || lasts_ms(model, ticks, PROOF_MS);
}

bool can_starve(const struct model *model, const struct actor *task)
{
    return task->has_priority && !task->is_isr && !task->is_idle && !task->is_startup &&
           (task->priority > 0 || model->trace->info.low_priority_number_wins);
}

void rivals_add(struct rivals *rivals, const struct actor *actor, uint64_t ticks)
{
    rivals->ticks += ticks;
    size_t place = 0;
    while (place + 1 < COUNT_OF(rivals->list) && rivals->list[place].actor &&
           rivals->list[place].actor != actor)
        place++;
    struct rival rival = rivals->list[place];
    if (rival.actor != actor) {
        if (rival.ticks > ticks)
            return;
        rival = (struct rival){actor, 0, actor->changed};
    }
    rival.ticks += ticks;
    for (; place && rivals->list[place - 1].ticks < rival.ticks; place--)
        rivals->list[place] = rivals->list[place - 1];
    rivals->list[place] = rival;
}

void finding_locate_actor(struct finding *finding, const struct actor *task)
{
    if (finding && !finding->place.function && task->call_stack.count)
        finding->placed_task = task->id.name;
    finding_locate(finding, task->call_stack);
}

void describe_ranked(const struct rule *rule, struct finding *finding, const struct actor *task)
{
    finding_add_task(finding, task->id.name);
    finding_say(finding, "%s", label_of(rule, task->id.name));
    if (task->is_isr)
        finding_say(finding, " (an interrupt)");
    else if (task->has_priority)
        finding_say(finding, " (priority %" PRId64 ")", actor_own_priority(task));
}

void rivals_describe(const struct rule *rule, struct finding *finding, const struct rivals *rivals,
                     size_t most)
{
    size_t count = 0;
    while (count < most && rivals->list[count].actor &&
           rivals->list[count].ticks >= rivals->list[0].ticks / MINOR_SHARE_DIVISOR)
        count++;
    for (size_t i = 0; i < count; i++) {
        if (i)
            finding_say(finding, "%s", i + 1 < count ? ", " : " and ");
        describe_ranked(rule, finding, rivals->list[i].actor);
        finding_say(finding, " %s %s", i ? "for" : "ran for",
                    span_of(rule, rivals->list[i].ticks).text);
    }
    if (count)
        finding_prove(finding, rivals->list[0].first);
}

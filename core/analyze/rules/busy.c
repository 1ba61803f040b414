/*
 * A busy loop: one task never blocks, and nothing below it runs, in all that a ring holds. Those
 * whom it starves became ready before the ring began, so the starvation rule cannot see them.
 */
#include "analyze/rules/rule.h"

enum {
    HOG_PERCENT = 40, /* it may take turns with one equal */
    AT_LEAST_MS = 10, /* in a stream; a loop that makes calls fills a ring in less */
    POLLS = 32,
    VICTIMS_SHOWN = 6
};

/* What a task has done since the last gap. */
struct conduct {
    const struct actor *task;
    uint64_t gaps;
    uint64_t ticks;
    bool has_blocked;
    struct streak streak;
};

struct busy_loops {
    struct rule rule;
    KEYED_OF(struct conduct) tasks;
    const struct actor *hog; /* of the last stretch that was long enough to tell */
    /* Calls that have failed since the last gap, while no task was known to run. */
    uint64_t polls;
    struct mark last_poll;
};

static struct conduct *conduct_of(struct busy_loops *state, const struct actor *task)
{
    const struct model *model = state->rule.model;
    struct conduct *conduct =
        KEYED_GET(model->job, &state->tasks, task->id.index, RULE_MAX_RECORDS);
    if (conduct && (!conduct->task || conduct->gaps != model->gaps))
        *conduct = (struct conduct){task, model->gaps, .streak = conduct->streak};
    return conduct;
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    struct conduct *conduct = previous && !previous->is_isr
                                  ? conduct_of(RULE_STATE(struct busy_loops, observer), previous)
                                  : NULL;
    if (conduct)
        conduct->ticks += core->since - since;
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    (void)previous, (void)since;
    struct conduct *conduct = task->state >= TASK_BLOCKED
                                  ? conduct_of(RULE_STATE(struct busy_loops, observer), task)
                                  : NULL;
    if (conduct)
        conduct->has_blocked = true;
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct busy_loops *state = RULE_STATE(struct busy_loops, observer);
    const struct model *model = state->rule.model;
    if (event->result == TRC_FAILED && !(event->flags & TRC_FROM_ISR) &&
        !model->known_cores.count) {
        state->polls++;
        state->last_poll = mark_of(event, model->now);
    }
}

static const struct conduct *present_conduct(struct busy_loops *state, const struct actor *task)
{
    const struct conduct *conduct = KEYED_FIND(&state->tasks, task->id.index);
    return conduct && conduct->gaps == state->rule.model->gaps ? conduct : NULL;
}

/* Whether this stretch shows the task to block, or to let a lesser one run. */
static bool gives_way(struct busy_loops *state, const struct actor *task)
{
    const struct model *model = state->rule.model;
    const struct conduct *own = present_conduct(state, task);
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        const struct actor *other = model->known_tasks.items[i];
        const struct conduct *conduct = present_conduct(state, other);
        if (conduct && conduct->ticks && other != task && is_lesser(model, other, task))
            return true;
    }
    return own && own->has_blocked;
}

static struct conduct *find_hog(struct busy_loops *state)
{
    const struct model *model = state->rule.model;
    const struct conduct *top = NULL;
    uint64_t all_ticks = 0;
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        const struct conduct *conduct = present_conduct(state, model->known_tasks.items[i]);
        all_ticks += conduct ? conduct->ticks : 0;
        if (conduct && (!top || conduct->ticks > top->ticks))
            top = conduct;
    }
    /* Of two that take turns, the same one stays the suspect. */
    const struct conduct *last = state->hog ? present_conduct(state, state->hog) : NULL;
    uint64_t share = scale_exactly(all_ticks / MAX(model->cores_used, 1U), HOG_PERCENT, 100);
    if (last && last->ticks >= share)
        top = last;
    if (!top || top->ticks < share || top->task->is_idle || top->task->is_startup ||
        (!lasts_ms(model, top->ticks, AT_LEAST_MS) && !model->trace->info.is_snapshot) ||
        gives_way(state, top->task))
        return NULL;
    return conduct_of(state, top->task);
}

static bool is_victim(const struct model *model, const struct actor *task, const struct actor *hog)
{
    return can_starve(model, task) && model_outranks(model, hog, task) && !task->id.retired &&
           (task->state == TASK_READY || task->state == TASK_UNKNOWN) &&
           names_role(&model->trace->names, task->id.name) != NAME_IS_RECORDERS_TASK;
}

static size_t count_victims(const struct model *model, const struct actor *hog)
{
    size_t count = 0;
    for (size_t i = 0; i < model_actor_count(model); i++)
        count += is_victim(model, model_actor(model, i), hog);
    return count;
}

/* A table need not say what is a task, so lesser ones may hide among its silent names. */
static bool may_hide_victims(const struct model *model, const struct actor *hog)
{
    const struct trace_info *info = &model->trace->info;
    if ((model->evidence & EVIDENCE_KERNEL_STATE) || !info->table_lacks_classes ||
        (hog->has_priority && hog->priority <= 1 && !info->low_priority_number_wins))
        return false;
    for (size_t i = 0; i < info->objects.count; i++) {
        if (model_row_is_silent(model, &info->objects.items[i]))
            return true;
    }
    /* Without the recorder's address such names look like strings, and are not listed. */
    return info->is_snapshot && !info->has_address;
}

static bool has_jammed_queue(const struct model *model)
{
    for (size_t i = 0; i < model->known_resources.count; i++) {
        if (model->known_resources.items[i]->refuses)
            return true;
    }
    return false;
}

static void name_victims(const struct rule *rule, struct finding *finding, const struct actor *hog)
{
    const struct model *model = rule->model;
    size_t count = 0;
    for (size_t i = 0; i < model_actor_count(model); i++) {
        const struct actor *task = model_actor(model, i);
        if (!is_victim(model, task, hog))
            continue;
        finding_holds_up(finding, task->id.name);
        if (count < VICTIMS_SHOWN) {
            finding_say(finding, "%s%s", count ? ", " : ": ", label_of(rule, task->id.name));
            finding_add_task(finding, task->id.name);
        }
        count++;
    }
    if (count > VICTIMS_SHOWN)
        finding_say(finding, " and %zu more", count - VICTIMS_SHOWN);
}

static void judge(const struct rule *rule, const struct conduct *conduct)
{
    struct model *model = rule->model;
    const struct actor *hog = conduct->task;
    const struct streak *streak = &conduct->streak;
    model_adopt_table_tasks(model);
    bool has_victims = count_victims(model, hog) > 0;
    enum severity severity = streak_severity(model, streak);
    if (severity == NOTE && !streak->longest_ended)
        severity = SUSPECT;
    /* A task that takes all the spare time harms nobody. */
    if (severity == NOTE || (!has_victims && !may_hide_victims(model, hog)))
        return;
    if (!has_victims && !has_jammed_queue(model))
        severity = SUSPECT;
    struct finding *finding = findings_add(rule->findings, FINDING_BUSY_LOOP, severity);
    finding_place(finding, "since at least", streak->start, streak->end);
    describe_ranked(rule, finding, hog);
    finding_say(finding, " has not blocked for %s, and no task below it has run",
                streak_text(model, streak).text);
    name_victims(rule, finding, hog);
    finding_holds_up(finding, hog->id.name);
    finding_holds_up(finding, TRC_NO_NAME);
    finding_locate_actor(finding, hog);
    finding_add_number(finding, "busy_ticks", streak_length(streak));
    finding_advise(finding, "A task that waits for something must block or sleep meanwhile.");
    finding_settle_by(finding, streak_is_proof(model, streak)
                                   ? "That is sound only if no task below it has work to do."
                                   : "A burst of computing looks the same." SETTLED_BY_TIME);
}

/* A ring with no task switch in it does not say who runs. */
static void report_polls(const struct busy_loops *state)
{
    const struct rule *rule = &state->rule;
    const struct model *model = rule->model;
    struct finding *finding = findings_add(rule->findings, FINDING_BUSY_LOOP, SUSPECT);
    finding_place(finding, "since at least", model->known_since, model->now);
    finding_say(finding,
                "one task has made %" PRIu64
                " calls that failed in %s, the last on %s, and no other task has run",
                state->polls, span_of(rule, model_elapsed(model, model->known_since)).text,
                label_of(rule, state->last_poll.object));
    finding_add_object(finding, state->last_poll.object);
    finding_holds_up(finding, TRC_NO_NAME);
    finding_prove(finding, state->last_poll);
    finding_advise(finding, "Give the call a timeout, so that the task blocks while it waits.");
    finding_settle_by(finding, "It may poll only briefly." SETTLED_BY_TIME);
}

static bool has_switched(struct busy_loops *state)
{
    const struct model *model = state->rule.model;
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        const struct conduct *conduct = present_conduct(state, model->known_tasks.items[i]);
        if (conduct && conduct->ticks)
            return true;
    }
    return false;
}

static void follow_hog(struct busy_loops *state)
{
    const struct model *model = state->rule.model;
    const struct conduct *found = find_hog(state);
    const struct actor *hog = found ? found->task : NULL;
    if (state->hog && state->hog != hog && (hog || gives_way(state, state->hog))) {
        struct conduct *last = KEYED_FIND(&state->tasks, state->hog->id.index);
        streak_break(model, &last->streak);
        state->hog = NULL;
    }
    /* With no switch in sight, the polls are taken for those of the task that was found before. */
    bool only_polls = state->polls >= POLLS && !hog && !has_switched(state);
    hog = only_polls ? state->hog : hog;
    struct conduct *conduct = hog ? conduct_of(state, hog) : NULL;
    if (conduct) {
        state->hog = hog;
        streak_extend(model, &conduct->streak, model->known_since);
    }
    if (conduct && model_run_ends(model))
        judge(&state->rule, conduct);
    else if (only_polls && model_run_ends(model))
        report_polls(state);
}

static void forgetting(struct observer *observer)
{
    struct busy_loops *state = RULE_STATE(struct busy_loops, observer);
    const struct model *model = state->rule.model;
    if (model->source == TRC_FROM_RECORDER && (model->trace->info.wrapped || model->gaps))
        follow_hog(state);
    state->polls = 0;
    if (model_run_ends(model))
        state->hog = NULL;
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct busy_loops, rule)->tasks);
}

const struct rule_type busy_rule = {
    sizeof(struct busy_loops),
    {.core_changed = core_changed,
     .task_changed = task_changed,
     .forgetting = forgetting,
     .event = see_event},
    .release = release,
};

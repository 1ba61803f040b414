/* A task that has the processor at look after look. */
#include "analyze/rules/halt_rule.h"

enum { VICTIMS_SHOWN = 6 };

/* It could run, and the task that does would not let it, however long that went on. */
static bool is_kept_waiting(const struct kernel_state *kernel, const struct kernel_task *task,
                            const struct kernel_task *running)
{
    bool is_outranked = kernel->scheduler.low_priority_number_wins
                            ? running->priority < task->priority
                            : running->priority > task->priority;
    return task->state == TASK_READY && task->role != TASK_ROLE_IDLE &&
           task->role != TASK_ROLE_RECORDER && (is_outranked || running->is_cooperative);
}

/* The one task that both looks find running has slept between them. */
static bool has_given_way(const struct look *earlier, const struct look *later)
{
    const struct kernel_task *before = kernel_running_task(&earlier->kernel, 0);
    const struct kernel_task *now = kernel_running_task(&later->kernel, 0);
    return before && now && before->address == now->address && before->wake_tick != now->wake_tick;
}

static bool has_not_run(const struct look *earlier, const struct look *later, uint64_t address)
{
    const struct kernel_task *before = kernel_task_at(&earlier->kernel, address);
    const struct kernel_task *now = kernel_task_at(&later->kernel, address);
    /* With no count of its runs, a task may have come back to just where it was. */
    return before && now && before->state == TASK_READY && before->progress == now->progress &&
           (now->has_run_count || !has_given_way(earlier, later));
}

static bool runs_still(const struct look *earlier, const struct look *later, uint64_t address)
{
    const struct kernel_task *task = kernel_task_at(&earlier->kernel, address);
    (void)later;
    return task && task->state == TASK_RUNNING;
}

/* The longest that any task has been kept waiting. With a finding, it names those that were. */
static struct persistence find_victims(const struct rule *rule, const struct kernel_task *running,
                                       struct finding *finding, size_t least_looks)
{
    const struct kernel_state *kernel = &halt_of(rule)->kernel;
    struct persistence longest = {0};
    size_t count = 0;
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        const struct kernel_task *task = kernel->tasks.items[i];
        if (!is_kept_waiting(kernel, task, running))
            continue;
        struct persistence lasted =
            persistence_of(rule->model->trace->looks, has_not_run, task->address);
        longest = lasted.looks > longest.looks ? lasted : longest;
        finding_holds_up(finding, halt_task_name(rule, task));
        if (lasted.looks < least_looks || count++ >= VICTIMS_SHOWN)
            continue;
        finding_say(finding, "%s", count > 1 ? ", " : "");
        finding_say_task(rule, finding, task);
    }
    if (count > VICTIMS_SHOWN)
        finding_say(finding, " and %zu more", count - VICTIMS_SHOWN);
    return longest;
}

static void judge_running(struct rule *rule, const struct look *look,
                          const struct kernel_task *running)
{
    struct persistence waited = find_victims(rule, running, NULL, 0);
    enum severity severity = persistence_severity(waited);
    struct finding *recorded = findings_find(rule->findings, FINDING_BUSY_LOOP, TRC_NO_NAME);
    /* A ring says more than one halt can: how long the task has run. */
    bool ring_tells = rule->model->source == TRC_FROM_RECORDER && rule->model->scheduling &&
                      model_table_is_current(rule->model);
    if (severity == NOTE && waited.all_looks > 1 && recorded && recorded->severity == SUSPECT)
        findings_withdraw(rule->findings, recorded);
    if (severity == NOTE || (ring_tells && waited.looks == 1) ||
        (recorded && recorded->severity >= severity))
        return;
    findings_withdraw(rule->findings, recorded);
    bool is_alone = persistence_of(rule->model->trace->looks, runs_still, running->address).looks >=
                    waited.looks;
    struct finding *finding =
        findings_add(rule->findings, is_alone ? FINDING_BUSY_LOOP : FINDING_STARVATION, severity);
    finding_say_task(rule, finding, running);
    finding_say(finding,
                " (priority %" PRId64 "%s)%s%s, while other tasks are ready%s: ", running->priority,
                running->priority == running->base_priority ? "" : ", inherited",
                is_alone ? " is running" : " and others like it are running",
                persistence_text(waited).text, waited.looks > 1 ? " and have not run" : "");
    find_victims(rule, running, finding, waited.looks);
    finding_holds_up(finding, halt_task_name(rule, running));
    finding_holds_up(finding, TRC_NO_NAME);
    finding_locate_in(rule, finding, look->processor.thread);
    finding_advise(finding, "A task that waits for something must block or sleep meanwhile.");
    finding_settle_by(finding, "Any halt in a busy moment looks like this." SETTLED_BY_TIME);
}

static bool runs_on_unbroken(const struct look *earlier, const struct look *later, uint64_t address)
{
    const struct kernel_task *before = kernel_task_at(&earlier->kernel, address);
    const struct kernel_task *now = kernel_task_at(&later->kernel, address);
    return runs_still(earlier, later, address) && before->wake_tick == now->wake_tick &&
           (now->role != TASK_ROLE_TIMER_SERVICE || before->run_count == now->run_count);
}

/* It keeps no ready task waiting. That is sound, unless timers depend on it. */
static void judge_harmless(struct rule *rule, const struct look *look,
                           const struct kernel_task *running)
{
    struct persistence lasted =
        persistence_of(rule->model->trace->looks, runs_on_unbroken, running->address);
    enum severity severity = persistence_severity(lasted);
    if (lasted.looks == 1 || severity == NOTE)
        return;
    bool stops_timers = running->role == TASK_ROLE_TIMER_SERVICE;
    struct finding *finding = stops_timers
                                  ? findings_add(rule->findings, FINDING_TIMER_BLOCKED, severity)
                                  : findings_add(rule->findings, FINDING_PLACE, NOTE);
    finding_say_task(rule, finding, running);
    finding_say(finding, " is running%s%s", persistence_text(lasted).text,
                stops_timers ? ", so no timer fires" : ", and keeps no other task from running");
    finding_locate_in(rule, finding, look->processor.thread);
    if (!stops_timers)
        return;
    finding_holds_up(finding, TRC_NO_NAME);
    finding_advise(finding, "A timer's callback must return at once.");
    finding_settle_by(finding, "The callback may only be slow." SETTLED_BY_TIME);
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (!look_has_kernel(look) || !look->kernel.scheduler.started)
        return;
    const struct kernel_task *running = kernel_running_task(&look->kernel, 0);
    if (!running || running->role == TASK_ROLE_IDLE || look->kernel.scheduler.cores > 1 ||
        findings_stop_everything(rule->findings))
        return;
    judge_running(rule, look, running);
    if (!findings_find(rule->findings, FINDING_BUSY_LOOP, TRC_NO_NAME) &&
        !findings_find(rule->findings, FINDING_STARVATION, TRC_NO_NAME))
        judge_harmless(rule, look, running);
}

const struct rule_type drift_rule = {sizeof(struct rule), .conclude = conclude};

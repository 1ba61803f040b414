/* The target has restarted between two looks, as a watchdog makes it. What came before counts. */
#include "analyze/rules/halt_rule.h"

/* The task that this one waits for, with no timeout. */
static const struct kernel_task *blocker_of(const struct kernel_task *task)
{
    return task->wait == WAIT_MUTEX && !task->can_time_out && task->waits_for
               ? task->waits_for->owner
               : NULL;
}

static const struct kernel_task *find_cycle(const struct kernel_state *kernel)
{
    enum { LONGEST_CYCLE = 64 };
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        const struct kernel_task *first = kernel->tasks.items[i], *task = blocker_of(first);
        for (int steps = 0; task && task != first && steps < LONGEST_CYCLE; steps++)
            task = blocker_of(task);
        if (task == first)
            return first;
    }
    return NULL;
}

static struct finding *date_back(struct finding *finding)
{
    if (finding && finding->run)
        finding->run--;
    return finding;
}

/* The target has moved on, so the tasks' call stacks are gone. */
static void report_deadlock(struct rule *rule, const struct kernel_state *kernel)
{
    const struct kernel_task *last = find_cycle(kernel), *waiter = last;
    if (!last || rule->findings->counts[FINDING_DEADLOCK][PROBLEM])
        return;
    struct finding *finding = date_back(findings_add(rule->findings, FINDING_DEADLOCK, PROBLEM));
    do {
        const struct kernel_task *task = blocker_of(waiter);
        finding_say(finding, "%s%s holds %s and waits for %s", waiter == last ? "" : "; ",
                    label_of(rule, task->name), label_of(rule, waiter->waits_for->name),
                    label_of(rule, task->waits_for->name));
        finding_add_task(finding, task->name);
        finding_add_object(finding, waiter->waits_for->name);
        waiter = task;
    } while (waiter != last);
    finding_advise(finding, "For the source lines, ask about that one halt alone.");
}

static void report_restart(struct rule *rule, const struct look *after, size_t count)
{
    struct findings *findings = rule->findings;
    for (size_t i = findings->list.count; i--;) {
        if (findings->list.items[i]->kind == FINDING_RESTART)
            findings_withdraw(findings, findings->list.items[i]);
    }
    struct finding *finding = findings_add(findings, FINDING_RESTART, SUSPECT);
    finding_say(finding, "the target has restarted between the looks");
    if (count > 1)
        finding_say(finding, ", at least %zu times", count);
    finding_say(finding, ": the kernel's tick count fell from %" PRIu64 " to %" PRIu64,
                after[-1].kernel.scheduler.ticks, after->kernel.scheduler.ticks);
    finding_add_number(finding, "count", count);
    finding_advise(finding, after->ran_ms ? NULL : "Or the core files are not named oldest first.");
    finding_settle_by(finding, "If nobody meant it to, a watchdog or a fault's handler did it. "
                               "Switch the watchdog off, use `trc catch fault`, and look again.");
}

static void conclude(struct rule *rule)
{
    const struct looks *looks = rule->model->trace->looks;
    const struct look *newest = NULL;
    size_t count = 0;
    for (size_t i = 1; looks && i <= looks->first_of_run; i++) {
        const struct look *look = &looks->items[i];
        /* A count of 16 bits goes round in a minute, and files may be further apart than that. */
        if (!look_follows_restart(look - 1, look) ||
            (!look->ran_ms && look->kernel.scheduler.tick_bits <= 16))
            continue;
        report_deadlock(rule, &look[-1].kernel);
        if (look[-1].processor.failure.kind)
            date_back(report_failure(rule, look - 1));
        newest = look;
        count++;
    }
    if (newest)
        report_restart(rule, newest, count);
}

const struct rule_type restart_rule = {sizeof(struct rule), .conclude = conclude};

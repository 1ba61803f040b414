/* What only shows from look to look: a task that keeps the processor, and a heap that keeps
 * shrinking. */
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

static bool has_not_run(const struct look *earlier, const struct look *later, uint64_t address)
{
    const struct kernel_task *before = kernel_task_at(&earlier->kernel, address);
    const struct kernel_task *now = kernel_task_at(&later->kernel, address);
    return before && now && before->state == TASK_READY && before->progress == now->progress;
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

static void judge_running(struct rule *rule, const struct look *look)
{
    const struct kernel_task *running = kernel_running_task(&look->kernel, 0);
    if (!running || running->role == TASK_ROLE_IDLE || look->kernel.scheduler.cores > 1 ||
        findings_stop_everything(rule->findings))
        return;
    struct persistence waited = find_victims(rule, running, NULL, 0);
    enum severity severity = persistence_severity(waited);
    struct finding *recorded = findings_find(rule->findings, FINDING_BUSY_LOOP, TRC_NO_NAME);
    /* A ring says more than one halt can: how long the task has run. */
    bool ring_tells =
        rule->model->source == TRC_FROM_RECORDER && model_table_is_current(rule->model);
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
                " (priority %" PRId64 ")%s%s, while other tasks are ready%s: ", running->priority,
                is_alone ? " is running" : " and others like it are running",
                persistence_text(waited).text, waited.looks > 1 ? " and have not run" : "");
    find_victims(rule, running, finding, waited.looks);
    finding_holds_up(finding, halt_task_name(rule, running));
    finding_holds_up(finding, TRC_NO_NAME);
    finding_locate_in(rule, finding, look->processor.thread);
    finding_advise(finding, "A task that waits for something must block or sleep meanwhile.");
    finding_settle_by(finding, "Any halt in a busy moment looks like this." SETTLED_BY_TIME);
}

static bool heap_has_shrunk(const struct look *earlier, const struct look *later, uint64_t unused)
{
    (void)unused;
    return earlier->kernel.heap.has_free && later->kernel.heap.free < earlier->kernel.heap.free;
}

static void judge_heap(struct rule *rule, const struct look *look)
{
    struct persistence lasted = persistence_of(rule->model->trace->looks, heap_has_shrunk, 0);
    enum severity severity = persistence_severity(lasted);
    struct finding *finding = findings_find(rule->findings, FINDING_HEAP_LEAK, TRC_NO_NAME);
    if (lasted.all_looks == 1 || (finding && finding->severity == PROBLEM))
        return;
    if (severity == NOTE) {
        /* A heap that has stopped shrinking was only filling up. */
        if (lasted.looks == 1 && look->kernel.heap.free)
            findings_withdraw(rule->findings, finding);
        return;
    }
    trc_name culprit = finding && finding->tasks.count ? finding->tasks.items[0] : TRC_NO_NAME;
    findings_withdraw(rule->findings, finding);
    const struct kernel_heap *first = &(look - (lasted.looks - 1))->kernel.heap;
    finding = findings_add(rule->findings, FINDING_HEAP_LEAK, severity);
    finding_say(finding, "the free heap is smaller%s: from %" PRIu64 " bytes to %" PRIu64,
                persistence_text(lasted).text, first->free, look->kernel.heap.free);
    if (culprit)
        finding_say(finding, "; in the trace, %s allocates and does not free",
                    label_of(rule, culprit));
    finding_add_task(finding, culprit);
    finding_add_number(finding, "bytes", first->free - look->kernel.heap.free);
    finding_advise(
        finding, culprit ? NULL : "A recorder that traces allocations would show whose they are.");
    finding_settle_by(finding, "A cache that is filling looks the same. More looks would tell.");
}

static trc_name function_of(const struct look *look)
{
    return look->processor.backtrace.count ? look->processor.backtrace.frames[0].function
                                           : TRC_NO_NAME;
}

static bool is_in_same_function(const struct look *earlier, const struct look *later,
                                uint64_t unused)
{
    (void)unused;
    return function_of(earlier) == function_of(later);
}

/* With no tasks to judge, where it is may still tell the user something. */
static void note_place(struct rule *rule, const struct look *look)
{
    struct persistence lasted = persistence_of(rule->model->trace->looks, is_in_same_function, 0);
    struct finding *finding = findings_add(rule->findings, FINDING_PLACE, NOTE);
    finding_say(finding, "the processor is in %s%s", label_of(rule, function_of(look)),
                persistence_text(lasted).text);
    finding_locate(finding, look->processor.backtrace);
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (look && !look_has_kernel(look) && function_of(look) && !look->processor.failure.kind &&
        !rule->model->trace->event_count)
        note_place(rule, look);
    if (!look_has_kernel(look) || !look->kernel.scheduler.started)
        return;
    judge_running(rule, look);
    if (look->kernel.heap.has_free)
        judge_heap(rule, look);
}

const struct rule_type drift_rule = {sizeof(struct rule), .conclude = conclude};

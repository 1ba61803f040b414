/* What the kernel's own data shows at one halt: overflowed stacks, broken lists, a blocked timer
 * task. */
#include "analyze/rules/halt_rule.h"

enum { LOW_STACK_BYTES = 64, SUSPECT_OVERDUE_TICKS = 2, PROOF_OVERDUE_TICKS = 2000 };

static void report_overflow(struct rule *rule, const struct kernel_task *task)
{
    static const char *const signs[] = {
        [STACK_PAINT_GONE] = "its last word has been written",
        [STACK_GUARD_GONE] = "the guard at its end has been overwritten",
        [STACK_POINTER_BEYOND] = "its stack pointer is past the end",
    };
    trc_name name = halt_task_name(rule, task);
    findings_withdraw(rule->findings, findings_find(rule->findings, FINDING_LOW_STACK, name));
    if (findings_find(rule->findings, FINDING_STACK_OVERFLOW, name))
        return;
    struct finding *finding = findings_add(rule->findings, FINDING_STACK_OVERFLOW, PROBLEM);
    finding_say_task(rule, finding, task);
    finding_say(finding, " has overflowed its stack");
    if (task->stack.high)
        finding_say(finding, " of %" PRIu64 " bytes", task->stack.high - task->stack.low);
    finding_say(finding, ": %s", signs[task->stack.overflow]);
    if (task->stack.overflow == STACK_POINTER_BEYOND)
        finding_locate_task(rule, finding, task);
    finding_advise(finding, "Give the task a larger stack. Whatever lies below it may be damaged.");
    finding_holds_up(finding, TRC_NO_NAME);
    const struct look *look = halt_of(rule);
    if (task->state == TASK_RUNNING && look->processor.failure.kind)
        finding_follows(findings_find(rule->findings, FINDING_FAULT, name), finding);
}

static void report_low_stack(struct rule *rule, const struct kernel_task *task)
{
    if (findings_find(rule->findings, FINDING_LOW_STACK, halt_task_name(rule, task)))
        return;
    struct finding *finding = findings_add(rule->findings, FINDING_LOW_STACK, NOTE);
    finding_say_task(rule, finding, task);
    finding_say(finding, " has come within %" PRIu64 " bytes of the end of its stack",
                task->stack.least_free);
    finding_add_number(finding, "least_free_stack", task->stack.least_free);
}

static void report_damage(struct rule *rule, const struct kernel_damage *damage)
{
    struct finding *finding = findings_add(rule->findings, FINDING_KERNEL_CORRUPT, PROBLEM);
    finding_say(finding, "%s, at 0x%08" PRIx64 ", %s", label_of(rule, damage->what),
                damage->address, label_of(rule, damage->how));
    finding_add_object(finding, damage->what);
    finding_add_number(finding, "address", damage->address);
    finding_holds_up(finding, TRC_NO_NAME);
    finding_advise(finding,
                   "A stray write or an overflowed stack does this, and so does a kernel call "
                   "from an interrupt of too high a priority. A watchpoint would catch it.");
}

static const struct kernel_object *most_overdue_timer(const struct kernel_state *kernel)
{
    const struct kernel_object *worst = NULL;
    for (size_t i = 0; i < kernel->objects.count; i++) {
        const struct kernel_object *object = kernel->objects.items[i];
        if (object->timer.ticks_overdue > (worst ? worst->timer.ticks_overdue : 0))
            worst = object;
    }
    return worst;
}

/* At rest it waits for its own queue. Any other wait is a callback's. */
static void judge_timer_task(struct rule *rule, const struct kernel_task *task)
{
    const struct kernel_state *kernel = &halt_of(rule)->kernel;
    const struct kernel_object *awaited = task->waits_for, *timer = most_overdue_timer(kernel);
    uint64_t overdue = timer ? timer->timer.ticks_overdue : 0, rate = kernel->scheduler.tick_hz;
    if (task->state != TASK_BLOCKED || (awaited && awaited->is_kernels_own) ||
        (!awaited && overdue < SUSPECT_OVERDUE_TICKS))
        return;
    struct persistence lasted =
        persistence_of(rule->model->trace->looks, task_stands_still, task->address);
    bool is_long = overdue >= (rate ? rate * PROOF_MS / 1000 : PROOF_OVERDUE_TICKS);
    struct finding *finding = findings_add(rule->findings, FINDING_TIMER_BLOCKED,
                                           is_long ? PROBLEM : persistence_severity(lasted));
    const struct actor *actor = model_actor_at_halt(rule->model, task);
    finding_say(finding, "a timer's callback has blocked ");
    finding_say_task(rule, finding, task);
    if (awaited) {
        finding_say(finding, " on %s%s%s", label_of(rule, awaited->name),
                    task->can_time_out ? "" : " with no timeout", persistence_text(lasted).text);
        finding_add_object(finding, awaited->name);
        finding_needs(finding, awaited->owner ? halt_task_name(rule, awaited->owner) : TRC_NO_NAME);
    }
    finding_say(finding, ", so no timer fires");
    if (timer)
        finding_say(finding, "; %s is %s overdue", label_of(rule, timer->name),
                    duration_text(overdue, rate).text);
    finding_holds_up(finding, actor ? actor->id.name : TRC_NO_NAME);
    finding_holds_up(finding, TRC_NO_NAME);
    finding_locate_task(rule, finding, task);
    finding_advise(finding, "A timer's callback must not block.");
    finding_settle_by(finding, "The wait may be about to end." SETTLED_BY_TIME);
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (!look_has_kernel(look))
        return;
    const struct kernel_state *kernel = &look->kernel;
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        const struct kernel_task *task = kernel->tasks.items[i];
        if (task->state == TASK_DELETED)
            continue;
        if (task->stack.overflow)
            report_overflow(rule, task);
        else if (task->stack.has_least_free && task->stack.least_free < LOW_STACK_BYTES)
            report_low_stack(rule, task);
        if (task->role == TASK_ROLE_TIMER_SERVICE)
            judge_timer_task(rule, task);
    }
    for (size_t i = 0; i < kernel->damage.count; i++)
        report_damage(rule, &kernel->damage.items[i]);
}

const struct rule_type kernel_data_rule = {sizeof(struct rule), .conclude = conclude};

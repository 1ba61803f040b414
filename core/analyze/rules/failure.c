/* The firmware has given up: a fault, a failed assertion, or a call of one of the kernel's hooks.
 */
#include "analyze/rules/halt_rule.h"

#include "kernel/failure_headline.h"

static const struct {
    enum finding_kind kind;
    const char *advice;
} failures[] = {
    [FAILURE_FAULT] = {FINDING_FAULT},
    [FAILURE_UNHANDLED_INTERRUPT] = {FINDING_FAULT,
                                     "Give this interrupt a handler, or check the handler's name."},
    [FAILURE_ASSERTION] = {FINDING_ASSERTION},
    [FAILURE_STACK_OVERFLOW] = {FINDING_STACK_OVERFLOW,
                                "Give the task a larger stack, or keep less on it."},
    [FAILURE_MALLOC] = {FINDING_MALLOC_FAILED, "Look for a leak, or make the heap larger."},
    [FAILURE_TASK_RETURNED] = {FINDING_ASSERTION,
                               "A task must delete itself instead of returning."},
    [FAILURE_FATAL_ERROR] = {FINDING_FAULT},
};

/* Null when the failure is an interrupt's, or there is no kernel to say who ran. */
static const struct kernel_task *culprit_of(const struct rule *rule, const struct look *look)
{
    const struct processor_failure *failure = &look->processor.failure;
    for (size_t i = 0; failure->task && i < look->kernel.tasks.count; i++) {
        const struct kernel_task *task = look->kernel.tasks.items[i];
        if (!strcmp(label_of(rule, task->name), label_of(rule, failure->task)))
            return task;
    }
    bool is_in_handler = failure->place.count && failure->place.frames[0].exception;
    /* The kernel checks a task's stack as it switches away from it, which it does in a handler. */
    if (failure->kind == FAILURE_UNHANDLED_INTERRUPT ||
        (is_in_handler && failure->kind != FAILURE_STACK_OVERFLOW))
        return NULL;
    return kernel_running_task(&look->kernel, 0);
}

static void say_failure(const struct rule *rule, struct finding *finding, const struct look *look,
                        const struct kernel_task *task)
{
    const struct processor_failure *failure = &look->processor.failure;
    struct writer account;
    if (!finding || !writer_open_memory(&account, rule->model->job, &finding->account))
        return;
    failure_write_headline(&rule->model->trace->names, &account, &look->processor, &look->kernel);
    writer_close(&account);
    /* The headline of a stack overflow names the task itself. */
    if (task && failure->kind != FAILURE_STACK_OVERFLOW)
        finding_say(finding, ", in task %s", label_of(rule, halt_task_name(rule, task)));
    finding_add_task(finding, task ? halt_task_name(rule, task) : failure->task);
    if (failure->kind == FAILURE_MALLOC && look->kernel.heap.has_free)
        finding_say(finding, ", with %" PRIu64 " bytes free", look->kernel.heap.free);
}

struct finding *report_failure(struct rule *rule, const struct look *look)
{
    const struct processor_failure *failure = &look->processor.failure;
    const struct kernel_task *task = culprit_of(rule, look);
    enum finding_kind kind = failures[failure->kind].kind;
    struct finding *finding = findings_add(rule->findings, kind, PROBLEM);
    /* The ring may end with the same failure. Its events then prove this one. */
    struct finding *recorded = findings_find(rule->findings, kind, halt_task_name(rule, task));
    if (task && recorded && recorded != finding && look == halt_of(rule)) {
        for (size_t i = 0; i < recorded->proof_count; i++)
            finding_prove(finding, recorded->proofs[i]);
        findings_withdraw(rule->findings, recorded);
    }
    say_failure(rule, finding, look, task);
    finding_advise(finding, failures[failure->kind].advice);
    if (finding)
        finding->stops_everything = true;
    if (kind == FINDING_MALLOC_FAILED)
        finding_needs(finding, halt_task_name(rule, task));
    if (failure->kind == FAILURE_MALLOC || failure->kind == FAILURE_STACK_OVERFLOW)
        finding_locate_in(rule, finding, failure->place);
    else if (failure->kind != FAILURE_UNHANDLED_INTERRUPT && failure->kind != FAILURE_TASK_RETURNED)
        finding_locate(finding, failure->place);
    return finding;
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (look && look->processor.failure.kind)
        report_failure(rule, look);
}

const struct rule_type failure_rule = {sizeof(struct rule), .conclude = conclude};

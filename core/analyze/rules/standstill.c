/* Nothing is scheduled any more: a handler never lets go, interrupts stay masked, or the scheduler
 * stays suspended. */
#include "analyze/rules/halt_rule.h"

/* Ticks that the kernel has put off. Healthy code, such as a flash erase, may cause a few. */
enum { SUSPECT_PENDED_TICKS = 50, PROOF_PENDED_TICKS = 2000 };

static uint64_t running_address(const struct look *look)
{
    const struct kernel_task *task = kernel_running_task(&look->kernel, 0);
    return task ? task->address : 0;
}

static bool no_task_has_run(const struct look *earlier, const struct look *later)
{
    for (size_t i = 0; i < later->kernel.tasks.count; i++) {
        const struct kernel_task *now = later->kernel.tasks.items[i];
        const struct kernel_task *before = kernel_task_at(&earlier->kernel, now->address);
        if (!before || (now->state != TASK_RUNNING && before->state == now->state &&
                        before->progress != now->progress))
            return false;
    }
    return running_address(earlier) == running_address(later);
}

static bool has_work(const struct look *look)
{
    for (size_t i = 0; i < look->kernel.tasks.count; i++) {
        const struct kernel_task *task = look->kernel.tasks.items[i];
        if (task->role != TASK_ROLE_IDLE &&
            (task->state == TASK_READY || task->state == TASK_RUNNING))
            return true;
    }
    return false;
}

static bool is_in_same_handler(const struct look *earlier, const struct look *later,
                               uint64_t number)
{
    /* An idle system runs no task either, and an emulator likes to halt in the tick's handler. */
    bool holds_something_up =
        !look_ticks_between(earlier, later) || (number >= FIRST_IRQ && has_work(earlier));
    return earlier->processor.exception == number && holds_something_up &&
           no_task_has_run(earlier, later);
}

static bool is_still_masked(const struct look *earlier, const struct look *later, uint64_t unused)
{
    (void)unused;
    return processor_is_masked(&earlier->processor) && !look_ticks_between(earlier, later) &&
           no_task_has_run(earlier, later);
}

/* Where the debugger hides the masks, a tick that stays pending shows them. */
static bool keeps_tick_waiting(const struct look *earlier, const struct look *later,
                               uint64_t unused)
{
    (void)unused;
    return earlier->processor.is_systick_pending && !earlier->processor.exception &&
           !look_ticks_between(earlier, later) && no_task_has_run(earlier, later);
}

static bool is_still_suspended(const struct look *earlier, const struct look *later,
                               uint64_t unused)
{
    (void)unused;
    return earlier->kernel.scheduler.suspended && no_task_has_run(earlier, later);
}

static struct backtrace handler_frames(const struct look *look)
{
    struct backtrace all = look->processor.backtrace;
    return (struct backtrace){all.frames, backtrace_end_of_handler(all, 0)};
}

/* What a storm's handler calls changes all the time, so one halt gives only the handler itself. */
static void locate_handler(const struct rule *rule, struct finding *finding, size_t looks)
{
    struct backtrace frames = frames_shared_by_looks(rule, looks, handler_frames);
    if (looks > 1 || halt_of(rule)->processor.exception < FIRST_IRQ)
        finding_locate_in(rule, finding, frames);
    else if (frames.count)
        finding_locate(finding, backtrace_rest(frames, frames.count - 1));
}

static bool is_kernels_frame(const struct rule *rule, const struct stack_frame *frame)
{
    const struct kernel_traits *traits = halt_of(rule)->kernel.traits;
    return traits &&
           kernel_owns_code(traits, label_of(rule, frame->function), label_of(rule, frame->file));
}

/* As in a tick hook: the kernel's handler has called code of the application's. */
static bool is_in_hook(const struct rule *rule, const struct look *look)
{
    struct backtrace handler = handler_frames(look);
    bool is_called_by_kernel = false;
    for (size_t i = 1; i < handler.count; i++)
        is_called_by_kernel |= is_kernels_frame(rule, &handler.frames[i]);
    return is_called_by_kernel && handler.frames->function &&
           !is_kernels_frame(rule, handler.frames);
}

static void judge_handler(struct rule *rule, const struct look *look)
{
    const struct processor_state *processor = &look->processor;
    struct finding *recorded = findings_find(rule->findings, FINDING_INTERRUPT_STORM, TRC_NO_NAME);
    if (recorded && processor->exception >= FIRST_IRQ)
        locate_handler(rule, recorded, 1);
    /* A kernel may idle in the exception that switches tasks. */
    bool idles = look->kernel.traits && look->kernel.traits->idles_in_handler &&
                 processor->exception < FIRST_IRQ && !running_address(look);
    struct persistence lasted =
        persistence_of(rule->model->trace->looks, is_in_same_handler, processor->exception);
    enum severity severity = persistence_severity(lasted);
    /* Any halt may fall in a handler. The application's own should not keep the tick waiting. */
    bool is_applications = processor->exception >= FIRST_IRQ || is_in_hook(rule, look);
    bool is_usual = lasted.looks == 1 && !(processor->is_systick_pending && is_applications);
    if (idles || severity == NOTE || is_usual || (recorded && recorded->severity >= severity))
        return;
    findings_withdraw(rule->findings, recorded);
    struct finding *finding = findings_add(rule->findings, FINDING_INTERRUPT_STORM, severity);
    struct short_text exception = exception_text(processor->exception);
    finding_say(finding, "the processor is handling %s", exception.text);
    if (strcmp(label_of(rule, processor->handler), exception.text) != 0)
        finding_say(finding, " (%s)", label_of(rule, processor->handler));
    finding_say(finding, "%s, and %s", persistence_text(lasted).text,
                lasted.looks > 1 ? "no task has run" : "the tick is kept waiting");
    finding_add_object(finding, processor->handler);
    locate_handler(rule, finding, lasted.looks);
    finding_advise(finding, "Check that the handler clears what raised it, and that it returns.");
    finding_settle_by(finding, "Any halt in a handler may look like this." SETTLED_BY_TIME);
}

static void judge_masks(struct rule *rule, const struct look *look)
{
    const struct processor_state *processor = &look->processor;
    const struct kernel_task *task = kernel_running_task(&look->kernel, 0);
    struct persistence lasted = persistence_of(
        rule->model->trace->looks, processor->has_masks ? is_still_masked : keeps_tick_waiting, 0);
    enum severity severity = persistence_severity(lasted);
    /* An idle task may mask interrupts to sleep, with the tick stopped. */
    bool may_sleep = (!task || task->role == TASK_ROLE_IDLE) && !processor->is_systick_pending;
    /* The kernel's own critical sections are short. */
    bool is_in_kernel = processor->thread.count && is_kernels_frame(rule, processor->thread.frames);
    bool is_usual = lasted.looks == 1 && (!processor->is_systick_pending || is_in_kernel);
    if (severity == NOTE || may_sleep || is_usual)
        return;
    struct finding *finding = findings_add(rule->findings, FINDING_INTERRUPTS_MASKED, severity);
    finding_say_task(rule, finding, task);
    finding_say(finding, " has interrupts masked%s, and the tick %s", persistence_text(lasted).text,
                processor->is_systick_pending ? "is kept waiting" : "has stopped");
    finding_locate_in(rule, finding, processor->thread);
    finding_advise(finding,
                   "Nothing may wait within a critical section, and every way out must end it.");
    finding_settle_by(finding, "A tick may just have fallen into a short one." SETTLED_BY_TIME);
}

static void judge_scheduler(struct rule *rule, const struct look *look)
{
    const struct kernel_scheduler *scheduler = &look->kernel.scheduler;
    const struct kernel_task *task = kernel_running_task(&look->kernel, 0);
    struct persistence lasted = persistence_of(rule->model->trace->looks, is_still_suspended, 0);
    uint64_t pended = scheduler->pended_ticks;
    enum severity severity = persistence_severity(lasted);
    bool is_long = scheduler->tick_hz ? pended >= scheduler->tick_hz * PROOF_MS / 1000
                                      : pended >= PROOF_PENDED_TICKS;
    /* Tickless idle sleeps with the scheduler suspended, and counts the ticks afterwards. */
    if (task && task->role == TASK_ROLE_IDLE && !is_long)
        return;
    if (is_long)
        severity = PROBLEM;
    else if (severity == NOTE || (lasted.looks == 1 && pended < SUSPECT_PENDED_TICKS))
        return;
    struct finding *finding = findings_add(rule->findings, FINDING_SCHEDULER_SUSPENDED, severity);
    finding_say_task(rule, finding, task);
    finding_say(finding, " has the scheduler suspended%s", persistence_text(lasted).text);
    if (pended) {
        finding_say(finding, "; %" PRIu64 " ticks have come since it did that", pended);
        finding_add_number(finding, "pended_ticks", pended);
    }
    finding_locate_in(rule, finding, look->processor.thread);
    finding_advise(finding, "No other task can run until it resumes the scheduler.");
    finding_settle_by(finding, "It may be about to resume it." SETTLED_BY_TIME);
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (!look || look->processor.failure.kind)
        return;
    const struct processor_state *processor = &look->processor;
    const struct kernel_scheduler *scheduler = &look->kernel.scheduler;
    /* Kernels keep interrupts masked until they start. */
    if (look_has_kernel(look) && !scheduler->started)
        return;
    if (processor->exception)
        judge_handler(rule, look);
    else if (processor->has_masks ? processor_is_masked(processor) : processor->is_systick_pending)
        judge_masks(rule, look);
    if (scheduler->suspended)
        judge_scheduler(rule, look);
}

const struct rule_type standstill_rule = {sizeof(struct rule), .conclude = conclude};

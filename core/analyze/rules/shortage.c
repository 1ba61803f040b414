/* What the kernel's state shows of room that runs out: in the heap, a pool or a stream buffer. */
#include "analyze/rules/halt_rule.h"

enum { LOW_HEAP_DIVISOR = 10 };

static bool heap_has_shrunk(const struct look *earlier, const struct look *later, uint64_t unused)
{
    (void)unused;
    return earlier->kernel.heap.has_free && later->kernel.heap.free < earlier->kernel.heap.free;
}

/* This shows a leak that is hidden among blocks that come and go. */
static bool heap_has_new_low(const struct look *earlier, const struct look *later, uint64_t unused)
{
    (void)unused;
    return earlier->kernel.heap.has_least_free &&
           later->kernel.heap.least_free < earlier->kernel.heap.least_free;
}

/* Before the first look it had been as low as it is at the last, and had come back. */
static bool has_recovered_before(const struct kernel_heap *first, const struct kernel_heap *last)
{
    return first->has_least_free && first->least_free <= last->free;
}

/* It takes the place of `recorded`, the ring's finding, which may be null. */
static void report_leak(struct rule *rule, struct finding *recorded, struct persistence lasted,
                        bool is_by_lows)
{
    const struct kernel_heap *last = &halt_of(rule)->kernel.heap;
    const struct kernel_heap *first = &(halt_of(rule) - (lasted.looks - 1))->kernel.heap;
    trc_name culprit = recorded && recorded->tasks.count ? recorded->tasks.items[0] : TRC_NO_NAME;
    uint64_t from = is_by_lows ? first->least_free : first->free;
    uint64_t to = is_by_lows ? last->least_free : last->free;
    bool may_drain = !is_by_lows && has_recovered_before(first, last);
    findings_withdraw(rule->findings, recorded);
    struct finding *finding = findings_add(rule->findings, FINDING_HEAP_LEAK,
                                           may_drain ? SUSPECT : persistence_severity(lasted));
    finding_say(finding, "%s%s: from %" PRIu64 " bytes to %" PRIu64,
                is_by_lows ? "the free heap has reached a new low" : "the free heap is smaller",
                persistence_text(lasted).text, from, to);
    if (culprit)
        finding_say(finding, "; in the trace, %s allocates and does not free",
                    label_of(rule, culprit));
    finding_add_task(finding, culprit);
    finding_add_number(finding, "bytes", from - to);
    finding_advise(
        finding, culprit ? NULL : "A recorder that traces allocations would show whose they are.");
    finding_settle_by(finding,
                      may_drain ? "It has had less free before, and recovered. More looks would "
                                  "tell, as with `trc why --looks 20`."
                                : "A cache that is filling looks the same. More looks would tell.");
}

static void judge_trend(struct rule *rule, const struct kernel_heap *heap)
{
    const struct looks *looks = rule->model->trace->looks;
    struct persistence shrunk = persistence_of(looks, heap_has_shrunk, 0);
    struct persistence lows = persistence_of(looks, heap_has_new_low, 0);
    struct finding *recorded = findings_find(rule->findings, FINDING_HEAP_LEAK, TRC_NO_NAME);
    if (shrunk.all_looks == 1)
        return;
    if (recorded && recorded->severity == PROBLEM &&
        !(shrunk.looks == shrunk.all_looks &&
          has_recovered_before(&looks->items[looks->first_of_run].kernel.heap, heap)))
        return;
    if (persistence_severity(shrunk) != NOTE)
        report_leak(rule, recorded, shrunk, false);
    else if (persistence_severity(lows) == PROBLEM)
        report_leak(rule, recorded, lows, true);
    /* A heap that has stopped shrinking was only filling up. */
    else if (shrunk.looks == 1 && heap->free)
        findings_withdraw(rule->findings, recorded);
}

/* With no hook and no recorder, this is the only sign of an allocation that has failed. */
static void note_low_heap(struct rule *rule, const struct kernel_heap *heap)
{
    if (heap->free >= heap->size / LOW_HEAP_DIVISOR ||
        findings_find(rule->findings, FINDING_MALLOC_FAILED, TRC_NO_NAME) ||
        findings_find(rule->findings, FINDING_HEAP_LEAK, TRC_NO_NAME))
        return;
    struct finding *finding = findings_add(rule->findings, FINDING_LOW_HEAP, NOTE);
    finding_say(finding, "only %" PRIu64 " of the heap's %" PRIu64 " bytes are free", heap->free,
                heap->size);
    finding_add_number(finding, "bytes", heap->free);
}

static void judge_wait(struct rule *rule, const struct kernel_task *task)
{
    const struct kernel_object *object = task->waits_for;
    bool wants_memory = task->wait == WAIT_MEMORY && !task->can_time_out;
    if (!object || (!wants_memory && object->waiting_sender != task->address))
        return;
    struct persistence lasted =
        persistence_of(rule->model->trace->looks, task_stands_still, task->address);
    enum severity severity = persistence_severity(lasted);
    if (severity == NOTE)
        return;
    struct finding *finding = findings_add(
        rule->findings, wants_memory ? FINDING_MALLOC_FAILED : FINDING_QUEUE_FULL, severity);
    finding_say_task(rule, finding, task);
    finding_say(finding, " waits for %s the %s %s%s", wants_memory ? "memory from" : "room in",
                object->kind, label_of(rule, object->name), persistence_text(lasted).text);
    finding_add_object(finding, object->name);
    finding_holds_up(finding, halt_task_name(rule, task));
    finding_needs(finding, TRC_NO_NAME);
    finding_locate_task(rule, finding, task);
    finding_settle_by(finding, wants_memory ? "Some may be about to be freed." SETTLED_BY_TIME
                                            : "Its reader may only be slow." SETTLED_BY_TIME);
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (!look_has_kernel(look) || !look->kernel.scheduler.started)
        return;
    for (size_t i = 0; i < look->kernel.tasks.count; i++)
        judge_wait(rule, look->kernel.tasks.items[i]);
    if (!look->kernel.heap.has_free)
        return;
    judge_trend(rule, &look->kernel.heap);
    note_low_heap(rule, &look->kernel.heap);
}

const struct rule_type shortage_rule = {sizeof(struct rule), .conclude = conclude};

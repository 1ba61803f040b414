/* With no tasks to judge, where the processor is may still tell the user something. */
#include "analyze/rules/halt_rule.h"

static struct backtrace all_frames(const struct look *look)
{
    return look->processor.backtrace;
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

static void note_place(struct rule *rule, const struct look *look)
{
    struct persistence lasted = persistence_of(rule->model->trace->looks, is_in_same_function, 0);
    struct finding *finding = findings_add(rule->findings, FINDING_PLACE, NOTE);
    finding_say(finding, "the processor is in %s%s", label_of(rule, function_of(look)),
                persistence_text(lasted).text);
    finding_locate(finding, look->processor.backtrace);
}

static bool had_not_started(const struct look *earlier, const struct look *later, uint64_t unused)
{
    (void)later, (void)unused;
    return !earlier->kernel.scheduler.started;
}

/* No length of time proves it, since firmware may wait for a button or a host before it starts. */
static void judge_start(struct rule *rule, const struct look *look)
{
    struct persistence lasted = persistence_of(rule->model->trace->looks, had_not_started, 0);
    bool has_failed = look->processor.failure.kind;
    struct finding *finding = findings_add(rule->findings, FINDING_NOT_STARTED,
                                           lasted.looks > 1 && !has_failed ? SUSPECT : NOTE);
    finding_say(finding, "the scheduler has not been started%s, so no task has run",
                persistence_text(lasted).text);
    if (!has_failed)
        finding_locate_in(rule, finding, frames_shared_by_looks(rule, lasted.looks, all_frames));
    finding_settle_by(finding, "If start-up is not meant to take this long, it hangs here.");
}

static void conclude(struct rule *rule)
{
    const struct look *look = halt_of(rule);
    if (look_has_kernel(look) && !look->kernel.scheduler.started)
        judge_start(rule, look);
    else if (look && !look_has_kernel(look) && function_of(look) && !look->processor.failure.kind &&
             !rule->model->trace->event_count)
        note_place(rule, look);
}

const struct rule_type place_rule = {sizeof(struct rule), .conclude = conclude};

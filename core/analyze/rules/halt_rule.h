/* What the rules on the state at a halt share. */
#ifndef TRC_ANALYZE_RULES_HALT_RULE_H
#define TRC_ANALYZE_RULES_HALT_RULE_H

#include "analyze/persistence.h"
#include "analyze/rules/rule.h"

/* The newest look, or null. */
static inline const struct look *halt_of(const struct rule *rule)
{
    return looks_newest(rule->model->trace->looks);
}

/* As the model calls the task, which is how the other findings do. No name for null. */
trc_name halt_task_name(const struct rule *rule, const struct kernel_task *task);

/* Gives the finding the innermost frame of the application's own code, and its callers. */
void finding_locate_in(const struct rule *rule, struct finding *finding,
                       struct backtrace backtrace);
/* The same from the task's call stack. */
void finding_locate_task(const struct rule *rule, struct finding *finding,
                         const struct kernel_task *task);

/* The outer frames that are the same at the newest `looks`: the call that does not return. */
struct backtrace frames_shared_by_looks(const struct rule *rule, size_t looks,
                                        struct backtrace (*frames_of)(const struct look *look));

/* Adds the failure that the processor shows at this look. */
struct finding *report_failure(struct rule *rule, const struct look *look);

/* Says the task's name, or "the firmware" for null, and names it as a culprit. */
void finding_say_task(const struct rule *rule, struct finding *finding,
                      const struct kernel_task *task);

#endif

#include "output/setup_hints.h"

/* The recorder's task reports a stack in each round, and may be interrupted before it does. */
enum { RUNS_WITHOUT_REPORT = 4 };

void setup_survey_add(struct setup_survey *survey, const struct trace *trace,
                      const struct trc_event *events, size_t count)
{
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (event->kind == TRC_TASK_SWITCH) {
            survey->recorders_runs +=
                names_role(&trace->names, event->object) == NAME_IS_RECORDERS_TASK;
            survey->task = event->object;
        }
        survey->has_stack_report |= event->kind == TRC_UNUSED_STACK;
        survey->has_untraced_isr |=
            (event->flags & TRC_FROM_ISR) && event->context && event->context == survey->task;
    }
}

void setup_survey_conclude(const struct setup_survey *survey, struct trace *trace)
{
    if (survey->has_untraced_isr)
        trace->info.setup_faults |= 1U << SETUP_UNTRACED_ISR;
    if (survey->recorders_runs >= RUNS_WITHOUT_REPORT && !survey->has_stack_report)
        trace->info.setup_faults |= 1U << SETUP_NO_STACK_MONITOR;
}

const char *setup_hint(const struct trace *trace, enum setup_fault fault)
{
    const struct trace_info *info = &trace->info;
    return info->setup_advice && (info->setup_faults >> fault & 1)
               ? info->setup_advice->for_fault[fault]
               : NULL;
}

/* A clock that disagrees with the kernel. The decoding found it; see decode/clock. */
#include "analyze/rules/rule.h"
#include "decode/clock/verdict.h"

static void conclude(struct rule *rule)
{
    const struct trace *trace = rule->model->trace;
    const struct clock_info *clock = &trace->info.clock;
    if (!clock->fault)
        return;
    struct finding *finding =
        findings_add(rule->findings, FINDING_CLOCK, clock_is_usable(trace) ? NOTE : SUSPECT);
    finding_say(finding, "%s", clock_account(trace).text);
    finding_advise(finding, clock_advice(trace));
    if (clock->fault == CLOCK_WRONG_RATE)
        finding_add_number(finding, "measured_frequency", clock->measured_frequency);
    if (clock->missing_ticks)
        finding_add_number(finding, "added_ticks", clock->missing_ticks);
}

const struct rule_type clock_rule = {sizeof(struct rule), .conclude = conclude};

/* What a trace shows to be wrong with how its recorder was set up. */
#ifndef TRC_OUTPUT_SETUP_HINTS_H
#define TRC_OUTPUT_SETUP_HINTS_H

#include "decode/trace.h"

/* Looks in a batch for what the decoder cannot know from a header or a table. */
struct setup_survey {
    bool has_untraced_isr, has_stack_report;
    uint64_t recorders_runs;
    trc_name task; /* that was last switched in */
};

void setup_survey_add(struct setup_survey *survey, const struct trace *trace,
                      const struct trc_event *events, size_t count);

/* Adds what the survey found to the trace's `setup_faults`. */
void setup_survey_conclude(const struct setup_survey *survey, struct trace *trace);

/* What to tell of a fault, or null if the trace does not have it. */
const char *setup_hint(const struct trace *trace, enum setup_fault fault);

#endif

/* `--allow KIND[:NAME]`: the findings that the user expects. */
#ifndef TRC_ANALYZE_ALLOWANCE_H
#define TRC_ANALYZE_ALLOWANCE_H

#include "analyze/findings.h"
#include "base/pattern.h"

/* Fails the job if one names no kind of finding. */
bool allowances_are_valid(struct job *job, const struct patterns *allowances);

void findings_allow(struct findings *findings, const struct patterns *allowances);

#endif

/* Which finding follows from which, and the order in which they are shown. */
#ifndef TRC_ANALYZE_CAUSES_H
#define TRC_ANALYZE_CAUSES_H

#include "analyze/findings.h"

/*
 * Gives each finding its cause, if it has one, and sorts them. The gravest root cause comes first,
 * and what follows from it comes straight after it.
 */
void findings_sort_by_cause(struct findings *findings);

#endif

/* Why the processor is stuck, told to a person. */
#ifndef TRC_OUTPUT_FAILURE_DETAILS_H
#define TRC_OUTPUT_FAILURE_DETAILS_H

#include "decode/trace.h"
#include "kernel/failure_headline.h"
#include "output/table.h"

/* Rows of a label and a text: the place, its callers, and the fault's registers. */
void failure_add_details(struct trace *trace, struct table *table,
                         const struct processor_state *processor);

#endif

/* Why the processor is stuck, told to a person. */
#ifndef TRC_COMMAND_FAULT_DESCRIPTION_H
#define TRC_COMMAND_FAULT_DESCRIPTION_H

#include "decode/trace.h"
#include "kernel/call_stacks.h"
#include "output/table.h"

/* Both are for a processor that has a failure, or is in an exception. */

/* One line, with no style and no line end. */
void failure_write_headline(struct trace *trace, struct writer *out,
                            const struct processor_state *processor,
                            const struct kernel_state *kernel);

/* Rows of a label and a text: the place, its callers, and the fault's registers. */
void failure_add_details(struct trace *trace, struct table *table,
                         const struct processor_state *processor);

#endif

/* A fault, or a call of one of the kernel's failure hooks, told to a person. */
#ifndef TRC_COMMAND_FAULT_DESCRIPTION_H
#define TRC_COMMAND_FAULT_DESCRIPTION_H

#include "decode/trace.h"
#include "output/table.h"
#include "target/cortex_m/fault.h"

/* Each writes a headline to `out`, and adds the details to `table` as rows of a label and a text.
 */

void describe_fault(struct trace *trace, struct writer *out, struct table *table,
                    unsigned exception, const struct fault *fault);

/* `task` and `return_address` may be null and 0. */
void describe_hook(struct trace *trace, struct writer *out, struct table *table,
                   const char *failure, const char *task, uint64_t return_address);

#endif

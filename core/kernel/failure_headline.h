/* Why the processor is stuck, in one line for a person. */
#ifndef TRC_KERNEL_FAILURE_HEADLINE_H
#define TRC_KERNEL_FAILURE_HEADLINE_H

#include "base/writer.h"
#include "kernel/call_stacks.h"

/* For a processor that has a failure, or is in an exception. It has no style and no line end. */
void failure_write_headline(const struct trc_names *names, struct writer *out,
                            const struct processor_state *processor,
                            const struct kernel_state *kernel);

#endif

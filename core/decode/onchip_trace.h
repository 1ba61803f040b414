/* Instruction trace that is read out of a halted target's on-chip buffer. */
#ifndef TRC_DECODE_ONCHIP_TRACE_H
#define TRC_DECODE_ONCHIP_TRACE_H

#include "decode/trace.h"

/* Addresses are as the user wrote them. */
struct onchip_request {
    const char *buffer;
    const char *const *sources; /* the trace units that wrote to it, one for each core */
    size_t source_count;
    const char *save_folder; /* where to keep the trace and the code; may be null */
    bool may_replace;
};

/* Reads the buffer of the trace's target, leaves it as it was, and decodes what it held. */
void onchip_trace_read(struct trace *trace, const struct onchip_request *request);

#endif

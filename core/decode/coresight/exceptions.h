/* What the exception numbers of each protocol stand for. */
#ifndef TRC_DECODE_CORESIGHT_EXCEPTIONS_H
#define TRC_DECODE_CORESIGHT_EXCEPTIONS_H

#include "decode/coresight/config.h"

struct exception {
    char name[24];
    unsigned number; /* on a Cortex-M, as IPSR has it; otherwise as the trace does */
    bool is_none;    /* the packet only carries a change of state */
    bool is_halt;    /* the debugger stopped the core */
};

struct exception exception_numbered(const struct source_config *config, unsigned code);

#endif

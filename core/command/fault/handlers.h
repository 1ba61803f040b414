/* Finding a Cortex-M firmware's fault handlers, to set breakpoints on them. */
#ifndef TRC_COMMAND_FAULT_HANDLERS_H
#define TRC_COMMAND_FAULT_HANDLERS_H

#include "base/writer.h"
#include "decode/trace.h"

/* Writes an address a line, some perhaps twice. Without `is_halted`, only the program is read. */
void write_fault_handlers(struct trace *trace, struct writer *out, bool is_halted);

#endif

/* What a trace is, once it has been read to its end. */
#ifndef TRC_OUTPUT_INFO_REPORT_H
#define TRC_OUTPUT_INFO_REPORT_H

#include "base/writer.h"
#include "decode/trace.h"

/* The recorder's own error if it has one, a line on the format and a line on the events. */
void info_write_summary(struct writer *out, const struct trace *trace);

/* The summary, then buffers, heap, the format's own facts and the kernel's objects. */
void info_write_text(struct writer *out, const struct trace *trace);
void info_write_json(struct writer *out, const struct trace *trace);

#endif

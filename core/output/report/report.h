/* The HTML report: one file, which needs no network. */
#ifndef TRC_OUTPUT_REPORT_REPORT_H
#define TRC_OUTPUT_REPORT_REPORT_H

#include "base/writer.h"
#include "decode/trace.h"

/* Writes when the input has ended. `title` must outlive the sink. Null when the job fails. */
struct sink *report_open(struct trace *trace, struct writer *out, const char *title);

#endif

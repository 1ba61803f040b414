/* A sink that draws any trace as a timeline for Perfetto's viewer. */
#ifndef TRC_OUTPUT_EXPORT_TIMELINE_EXPORT_H
#define TRC_OUTPUT_EXPORT_TIMELINE_EXPORT_H

#include "base/writer.h"
#include "decode/trace.h"

/* Each returns null when the job fails. */
struct sink *perfetto_export_open(struct trace *trace, struct writer *out);
struct sink *fxt_export_open(struct trace *trace, struct writer *out);

#endif

/* A sink for people to watch: the text of ITM ports as lines, among the other events. */
#ifndef TRC_OUTPUT_SWO_CONSOLE_VIEW_H
#define TRC_OUTPUT_SWO_CONSOLE_VIEW_H

#include "base/writer.h"
#include "decode/trace.h"

/*
 * Events that are not text go to `listing`, which writes to `out` too. It is taken over, also on
 * failure. Null when the job fails, and for a null `listing`.
 */
struct sink *console_view_open(struct trace *trace, struct writer *out, struct sink *listing,
                               bool has_timestamps);

#endif

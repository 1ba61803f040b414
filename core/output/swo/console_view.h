/* A sink for people to watch: the text of ITM ports as lines, among the other events. */
#ifndef TRC_OUTPUT_SWO_CONSOLE_VIEW_H
#define TRC_OUTPUT_SWO_CONSOLE_VIEW_H

#include "base/writer.h"
#include "decode/trace.h"

struct console_view_options {
    bool has_timestamps; /* on lines of text */
    bool has_samples;    /* all PC and sleep samples are listed, not just the first few */
};

/*
 * Events that are not text go to `listing`, which writes to `out` too. It is taken over, also on
 * failure. Null when the job fails, and for a null `listing`.
 */
struct sink *console_view_open(struct trace *trace, struct writer *out, struct sink *listing,
                               struct console_view_options options);

#endif

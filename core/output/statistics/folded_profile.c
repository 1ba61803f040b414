/* PC samples in the folded form that flame graph tools read. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "output/statistics/statistics_output.h"

/* A semicolon would start another frame. */
static void write_frame(struct writer *out, const char *text)
{
    for (;; text++) {
        size_t length = strcspn(text, ";");
        write_visible(out, text, length);
        text += length;
        if (!*text)
            return;
        write_char(out, ':');
    }
}

void write_folded_profile(struct writer *out, const struct statistics *statistics)
{
    struct trace *trace = statistics->trace;
    struct profile_lines lines = profile_by_function(&statistics->profile, trace,
                                                     statistics_count(statistics, TRC_SLEEP), true);
    if (!lines.count)
        job_fail(trace->job, TRC_BAD_INPUT,
                 "--folded needs PC samples, and this trace has none; on a Cortex-M, set "
                 "PCSAMPLENA in DWT_CTRL");
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].context) {
            write_frame(out, names_label(&trace->names, lines.items[i].context));
            write_char(out, ';');
        }
        write_frame(out, names_label(&trace->names, lines.items[i].function));
        write_char(out, ' ');
        write_unsigned(out, lines.items[i].samples);
        write_char(out, '\n');
    }
    free(lines.items);
}

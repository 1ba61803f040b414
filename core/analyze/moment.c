#include "analyze/moment.h"

#include <inttypes.h>
#include <stdio.h>

struct short_text when_text(const struct trace *trace, uint64_t ticks)
{
    uint64_t origin = trace->info.is_snapshot ? trace->last_ticks : trace->first_ticks;
    return moment_text(ticks, origin, trace->info.frequency);
}

struct short_text percent_text(uint64_t part, uint64_t whole)
{
    struct short_text out;
    uint64_t permille = whole ? (scale_exactly(MIN(part, whole), 2000, whole) + 1) / 2 : 0;
    if (part && !permille)
        snprintf(out.text, sizeof(out.text), "<0.1%%");
    else
        snprintf(out.text, sizeof(out.text), "%" PRIu64 ".%" PRIu64 "%%", permille / 10,
                 permille % 10);
    return out;
}

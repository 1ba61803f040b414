#include "analyze/moment.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t distance(const struct trace *trace, uint64_t ticks)
{
    if (trace->info.is_snapshot)
        return trace->last_ticks > ticks ? trace->last_ticks - ticks : 0;
    return ticks > trace->first_ticks ? ticks - trace->first_ticks : 0;
}

struct short_text when_text(const struct trace *trace, uint64_t ticks)
{
    struct short_text out;
    uint64_t away = distance(trace, ticks);
    const char *sign = trace->info.is_snapshot && away ? "-" : "";
    if (!trace->info.frequency) {
        snprintf(out.text, sizeof(out.text), "%s%" PRIu64 " ticks", sign, away);
        return out;
    }
    uint64_t us = scale_exactly(away, 1000000, trace->info.frequency);
    if (us < 1000000)
        snprintf(out.text, sizeof(out.text), "%s%" PRIu64 ".%03" PRIu64 " ms", sign, us / 1000,
                 us % 1000);
    else
        snprintf(out.text, sizeof(out.text), "%s%" PRIu64 ".%06" PRIu64 " s", sign, us / 1000000,
                 us % 1000000);
    return out;
}

struct short_text rough_when_text(const struct trace *trace, uint64_t ticks)
{
    uint64_t away = distance(trace, ticks);
    if (!trace->info.is_snapshot || !away)
        return when_text(trace, ticks);
    struct short_text out;
    snprintf(out.text, sizeof(out.text), "-%.38s", span_text(trace, away).text);
    return out;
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

#include "decode/tracerecorder/symbols.h"

/* Firmware with one of these and no RecorderDataPtr has a recorder that keeps no snapshot. */
static const char *const streaming_symbols[] = {"pxTraceRecorderData", "pxStreamPortData",
                                                "RecorderEnabled", "xTraceEnable", "vTraceEnable"};

struct recorder_clue tracerecorder_locate(struct trace *trace)
{
    return recorder_follow_pointer(trace->target, "RecorderDataPtr", "xTraceEnable()");
}

bool tracerecorder_explain_absence(struct target *target, struct absence *absence)
{
    for (size_t i = 0; i < COUNT_OF(streaming_symbols); i++) {
        struct trc_symbol symbol;
        if (!target_find_symbol(target, streaming_symbols[i], &symbol))
            continue;
        absence_explain(absence, TRC_NOT_FOUND,
                        "this firmware streams its trace and keeps no snapshot; read the stream "
                        "with `trc rtt` or `trc swo`, or build it with the RingBuffer stream port");
        return true;
    }
    return false;
}

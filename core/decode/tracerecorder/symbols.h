/* Finding TraceRecorder in a firmware, whichever of its two structures it keeps. */
#ifndef TRC_DECODE_TRACERECORDER_SYMBOLS_H
#define TRC_DECODE_TRACERECORDER_SYMBOLS_H

#include "decode/memory/recorder.h"

/* Both begin and end with a marker of this size. */
enum { RECORDER_MARKER_SIZE = 12 };

struct recorder_clue tracerecorder_locate(struct trace *trace);
bool tracerecorder_explain_absence(struct target *target, struct absence *absence);

#endif

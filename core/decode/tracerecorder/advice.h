/* The settings of TraceRecorder that mend what a trace shows to be wrong. */
#ifndef TRC_DECODE_TRACERECORDER_ADVICE_H
#define TRC_DECODE_TRACERECORDER_ADVICE_H

#include "decode/trace_info.h"

extern const struct clock_advice tracerecorder_clock_advice;
extern const struct setup_advice tracerecorder_setup_advice;
/* Before release 4.6, in which the settings were renamed. */
extern const struct setup_advice tracerecorder_old_stream_advice;

#endif

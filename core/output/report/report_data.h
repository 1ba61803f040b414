/* What the report's page is built from, and how it is handed to the page's script. */
#ifndef TRC_OUTPUT_REPORT_REPORT_DATA_H
#define TRC_OUTPUT_REPORT_REPORT_DATA_H

#include "analyze/diagnosis.h"
#include "analyze/schedule.h"
#include "analyze/statistics.h"
#include "base/event_queue.h"
#include "base/writer.h"
#include "output/report/value_series.h"

/* Figures and findings cover the whole trace; events and spans are the newest ones. */
struct report_data {
    struct statistics statistics;
    struct diagnosis diagnosis;
    struct schedule schedule;
    struct value_history values;
    struct event_queue events;
    struct span_queue spans;
    uint64_t spans_from; /* those that ended before this time may be missing; 0 if none is */
};

/* One JSON object with no "<" in it, so that it can stand in a script element. */
void write_report_data(struct writer *out, const struct report_data *data);

#endif

/* Values over time: the heap, the depth of each queue, counters and watched variables. */
#ifndef TRC_OUTPUT_REPORT_VALUE_SERIES_H
#define TRC_OUTPUT_REPORT_VALUE_SERIES_H

#include "analyze/keyed.h"
#include "analyze/model.h"

enum series_kind { SERIES_HEAP, SERIES_DEPTH, SERIES_DEPTH_CHANGE, SERIES_COUNTER };

struct value_series {
    enum series_kind kind;
    trc_name name;
    trc_name part; /* for a counter with several values: which this is */
};

/* It holds until the next of its series, or a gap. */
struct value_sample {
    uint64_t ticks;
    double value;
    uint32_t series;
};

struct value_history {
    struct observer observer;
    KEYED_OF(struct value_series) series;
    bool series_left_out;
    ARRAY_OF(struct value_sample) samples; /* the newest, oldest first */
    uint64_t samples_from;                 /* those up to this time may be missing; 0 if none is */
    int64_t growth_before_run;
    trc_name part_key;
};

/* It must not move afterwards. */
void value_history_init(struct value_history *history, struct model *model);
void value_history_free(struct value_history *history);

const char *series_kind_text(enum series_kind kind);

#endif

/* Sorted runs of packed events in a scratch file, and merging them. A zeroed set is empty. */
#ifndef TRC_DECODE_ORDER_RUNS_H
#define TRC_DECODE_ORDER_RUNS_H

#include "base/writer.h"
#include "decode/order/packed_event.h"

struct runs {
    struct system_file *file;
    struct writer writer;
    uint64_t size;
    ARRAY_OF(uint64_t) starts;
};

/* Where merged events go. Each stays where it is until the next call of release(). */
struct run_output {
    void (*take)(struct run_output *output, struct packed_event *packed);
    void (*release)(struct run_output *output); /* optional */
};

bool runs_start_another(struct job *job, struct runs *runs);
void runs_append(struct runs *runs, const struct packed_event *packed);

/*
 * Gives every event in order of time, those of an earlier run first among equals, and leaves the
 * set empty. No more than `fan_in` runs are read at once.
 */
void runs_merge(struct job *job, struct runs *runs, size_t fan_in, struct run_output *output);

void runs_free(struct runs *runs);

#endif

/* One buffer or stream of CoreSight trace, with a decoder for each source in it. */
#ifndef TRC_DECODE_CORESIGHT_CAPTURE_H
#define TRC_DECODE_CORESIGHT_CAPTURE_H

#include "decode/coresight/config.h"
#include "decode/coresight/image.h"
#include "decode/format.h"

enum framing {
    FRAMING_NONE,   /* the bytes of one source */
    FRAMING_MEMORY, /* frames from the first byte on, as in an ETB */
    FRAMING_PORT    /* frames that may start anywhere and lose bytes, as from a TPIU */
};

/* What the sources have sent, in all of a trace's buffers. A zeroed one is empty. */
struct capture_totals {
    struct source_total {
        uint64_t size;
        const char *title;
        bool has_sync;
    } sources[TRACE_ID_COUNT + 1]; /* the last is for a source with no id */
    bool has_sync;
};

/* Says what is wrong if nothing could be decoded. */
void capture_totals_diagnose(const struct capture_totals *totals, struct trace *trace);

struct capture_plan {
    enum framing framing;
    const struct source_config *sources; /* each has a trace id, if there are frames */
    size_t source_count;

    /* For other ids: whether to look for ITM in them, and what to take the rest for, if anything.
     */
    bool finds_itm;
    const struct source_config *others;
    const bool *is_left_out; /* by id, with `others`; it is copied */

    struct capture_totals *totals; /* given if there are other buffers; the caller diagnoses them */
};

/* The image and the configurations must outlive the decoder. Null when the job fails. */
struct decoder *capture_open(struct trace *trace, const struct capture_plan *plan,
                             struct image *image);

#endif

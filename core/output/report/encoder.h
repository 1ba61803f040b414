/*
 * What the writers of the page's data share. Times are ticks since the first event. Names are
 * places in the list `names`, whose first is "".
 */
#ifndef TRC_OUTPUT_REPORT_ENCODER_H
#define TRC_OUTPUT_REPORT_ENCODER_H

#include "output/json.h"
#include "output/report/report_data.h"

struct report_encoder {
    const struct report_data *data;
    struct trace *trace;
    struct writer out;
    struct json json;
    KEYED_OF(trc_name) names;
    struct writer text; /* see encode_text() */
    struct bytes text_bytes;
};

/* Opens the outermost object. It must not move afterwards, and must be closed whatever happens. */
bool report_encoder_open(struct report_encoder *encoder, struct writer *out,
                         const struct report_data *data);
void report_encoder_close(struct report_encoder *encoder);

void encode_name(struct report_encoder *encoder, const char *key, trc_name name);
void encode_time(struct report_encoder *encoder, const char *key, uint64_t ticks);
/* What has been written to `encoder->text` since the last call, cut to `most` bytes. */
void encode_text(struct report_encoder *encoder, const char *key, size_t most);
/* Each name that has been used, and the object that it stands for. This comes last. */
void encode_name_list(struct report_encoder *encoder);

/* The parts of the data, a file each. */
void encode_events(struct report_encoder *encoder);
void encode_lanes(struct report_encoder *encoder);
void encode_verdict(struct report_encoder *encoder);

static inline uint64_t ticks_since_first(const struct trace *trace, uint64_t ticks)
{
    return ticks - MIN(ticks, trace->first_ticks);
}

#endif

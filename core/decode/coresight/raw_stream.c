/* Holds a stream's first bytes back until it is clear whether they are in frames. */
#include "decode/coresight/raw_stream.h"

#include <stdlib.h>

#include "decode/coresight/capture.h"
#include "decode/coresight/survey.h"

/* Several synchronisation periods of several sources. */
#define HEAD_SIZE (32 * KIB)

struct raw_stream {
    struct decoder decoder;
    struct trace *trace;
    struct source_config config;
    struct image image;
    struct bytes head;
    struct decoder *capture;
};

/* Starts decoding if it must, or if the bytes so far leave no doubt. */
static void begin(struct raw_stream *raw, bool must)
{
    struct trace *trace = raw->trace;
    if (raw->capture || !job_ok(trace->job))
        return;
    struct survey survey = survey_head(trace, &raw->config, raw->head.items, raw->head.count);
    if (!must && !survey.is_sure)
        return;

    bool is_framed = survey.is_framed || trace->options.tpiu;
    bool is_described = raw->config.has_trace_id || !is_framed;
    struct capture_plan plan = {
        .framing = is_framed ? FRAMING_PORT : FRAMING_NONE,
        .sources = &raw->config,
        .source_count = is_described,
        .finds_itm = true,
        .others = is_described ? NULL : &raw->config,
        .is_left_out = survey.is_misfit,
    };
    raw->capture = capture_open(trace, &plan, &raw->image);
    if (raw->capture)
        raw->capture->feed(raw->capture, raw->head.items, raw->head.count);
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    size_t kept = raw->capture ? 0 : MIN(length, HEAD_SIZE - raw->head.count);
    if (kept && bytes_append(raw->trace->job, &raw->head, bytes, kept) &&
        raw->head.count == HEAD_SIZE)
        begin(raw, true);
    if (raw->capture)
        raw->capture->feed(raw->capture, bytes + kept, length - kept);
}

static void flush(struct decoder *decoder)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    begin(raw, raw->head.count && raw->trace->options.tpiu);
    if (raw->capture)
        raw->capture->flush(raw->capture);
}

static void hurry(struct decoder *decoder)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    begin(raw, raw->config.has_trace_id && raw->trace->options.tpiu);
    if (raw->capture)
        raw->capture->hurry(raw->capture);
}

static void gap(struct decoder *decoder)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    begin(raw, raw->head.count > 0);
    if (raw->capture)
        raw->capture->gap(raw->capture);
}

static void finish(struct decoder *decoder)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    begin(raw, true);
    if (raw->capture)
        raw->capture->finish(raw->capture);
}

static void destroy(struct decoder *decoder)
{
    struct raw_stream *raw = CONTAINER_OF(decoder, struct raw_stream, decoder);
    if (raw->capture)
        raw->capture->destroy(raw->capture);
    image_free(&raw->image);
    free(raw->head.items);
    free(raw);
}

struct decoder *raw_stream_open(struct trace *trace, enum protocol protocol)
{
    struct job *job = trace->job;
    struct raw_stream *raw = job_alloc(job, 1, sizeof *raw);
    if (!raw)
        return NULL;
    raw->decoder = (struct decoder){feed, flush, hurry, gap, finish, destroy};
    raw->trace = trace;
    raw->config = (struct source_config){
        .protocol = protocol,
        .has_trace_id = trace->options.has_trace_id,
        .trace_id = trace->options.trace_id % TRACE_ID_COUNT,
    };
    trace_use_options(trace, "tpiu,trace-id,register,etm*");
    if (!config_check_options(job, &trace->options) ||
        !config_complete(job, &raw->config, &trace->options, NULL) ||
        !image_init(&raw->image, trace)) {
        destroy(&raw->decoder);
        return NULL;
    }
    trace->info.format = protocols[raw->config.protocol].format;
    trace->info.title = protocols[raw->config.protocol].long_title;
    return &raw->decoder;
}

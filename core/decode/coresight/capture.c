/* Hands each source's bytes to its decoder, which is opened when the first of them come. */
#include "decode/coresight/capture.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "decode/coresight/source_decoder.h"
#include "decode/itm/itm.h"
#include "decode/tpiu/deframer.h"

enum { SAMPLE_SIZE = 64 };

/* The first bytes of an id that nobody has described. */
struct first_bytes {
    uint8_t bytes[SAMPLE_SIZE];
    uint64_t offsets[SAMPLE_SIZE];
    size_t length;
};

struct channel {
    const struct source_config *config;
    struct first_bytes *sample;
    struct source_decoder *source;
    struct itm *itm;
    bool is_left_out, is_decided;
    uint64_t size;
};

struct capture {
    struct decoder decoder;
    struct trace *trace;
    struct image *image;
    struct capture_plan plan;
    struct deframer *deframer;
    bool has_itm_clock;
    struct capture_totals own_totals;
    struct channel channels[TRACE_ID_COUNT]; /* without frames, only the first */
};

static void open_channel(struct capture *capture, unsigned id, const struct source_config *config)
{
    struct channel *channel = &capture->channels[id];
    channel->is_decided = true;
    if (!config)
        return;
    struct source_config own = *config;
    if (capture->deframer) {
        own.has_trace_id = true;
        own.trace_id = id;
    }
    if (own.protocol == PROTOCOL_ITM) {
        /* An ITM's timestamps count cycles of their own, and a trace has only one clock. */
        if (config_has_timestamps(&own) && !capture->has_itm_clock) {
            capture->has_itm_clock = true;
            trace_set_frequency(capture->trace, 0);
        }
        channel->itm = itm_new(capture->trace, own.trace_id);
    } else {
        channel->source = source_decoder_new(capture->trace, &own, capture->image);
    }
}

static void feed_channel(struct capture *capture, struct channel *channel,
                         const struct piece *piece)
{
    if (channel->itm) {
        itm_feed(channel->itm, piece);
    } else if (channel->source) {
        channel->source->events.lacks_clock = capture->has_itm_clock;
        source_decoder_feed(channel->source, piece);
    }
}

static void judge_sample(struct capture *capture, unsigned id)
{
    static const struct source_config itm = {PROTOCOL_ITM, {[ITMTCR] = ITMTCR_TIMESTAMPS}};
    struct channel *channel = &capture->channels[id];
    const struct first_bytes *sample = channel->sample;
    if (channel->is_decided || !sample)
        return;
    const struct source_config *config = capture->plan.others;
    if (itm_recognise(sample->bytes, sample->length)) {
        config = &itm;
    } else if (channel->is_left_out) {
        job_note(capture->trace->job, "trace id %u is left out: it is not %s with these registers",
                 id, protocols[config->protocol].title);
        config = NULL;
    }
    open_channel(capture, id, config);
    feed_channel(capture, channel, &(struct piece){sample->bytes, sample->length, sample->offsets});
}

/* Returns how many of the bytes it kept. */
static size_t take_sample(struct capture *capture, unsigned id, const struct piece *piece)
{
    struct channel *channel = &capture->channels[id];
    if (!channel->sample)
        channel->sample = job_alloc(capture->trace->job, 1, sizeof *channel->sample);
    struct first_bytes *sample = channel->sample;
    size_t count = 0;
    for (; sample && count < piece->length && sample->length < SAMPLE_SIZE; count++) {
        sample->bytes[sample->length] = piece->bytes[count];
        sample->offsets[sample->length++] = piece_offset(piece, count);
    }
    if (sample && sample->length == SAMPLE_SIZE)
        judge_sample(capture, id);
    return count;
}

static void take_payload(void *user, unsigned id, const struct piece *piece)
{
    struct capture *capture = user;
    struct channel *channel = &capture->channels[id];
    struct piece rest = *piece;
    channel->size += piece->length;
    if (!channel->is_decided && (channel->config || !capture->plan.finds_itm))
        open_channel(capture, id, channel->config);
    else if (!channel->is_decided)
        rest = piece_after(piece, take_sample(capture, id, piece));
    feed_channel(capture, channel, &rest);
}

static void stop_channels(struct capture *capture, bool at_end)
{
    for (unsigned id = 0; id < TRACE_ID_COUNT; id++) {
        struct channel *channel = &capture->channels[id];
        judge_sample(capture, id);
        if (channel->source)
            source_decoder_stop(channel->source, at_end);
        else if (channel->itm && at_end)
            itm_finish(channel->itm);
        else if (channel->itm)
            itm_gap(channel->itm);
    }
}

static void take_slip(void *user, uint64_t offset)
{
    struct capture *capture = user;
    stop_channels(capture, false);
    trace_add_damage(capture->trace, TRC_FROM_INPUT, offset, "the frames are out of step");
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    struct capture *capture = CONTAINER_OF(decoder, struct capture, decoder);
    if (capture->deframer)
        deframer_feed(capture->deframer, bytes, length);
    else if (length)
        take_payload(capture, 0, &(struct piece){bytes, length, NULL, capture->channels[0].size});
}

static void release(struct decoder *decoder, void (*release_itm)(struct itm *itm))
{
    struct capture *capture = CONTAINER_OF(decoder, struct capture, decoder);
    if (capture->deframer)
        deframer_flush(capture->deframer);
    for (unsigned id = 0; id < TRACE_ID_COUNT; id++) {
        struct channel *channel = &capture->channels[id];
        if (channel->sample && itm_recognise(channel->sample->bytes, channel->sample->length))
            judge_sample(capture, id);
        if (channel->itm)
            release_itm(channel->itm);
    }
}

static void flush(struct decoder *decoder)
{
    release(decoder, itm_flush);
}

static void hurry(struct decoder *decoder)
{
    release(decoder, itm_hurry);
}

static void gap(struct decoder *decoder)
{
    struct capture *capture = CONTAINER_OF(decoder, struct capture, decoder);
    if (capture->deframer)
        deframer_gap(capture->deframer);
    stop_channels(capture, false);
}

/* A line of `trc info`. */
static void describe_channel(struct capture *capture, const struct channel *channel, unsigned id)
{
    const struct source_config *config =
        channel->source ? &channel->source->config : channel->config;
    const char *title = channel->itm ? "ITM" : config ? protocols[config->protocol].title : NULL;
    bool has_id = capture->deframer || (config && config->has_trace_id);
    if (!capture->deframer)
        id = has_id ? config->trace_id : TRACE_ID_COUNT;
    struct source_total *total = &capture->plan.totals->sources[id];
    total->size += channel->size;
    total->has_sync |= channel->itm || (channel->source && channel->source->a_sync_count);
    if (title && (channel->size || !total->title))
        total->title = title;
    capture->plan.totals->has_sync |= total->has_sync;

    char key[32] = "source";
    char text[96];
    if (has_id)
        snprintf(key, sizeof key, "trace_id_%u", id);
    snprintf(text, sizeof text, "%s, %" PRIu64 " bytes%s",
             total->title ? total->title : "not decoded", total->size,
             total->title && total->size && !total->has_sync ? ", no A-sync" : "");
    trace_set_fact(capture->trace, key, TRC_ARG_NAME,
                   names_add_string(&capture->trace->names, text));
}

void capture_totals_diagnose(const struct capture_totals *totals, struct trace *trace)
{
    if (!totals->has_sync && job_ok(trace->job))
        trace_diagnose(trace,
                       "no source sent an A-sync, where decoding starts: check the trace id, "
                       "or capture more than the source's synchronisation period");
}

static void finish(struct decoder *decoder)
{
    struct capture *capture = CONTAINER_OF(decoder, struct capture, decoder);
    if (capture->deframer)
        deframer_flush(capture->deframer);
    stop_channels(capture, true);

    for (unsigned id = 0; id < TRACE_ID_COUNT; id++) {
        const struct channel *channel = &capture->channels[id];
        const struct follower *follower = channel->source ? channel->source->follower : NULL;
        const char *obstacle = follower ? follower_why_no_flow(follower) : NULL;
        if (channel->size || channel->config)
            describe_channel(capture, channel, id);
        if (obstacle)
            trace_diagnose(capture->trace, "no instruction of the %s could be followed: %s",
                           protocols[channel->source->config.protocol].title, obstacle);
    }
    if (capture->plan.totals == &capture->own_totals)
        capture_totals_diagnose(&capture->own_totals, capture->trace);
}

static void destroy(struct decoder *decoder)
{
    struct capture *capture = CONTAINER_OF(decoder, struct capture, decoder);
    for (unsigned id = 0; id < TRACE_ID_COUNT; id++) {
        struct channel *channel = &capture->channels[id];
        free(channel->sample);
        source_decoder_free(channel->source);
        if (channel->itm)
            itm_free(channel->itm);
    }
    if (capture->deframer)
        deframer_free(capture->deframer);
    free(capture);
}

struct decoder *capture_open(struct trace *trace, const struct capture_plan *plan,
                             struct image *image)
{
    struct capture *capture = job_alloc(trace->job, 1, sizeof *capture);
    if (!capture)
        return NULL;
    capture->decoder = (struct decoder){feed, flush, hurry, gap, finish, destroy};
    capture->trace = trace;
    capture->image = image;
    capture->plan = *plan;
    if (!plan->totals)
        capture->plan.totals = &capture->own_totals;
    for (size_t i = 0; i < plan->source_count; i++)
        capture->channels[plan->framing ? plan->sources[i].trace_id : 0].config = &plan->sources[i];
    for (size_t id = 0; plan->others && id < TRACE_ID_COUNT; id++)
        capture->channels[id].is_left_out = plan->is_left_out[id];
    if (!plan->framing)
        return &capture->decoder;

    struct deframer_client client = {capture, take_payload, take_slip,
                                     .is_aligned = plan->framing == FRAMING_MEMORY};
    capture->deframer = deframer_new(trace->job, &client, 0);
    if (capture->deframer)
        return &capture->decoder;
    destroy(&capture->decoder);
    return NULL;
}

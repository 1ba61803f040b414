/* Joins the splitter to the layer that the sink wants. */
#include "decode/itm/itm.h"

#include <stdlib.h>

struct itm {
    struct splitter splitter;
    struct itm_consumer *layer;
};

bool itm_recognise(const uint8_t *bytes, size_t length)
{
    struct itm_rules rules;
    itm_rules_init(&rules);
    struct sample sample = sample_packets(&rules, bytes, length);
    return sample_is_itm(&sample, length);
}

struct itm *itm_new(struct trace *trace, unsigned trace_id)
{
    struct itm *itm = job_alloc(trace->job, 1, sizeof *itm);
    if (!itm)
        return NULL;
    trace_expect_source(trace, TRC_FROM_ITM);
    trace_use_options(trace, "itm-clock");
    splitter_init(&itm->splitter);
    const struct itm_rules *rules = &itm->splitter.experience.rules;
    itm->layer = trace_needs(trace, NEED_PACKETS) ? packet_layer_new(trace, rules)
                                                  : event_layer_new(trace, rules);
    if (!itm->layer) {
        free(itm);
        return NULL;
    }
    itm->layer->trace_id = trace_id;
    itm->splitter.consumer = itm->layer;
    return itm;
}

void itm_free(struct itm *itm)
{
    if (itm)
        itm->layer->destroy(itm->layer);
    free(itm);
}

void itm_feed(struct itm *itm, const struct piece *piece)
{
    splitter_feed(&itm->splitter, piece);
}

static void pause_layer(struct itm *itm, enum itm_pause pause)
{
    if (itm->layer->pause)
        itm->layer->pause(itm->layer, pause);
}

void itm_hurry(struct itm *itm)
{
    splitter_release(&itm->splitter, HURRIED);
    pause_layer(itm, PAUSE_HURRY);
}

void itm_flush(struct itm *itm)
{
    splitter_release(&itm->splitter, FINAL);
    pause_layer(itm, PAUSE_FLUSH);
}

void itm_gap(struct itm *itm)
{
    splitter_break(&itm->splitter, false);
    pause_layer(itm, PAUSE_GAP);
}

void itm_end_input(struct itm *itm)
{
    splitter_break(&itm->splitter, true);
}

void itm_finish(struct itm *itm)
{
    itm_end_input(itm);
    pause_layer(itm, PAUSE_END);
}

void itm_set_trace_id(struct itm *itm, unsigned trace_id)
{
    itm->layer->trace_id = trace_id;
}

const struct itm_health *itm_health(const struct itm *itm)
{
    return &itm->splitter.health;
}

const struct itm_rules *itm_rules(const struct itm *itm)
{
    return &itm->splitter.experience.rules;
}

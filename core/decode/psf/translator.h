/* Turning records, in order of time, into events. Streams and RingBuffers share this. */
#ifndef TRC_DECODE_PSF_TRANSLATOR_H
#define TRC_DECODE_PSF_TRANSLATOR_H

#include "decode/psf/objects.h"
#include "decode/psf/plan.h"

struct psf_core {
    trc_name context; /* TRC_NO_NAME when unknown */

    /* For ThreadX. */
    uint64_t task; /* also while an interrupt has the processor */
    /* The latest record after which another task may run. */
    enum effect mark;
    unsigned mark_counter;
    uint64_t mark_ticks;
};

struct psf_translator {
    struct trace *trace;
    struct plans plans;
    struct psf_objects objects;
    unsigned core_count;
    bool said_strings_are_missing;
    struct psf_core cores[PSF_MAX_CORES];
};

/* A record that has been found whole, and timed. */
struct timed_record {
    const uint8_t *bytes;
    uint64_t ticks;
    uint16_t core;
    uint16_t lost_before; /* by its core's counter */
};

bool psf_translator_init(struct psf_translator *translator, struct trace *trace);
void psf_translator_free(struct psf_translator *translator);

/* Starts afresh from a header, and fills in trace->info. `bytes` hold `entry_count` entries. */
void psf_translator_begin(struct psf_translator *translator, const struct psf_header *header,
                          const uint8_t *bytes, size_t entry_count);

/* Adds a `lost` event before this record. What was running on its core is then unknown. */
void psf_translate_loss(struct psf_translator *translator, const struct timed_record *record);

/* The rest of a translation, for a plan that `needs_more`. */
void psf_complete_event(struct psf_translator *translator, const struct plan *plan,
                        const uint8_t *record, struct trc_event *event);

static ALWAYS_INLINE struct trc_event *psf_translate(struct psf_translator *translator,
                                                     const uint8_t *record, unsigned core,
                                                     uint64_t ticks, struct psf_words words)
{
    struct trace *trace = translator->trace;
    struct trc_event *event = trace_add_event(trace, TRC_FROM_RECORDER, TRC_NO_NAME);
    struct plan *plan = plan_of(&translator->plans, psf_record_id(record, words));
    struct psf_object *object =
        psf_object_at(&translator->objects, plan_handle(plan, record, words));
    object->roles |= plan->roles;
    plan->was_used = true;

    trc_name contexts[2] = {translator->cores[core].context, object->name};
    event->context = translator->cores[core].context = contexts[plan->runs];
    event->object = contexts[1];
    event->ticks = ticks;
    event->core = (uint16_t)core;
    event->kind = plan->kind;
    event->flags = plan->flags;
    event->result = plan->result;
    event->arg_count = plan->arg_count;

    struct trc_arg *args = trace->next_arg;
    trace->next_arg += plan->arg_count;
    for (size_t i = 0; i < PLAN_USUAL_ARGS; i++)
        args[i] = plan_arg_read(&plan->args[i], record, words);
    if (UNLIKELY(plan->needs_more))
        psf_complete_event(translator, plan, record, event);
    return event;
}

/* The same, with any loss before it, for callers that are in no hurry. */
struct trc_event *psf_translate_timed(struct psf_translator *translator,
                                      const struct timed_record *record);

#endif

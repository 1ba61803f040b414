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
    struct id_map open_allocations; /* for Zephyr: the size asked for, plus one, by context */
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

/* Where one core's events go. A loop keeps it in registers, between psf_batch_cursor_load() and
 * _store().
 */
struct psf_batch_cursor {
    struct trc_event *event, *end;
    struct trc_arg *args;
    trc_name context;
    uint16_t core;
};

static ALWAYS_INLINE struct psf_batch_cursor
psf_batch_cursor_load(const struct psf_translator *translator, unsigned core)
{
    struct trace *trace = translator->trace;
    ptrdiff_t events = trace->events + BATCH_EVENTS - trace->next_event;
    ptrdiff_t args = trace->args + BATCH_ARGS - trace->next_arg;
    ptrdiff_t room = MIN(events, MAX(args, 0) / PLAN_USUAL_ARGS);
    return (struct psf_batch_cursor){trace->next_event, trace->next_event + room, trace->next_arg,
                                     translator->cores[core].context, (uint16_t)core};
}

/* Out of line, or gcc keeps the two pointers in one vector register throughout the loop. */
void psf_commit_events(struct psf_translator *translator, struct trc_event *event,
                       struct trc_arg *args);

static ALWAYS_INLINE void psf_batch_cursor_store(struct psf_translator *translator,
                                                 const struct psf_batch_cursor *cursor)
{
    psf_commit_events(translator, cursor->event, cursor->args);
    translator->cores[cursor->core].context = cursor->context;
}

static ALWAYS_INLINE void psf_translate(struct psf_translator *translator,
                                        struct psf_batch_cursor *cursor, const uint8_t *record,
                                        uint64_t ticks, struct psf_words words)
{
    if (UNLIKELY(cursor->event == cursor->end)) {
        psf_batch_cursor_store(translator, cursor);
        trace_deliver_batch(translator->trace);
        *cursor = psf_batch_cursor_load(translator, cursor->core);
    }
    struct plan *plan = plan_of(&translator->plans, psf_record_id(record, words));
    trc_name object =
        psf_object_use(&translator->objects, plan_handle(plan, record, words), plan->roles);
    plan->was_used = true;
    /* Without a branch, which could not be predicted. */
    cursor->context ^= (cursor->context ^ object) & plan->context_mask;

    struct trc_event *event = cursor->event++;
    *event = plan->event;
    event->ticks = ticks;
    event->args = cursor->args;
    event->context = cursor->context;
    event->object = object;
    event->core = cursor->core;
    for (size_t i = 0; i < PLAN_USUAL_ARGS; i++)
        cursor->args[i] = plan_arg_read(&plan->args[i], record, words);
    cursor->args += plan->event.arg_count;

    if (UNLIKELY(plan->needs_more)) {
        psf_batch_cursor_store(translator, cursor);
        psf_complete_event(translator, plan, record, event);
        *cursor = psf_batch_cursor_load(translator, cursor->core);
    }
}

/* The same for a single record, with any loss before it. Returns its event. */
struct trc_event *psf_translate_timed(struct psf_translator *translator,
                                      const struct timed_record *record);

#endif

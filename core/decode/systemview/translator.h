/* Turns the packets of one core into events. */
#ifndef TRC_DECODE_SYSTEMVIEW_TRANSLATOR_H
#define TRC_DECODE_SYSTEMVIEW_TRANSLATOR_H

#include "decode/running.h"
#include "decode/systemview/objects.h"

/* An event that the very next packet may add to: a task's name, or that a give failed. */
struct unfinished_event {
    struct systemview_object *object; /* null when there is none */
    const struct call_plan *plan;     /* null for the creation of a task */
};

/* How far a recording has come. Each start packet is compared with it, to notice a reset. */
struct systemview_run {
    bool has_started, is_stopped;
    bool is_starting; /* the packets that follow a start have not ended */
    bool has_switched;
    bool had_tasks; /* before the last start */
    bool has_tasks; /* since then */
    bool has_systime;
    uint64_t systime, systime_ticks;
    bool knows_drop_total;
    uint32_t drop_total;
};

struct systemview_translator {
    struct trace *trace;
    uint64_t ticks;
    unsigned core;
    bool is_one_of_several; /* cores in a file */
    struct running running;
    struct systemview_object *task; /* null when it is idle or unknown */
    trc_name idle, wait_kind;
    bool has_said_why; /* the running task is about to stop being ready */
    struct unfinished_event unfinished;
    struct systemview_run run;
    uint32_t frequency;

    const struct systemview_port *port; /* null when the kernel is unknown */
    char kernel[32], device[32];        /* as described, and cut short */
    bool has_returns;
    uint32_t gaps;
    bool has_created_mutex;  /* with the last call, in a port that does not say which it is */
    uint32_t heap_module_id; /* the first id of Espressif's heap tracing, or 0 */
    struct systemview_call unknown_task_call;
    struct systemview_call outer_create; /* FreeRTOS's first timer creates the timers' queue */
    /* By nesting. The first is for interrupts whose entry is not recorded. */
    struct systemview_call isr_calls[RUNNING_MAX_NESTING + 1];
    struct systemview_objects objects;
    struct call_plan plans[SYSTEMVIEW_FIRST_MODULE];
};

void systemview_translator_init(struct systemview_translator *translator, struct trace *trace);
void systemview_translator_free(struct systemview_translator *translator);

/* What follows is the whole stream of another core. */
void systemview_begin_core(struct systemview_translator *translator, unsigned core);

/* Translates packets for as long as they are whole, and returns how many bytes they took. */
size_t systemview_translate(struct systemview_translator *translator, const uint8_t *bytes,
                            size_t length);

/* Lets go of an event that waits for the next packet. */
void systemview_release(struct systemview_translator *translator);

/* Packets are missing here. */
void systemview_lose_track(struct systemview_translator *translator);

/* Adds an event at the present time, in the present context. */
static ALWAYS_INLINE struct trc_event *systemview_add(struct systemview_translator *translator,
                                                      trc_name kind, trc_name object)
{
    struct trc_event *event = trace_add_event(translator->trace, TRC_FROM_RECORDER, kind);
    event_set_ticks(event, translator->ticks);
    event_set_core(event, translator->core);
    event->context = translator->running.context;
    event->object = object;
    return event;
}

/* Whether the stream of an earlier core has given this packet already. */
static inline bool systemview_is_copy(const struct systemview_translator *translator)
{
    return translator->core && translator->port && translator->port->copies_to_each_core;
}

#endif

/* Turning the ring's records into events. scheduler.c follows what runs, and calls.c what it does.
 */
#ifndef TRC_DECODE_TRACEX_TRANSLATOR_H
#define TRC_DECODE_TRACEX_TRANSLATOR_H

#include "decode/running.h"
#include "decode/tracex/objects.h"
#include "decode/tracex/rules.h"

struct tracex_core {
    struct running running;
    bool knows_thread;
    uint32_t thread; /* that runs, or that an interrupt will return to; 0 when idle */
    bool has_choice;
    uint32_t choice; /* the thread that the kernel last chose to run next */
    struct tracex_signal isr_signal;
};

/* A rule with its words as names. */
struct tracex_plan {
    trc_name kind, flag;
    trc_name keys[4];
    uint8_t types[4]; /* of enum trc_arg_type */
};

struct tracex_translator {
    struct trace *trace;
    const struct tracex_ring *ring;
    struct tracex_objects objects;
    trc_name idle[TRACEX_MAX_CORES], startup, unmarked_isr;
    trc_name word_keys[4];
    struct id_map isr_names; /* by number */
    struct tracex_plan plans[TRACEX_KERNEL_IDS];
    struct tracex_core cores[TRACEX_MAX_CORES];

    /* The record that is being translated. */
    size_t index, end; /* records from `end` on are not looked at */
    struct tracex_record record;
    struct tracex_clock clock;
    struct tracex_core *core;
    struct tracex_object *caller; /* null in an interrupt, and at start-up */
};

/* Adds all of the ring's events, and its objects. `offset` is the header's place in the input. */
void tracex_translate(struct trace *trace, const struct tracex_ring *ring, size_t length,
                      uint64_t offset);

/* An event of the current record's time, core and context. */
struct trc_event *tracex_add_event(struct tracex_translator *translator, trc_name kind,
                                   trc_name object);

/* The event that the rule of a record describes, with its words as arguments. */
struct trc_event *tracex_add_planned_event(struct tracex_translator *translator,
                                           const struct tracex_record *record,
                                           enum trc_result result);

/* scheduler.c. These two come before and after the events of every record. */
void tracex_enter_record(struct tracex_translator *translator);
void tracex_leave_record(struct tracex_translator *translator);
void tracex_enter_isr(struct tracex_translator *translator);
void tracex_resume(struct tracex_translator *translator);
void tracex_suspend(struct tracex_translator *translator);

/* calls.c. */
void tracex_call(struct tracex_translator *translator);
/* The caller lends its priority to the holder of the mutex that it waits for, if that is less. */
void tracex_lend_priority(struct tracex_translator *translator, struct tracex_object *holder);
/* Settles how the thread's blocked call ends, as the current record resumes it. */
void tracex_end_wait(struct tracex_translator *translator, struct tracex_object *thread);
/* Adds the event for that end, once the thread runs again. */
void tracex_return_from_wait(struct tracex_translator *translator, struct tracex_object *thread);

#endif

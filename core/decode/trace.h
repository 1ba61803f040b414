/*
 * A trace being decoded: the meeting place of decoders, which add events to its batch, and of the
 * sink, which is handed each full batch and knows no wire format.
 */
#ifndef TRC_DECODE_TRACE_H
#define TRC_DECODE_TRACE_H

#include "base/event.h"
#include "base/message.h"
#include "decode/trace_info.h"
#include "target/target.h"

/* What a sink needs of the decoders. They may save the work for whatever it does not. */
enum need {
    NEED_ORDER = 1,      /* events sorted by time */
    NEED_TIMES = 2,      /* without it, no event waits for its timestamp */
    NEED_DETAILS = 4,    /* messages, and arguments outside the vocabulary */
    NEED_EACH_WRITE = 8, /* without it, most ITM writes are only added to `tallied_writes` */
    NEED_ALL_PORTS = 16, /* without it, only the raw writes to `options.port`, and gaps */
    NEED_WARNINGS = 32,  /* of a recorder's error, which a sink may rather tell of itself */
    NEED_TEXT = 64,      /* a stream of plain text, read as the writes of ITM port 0 */
    /*
     * Wire packets in place of events. `kind` is the packet's type and the arguments are its
     * fields, led by TRC_KEY_TRACE_ID where there is one. `ticks` holds its offset, and
     * TRC_HAS_TICKS is off.
     */
    NEED_PACKETS = 128,
    NEED_HALT_STATE = 256, /* `looks`, from a halted target; a recorder is then not required */

    NEEDS_OF_COUNTS = NEED_TIMES | NEED_ALL_PORTS | NEED_WARNINGS,
    NEEDS_OF_SCHEDULE = NEEDS_OF_COUNTS | NEED_ORDER | NEED_EACH_WRITE,
    NEEDS_OF_LISTING = NEEDS_OF_SCHEDULE | NEED_DETAILS, /* those of a new trace */
    NEEDS_OF_SUMMARY = NEEDS_OF_LISTING & ~NEED_WARNINGS,
    NEEDS_OF_CONSOLE = NEEDS_OF_LISTING | NEED_TEXT,
    NEEDS_OF_PORT = NEEDS_OF_CONSOLE & ~NEED_ALL_PORTS & ~NEED_TIMES,
    NEEDS_OF_PACKETS = NEEDS_OF_LISTING | NEED_PACKETS
};

struct sink {
    void (*consume)(struct sink *sink, const struct trc_event *events, size_t count);
    /* Optional. A live source has no more for now; it is called at least every 100 ms. */
    void (*idle)(struct sink *sink);
    /* Optional. The input has ended, and the job has not failed. */
    void (*finish)(struct sink *sink);
    void (*destroy)(struct sink *sink);
};

/* The `destroy` of a sink that is the first member of its only allocation. */
void sink_free(struct sink *sink);
/* Null when the job fails. */
struct sink *sink_ignoring_events(struct job *job);

/* What the user has said of the input. */
struct trace_options {
    const char *format;
    const char *metadata; /* the file that describes the records */
    uint64_t frequency;
    uint64_t itm_clock; /* of ITM timestamps alone, so a recorder on a port keeps its own rate */
    bool tpiu;
    bool has_trace_id;
    unsigned trace_id;
    /* "NAME=VALUE" for each --register, and for --etmcr, --etmidr and --etmccer. */
    const char *const *registers;
    size_t register_count;
    unsigned port;
    struct memory_range range; /* where the recorder lies; may be empty */
};

/* The arguments `port` and `trace_id` are below these. */
enum { ITM_PORT_COUNT = 256, TRACE_ID_COUNT = 128 };

enum { BATCH_EVENTS = 256, BATCH_ARGS = 1024, EVENT_MAX_ARGS = 128 };

/* What the decoder of one dump leaves for the next dump of a series. */
struct carried_state {
    void (*destroy)(struct carried_state *state);
};

struct trace {
    struct job *job;
    struct trace_options options;
    ARRAY_OF(const char *) used_options;
    unsigned needs; /* of enum need; the command sets it as it opens its sink */
    struct trace_info info;
    struct trc_names names;
    struct target *target; /* null in a trace that no command has made */
    struct looks *looks;   /* see kernel/looks.h; null unless the SOURCE is a halted target */

    bool is_endless; /* the source is live, so nothing may wait for its end */
    bool warned_of_recorder;
    struct review *review; /* from trace_state_clock() on */

    struct sink *sink;
    /* When set, it takes the batches to reorder or join them, and calls trace_pass() itself. */
    struct sink *stage;
    size_t old_records;            /* see struct continuation */
    struct carried_state *carried; /* may be null */

    /* Of the events passed to the sink so far, the batch that it is consuming included. */
    uint64_t event_count;
    bool has_time;
    uint64_t first_ticks, last_ticks;
    uint64_t damage_count;
    /* Of a stream: its bytes, those that damage made unreadable, and those of them at its end. */
    uint64_t stream_bytes, skipped_bytes, last_skipped_bytes;
    uint64_t tallied_writes; /* that the sink has not been handed; it takes them, and zeroes this */

    struct trc_event *next_event;
    struct trc_arg *next_arg;
    struct arena batch_memory;
    struct trc_event events[BATCH_EVENTS];
    struct trc_arg args[BATCH_ARGS + EVENT_MAX_ARGS];
};

/* Null when the job fails. The caller sets the sink, and destroys it. */
struct trace *trace_new(struct job *job);
void trace_free(struct trace *trace);

/*
 * Says that these members of `options` apply to this input; the user is warned of any others that
 * were given. `names` is a constant, and a pattern of the options' names, such as "tpiu,etm*".
 */
void trace_use_options(struct trace *trace, const char *names);

static inline bool trace_needs(const struct trace *trace, enum need need)
{
    return trace->needs & need;
}

/* A decoder says, before its first event, where its events will be from. */
static inline void trace_expect_source(struct trace *trace, enum trc_source source)
{
    trace->info.sources |= 1U << source;
}

static inline bool trace_may_have(const struct trace *trace, enum trc_source source)
{
    return !trace->info.sources || (trace->info.sources >> source & 1);
}

/* Hands the batch on, and polls the host. Decoders need not call it; long loops check job_ok(). */
void trace_deliver_batch(struct trace *trace);
/* The same, and then the sink has every event so far: none is kept back for review. */
void trace_deliver(struct trace *trace);
/* Forgets the events that have been added since the last batch was handed on. */
void trace_drop_batch(struct trace *trace);
/* Passes events on from a stage: to their review if there is one, and to the sink. */
void trace_pass(struct trace *trace, const struct trc_event *events, size_t count);
/* Gives events straight to the sink. */
void trace_send(struct trace *trace, const struct trc_event *events, size_t count);

/* Adds an event to the batch, and returns it zeroed. It may be filled in until the next is added.
 */
static ALWAYS_INLINE struct trc_event *trace_add_event(struct trace *trace, enum trc_source source,
                                                       trc_name kind)
{
    if (UNLIKELY(trace->next_event == trace->events + BATCH_EVENTS ||
                 trace->next_arg >= trace->args + BATCH_ARGS))
        trace_deliver_batch(trace);
    struct trc_event *event = trace->next_event++;
    *event = (struct trc_event){.args = trace->next_arg, .kind = kind, .source = (uint16_t)source};
    return event;
}

static ALWAYS_INLINE void event_set_ticks(struct trc_event *event, uint64_t ticks)
{
    event->ticks = ticks;
    event->flags |= TRC_HAS_TICKS;
}

static ALWAYS_INLINE void event_set_core(struct trc_event *event, unsigned core)
{
    event->core = (uint16_t)core;
    event->flags |= TRC_HAS_CORE;
}

/* Adds to the newest event. Arguments beyond EVENT_MAX_ARGS are dropped. */
static ALWAYS_INLINE void event_add_arg(struct trace *trace, struct trc_event *event,
                                        struct trc_arg arg)
{
    if (LIKELY(event->arg_count < EVENT_MAX_ARGS)) {
        *trace->next_arg++ = arg;
        event->arg_count++;
    }
}

/* For every type that is kept in `number`, signed ones included. */
static ALWAYS_INLINE void event_add(struct trace *trace, struct trc_event *event, trc_name key,
                                    enum trc_arg_type type, uint64_t number)
{
    event_add_arg(trace, event, (struct trc_arg){key, type, {number}});
}

/* These two copy the text. */
void event_add_text(struct trace *trace, struct trc_event *event, trc_name key, const void *text,
                    size_t length);
/* Returns room for the format's values, which the caller fills in; null if there are none. */
struct trc_arg *event_set_message(struct trace *trace, struct trc_event *event, const void *text,
                                  size_t length, size_t value_count, unsigned word_bits);

/* Adds a `damage` event, and warns of the first few. It has no time unless the caller sets one. */
PRINTF_LIKE(4)
struct trc_event *trace_add_damage(struct trace *trace, enum trc_source source, uint64_t offset,
                                   const char *format, ...);

/* Adds a `lost` event. `count` is 0 when unknown; `reason` may be null. */
struct trc_event *trace_add_loss(struct trace *trace, enum trc_source source, uint64_t count,
                                 const char *reason);

/* Takes the trace's own clock rate, unless the user gave one. */
void trace_set_frequency(struct trace *trace, uint64_t frequency);

/* A recorder's decoder calls this before its first event, to have its clock checked. */
void trace_state_clock(struct trace *trace, const struct clock_facts *facts);

/* Sets or replaces a line of `trc info`. For text, give a name. */
void trace_set_fact(struct trace *trace, const char *key, enum trc_arg_type type, uint64_t number);

/* Warns why a stream is empty or noise, with the next step, and keeps that for `trc info`. */
PRINTF_LIKE(2) void trace_diagnose(struct trace *trace, const char *format, ...);

#endif

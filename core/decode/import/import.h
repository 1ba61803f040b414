/* What the readers of Perfetto and FXT share, so that both give the same events. */
#ifndef TRC_DECODE_IMPORT_IMPORT_H
#define TRC_DECODE_IMPORT_IMPORT_H

#include "decode/import/threads.h"

/* Keys of arguments beyond the vocabulary. The exporter reads them back. */
struct import_keys {
    trc_name category, process, pid, tid, async, track_name, series, preempted;
};

struct import_keys import_keys_in(struct trc_names *names);

struct importer {
    struct trace *trace;
    enum trc_source source;
    bool details; /* somebody will look at messages and at every argument */
    struct sorter *sorter;
    struct threads threads;
    struct import_keys keys;
};

/* The time of an event, by the clock of trace->info.frequency and exactly. */
struct stamp {
    uint64_t ticks, ns;
};

/* Where a slice, an instant, a counter or a flow lies. */
struct track_place {
    uint64_t track;
    thread_id thread;
    process_id process;
    trc_name track_name;
    bool async; /* the track is not a thread's own */
};

/* Close it even if this fails. */
bool import_open(struct importer *import, struct trace *trace, enum trc_source source);
void import_close(struct importer *import);

/* Passes on the events that are held back for sorting: at the end, or when live input is silent. */
void import_finish(struct importer *import);
void import_flush(struct importer *import);

/*
 * Ids for tracks that the trace does not number itself. They lie between 2^51 and 2^53: clear of
 * the small ids that people choose, and exact in any reader of JSON.
 */
static inline uint64_t import_keyed_track(uint64_t key)
{
    return UINT64_C(1) << 52 | key >> 12;
}

static inline struct track_place import_thread_place(const struct importer *import,
                                                     thread_id thread)
{
    uint64_t track = import->source == TRC_FROM_FXT ? thread : UINT64_C(1) << 51 | thread;
    return (struct track_place){track, thread, threads_get(&import->threads, thread)->process};
}

static ALWAYS_INLINE struct trc_event *import_add_event(struct importer *import, trc_name kind,
                                                        struct stamp stamp, thread_id thread)
{
    struct trc_event *event = trace_add_event(import->trace, import->source, kind);
    event->ticks = stamp.ticks;
    event->ns = stamp.ns;
    event->flags = TRC_HAS_TICKS | TRC_HAS_NS;
    event->context = threads_get(&import->threads, thread)->name;
    return event;
}

void import_describe_place(struct importer *import, struct trc_event *event,
                           const struct track_place *place);

static ALWAYS_INLINE struct trc_event *import_add_on_track(struct importer *import, trc_name kind,
                                                           struct stamp stamp,
                                                           const struct track_place *place,
                                                           trc_name name)
{
    struct trc_event *event = import_add_event(import, kind, stamp, place->thread);
    event->object = name;
    event_add(import->trace, event, TRC_KEY_TRACK, TRC_ARG_UNSIGNED, place->track);
    if (import->details)
        import_describe_place(import, event, place);
    return event;
}

/* Adds a name as an argument, if there is one. */
void import_add_name(struct importer *import, struct trc_event *event, trc_name key, trc_name name);

/* The key for an argument that the trace names: with "_" after it, if it would hide one of ours. */
trc_name import_free_key(struct importer *import, const struct trc_event *event, trc_name key);

struct trc_event *import_add_switch(struct importer *import, struct stamp stamp, unsigned core,
                                    thread_id next, bool preempted);
struct trc_event *import_add_wakeup(struct importer *import, struct stamp stamp, unsigned core,
                                    thread_id waker, thread_id woken);
struct trc_event *import_add_log(struct importer *import, struct stamp stamp, thread_id thread,
                                 const void *text, size_t length);

/* One of a counter's several values, which `value` names. */
void import_add_series(struct importer *import, struct stamp stamp, struct track_place place,
                       trc_name name, uint64_t counter_id, struct trc_arg value);

/* `stamp` may be null. */
struct trc_event *import_add_loss(struct importer *import, const struct stamp *stamp,
                                  uint64_t count, const char *reason);

/* For NEED_PACKETS. */
struct trc_event *import_add_packet(struct importer *import, const char *type, uint64_t offset,
                                    uint64_t size);

#endif

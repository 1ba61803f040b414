/* The events that Perfetto and FXT have in common. */
#include "decode/import/import.h"

#include <stdio.h>

enum { MAX_RENAMED_KEY = 256 };

struct import_keys import_keys_in(struct trc_names *names)
{
    struct import_keys keys;
    keys.category = names_add_string(names, "category");
    keys.process = names_add_string(names, "process");
    keys.pid = names_add_string(names, "pid");
    keys.tid = names_add_string(names, "tid");
    keys.async = names_add_string(names, "async");
    keys.track_name = names_add_string(names, "track_name");
    keys.series = names_add_string(names, "series");
    keys.preempted = names_add_string(names, "preempted");
    return keys;
}

bool import_open(struct importer *import, struct trace *trace, enum trc_source source)
{
    *import = (struct importer){trace, source, trace_needs(trace, NEED_DETAILS)};
    import->keys = import_keys_in(&trace->names);
    trace_expect_source(trace, source);
    trace->info.is_unsorted = !trace_needs(trace, NEED_ORDER);
    if (trace_needs(trace, NEED_ORDER) && !trace_needs(trace, NEED_PACKETS))
        import->sorter = sorter_open(trace, SORTER_USUAL_LIMITS);
    return threads_init(&import->threads, trace, import->sorter) && job_ok(trace->job);
}

void import_close(struct importer *import)
{
    threads_free(&import->threads);
    sorter_close(import->sorter);
}

void import_finish(struct importer *import)
{
    if (import->sorter)
        sorter_release(import->sorter);
}

void import_flush(struct importer *import)
{
    /* A pipe that only pauses will end, and can then be sorted whole. */
    if (import->trace->is_endless)
        import_finish(import);
}

void import_add_name(struct importer *import, struct trc_event *event, trc_name key, trc_name name)
{
    if (name)
        event_add(import->trace, event, key, TRC_ARG_NAME, name);
}

void import_describe_place(struct importer *import, struct trc_event *event,
                           const struct track_place *place)
{
    if (place->async && event->kind != TRC_COUNTER)
        event_add(import->trace, event, import->keys.async, TRC_ARG_BOOL, true);
    import_add_name(import, event, import->keys.track_name, place->track_name);
    if (place->process) {
        const struct thread *process = threads_get(&import->threads, place->process);
        import_add_name(import, event, import->keys.process, process->name);
        event_add(import->trace, event, import->keys.pid, TRC_ARG_UNSIGNED, process->number);
    }
    if (place->thread && !place->async)
        event_add(import->trace, event, import->keys.tid, TRC_ARG_UNSIGNED,
                  threads_get(&import->threads, place->thread)->number);
}

static bool is_ours(const struct import_keys *keys, trc_name key)
{
    return key == TRC_KEY_TRACK || key == TRC_KEY_DUR_NS || key == keys->process ||
           key == keys->pid || key == keys->tid || key == keys->async || key == keys->track_name;
}

trc_name import_free_key(struct importer *import, const struct trc_event *event, trc_name key)
{
    struct trc_names *names = &import->trace->names;
    if (key && !is_ours(&import->keys, key) && !event_arg(event, key))
        return key;
    char text[MAX_RENAMED_KEY + 16];
    const char *wanted = names_label(names, key);
    snprintf(text, sizeof text, "%.*s_", MAX_RENAMED_KEY, wanted);
    key = names_add_string(names, text);
    if (!event_arg(event, key))
        return key;
    snprintf(text, sizeof text, "%.*s_%u", MAX_RENAMED_KEY, wanted, (unsigned)event->arg_count);
    return names_add_string(names, text);
}

static struct trc_event *add_scheduling(struct importer *import, trc_name kind, struct stamp stamp,
                                        unsigned core, thread_id running)
{
    struct trc_event *event = import_add_event(import, kind, stamp, running);
    event_set_core(event, core);
    import->trace->info.cores = MAX(import->trace->info.cores, event->core + 1U);
    return event;
}

struct trc_event *import_add_switch(struct importer *import, struct stamp stamp, unsigned core,
                                    thread_id next, bool preempted)
{
    struct trc_event *event = add_scheduling(import, TRC_TASK_SWITCH, stamp, core, next);
    event->object = event->context;
    event_add(import->trace, event, TRC_KEY_NEXT_PID, TRC_ARG_UNSIGNED,
              threads_get(&import->threads, next)->number);
    event_add(import->trace, event, import->keys.preempted, TRC_ARG_BOOL, preempted);
    return event;
}

struct trc_event *import_add_wakeup(struct importer *import, struct stamp stamp, unsigned core,
                                    thread_id waker, thread_id woken)
{
    struct trc_event *event = add_scheduling(import, TRC_TASK_READY, stamp, core, waker);
    event->object = threads_get(&import->threads, woken)->name;
    return event;
}

struct trc_event *import_add_log(struct importer *import, struct stamp stamp, thread_id thread,
                                 const void *text, size_t length)
{
    struct trc_event *event = import_add_event(import, TRC_LOG, stamp, thread);
    if (import->details && length)
        event_set_message(import->trace, event, text, length, 0, 0);
    return event;
}

void import_add_series(struct importer *import, struct stamp stamp, struct track_place place,
                       trc_name name, uint64_t counter_id, struct trc_arg value)
{
    trc_name series = value.key;
    uint64_t key = hash_pair((uint64_t)name << 32 | series, counter_id);
    place.track = import_keyed_track(hash_pair(key, place.process));
    struct trc_event *event = import_add_on_track(import, TRC_COUNTER, stamp, &place, name);
    event_add(import->trace, event, TRC_KEY_VALUE, value.type, value.value.number);
    if (series != TRC_KEY_VALUE)
        import_add_name(import, event, import->keys.series, series);
}

struct trc_event *import_add_loss(struct importer *import, const struct stamp *stamp,
                                  uint64_t count, const char *reason)
{
    struct trc_event *event = trace_add_loss(import->trace, import->source, count, reason);
    if (stamp) {
        event->ticks = stamp->ticks;
        event->ns = stamp->ns;
        event->flags |= TRC_HAS_TICKS | TRC_HAS_NS;
    }
    return event;
}

struct trc_event *import_add_packet(struct importer *import, const char *type, uint64_t offset,
                                    uint64_t size)
{
    trc_name kind = names_add_string(&import->trace->names, type);
    struct trc_event *event = trace_add_event(import->trace, import->source, kind);
    event->ticks = offset;
    event_add(import->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, size);
    return event;
}

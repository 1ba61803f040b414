/* FXT records of what happened: events, scheduling and logs. */
#include "decode/fxt/readers.h"

/* What the word after an event's arguments holds. */
enum last_word { NO_WORD, COUNTER_ID, END_TIME, ASYNC_ID, FLOW_ID };

static const struct event_rule {
    trc_name kind;
    enum last_word last_word;
} event_rules[16] = {
    [FXT_INSTANT] = {TRC_INSTANT, NO_WORD},        [FXT_COUNTER] = {TRC_COUNTER, COUNTER_ID},
    [FXT_BEGIN] = {TRC_SLICE_BEGIN, NO_WORD},      [FXT_END] = {TRC_SLICE_END, NO_WORD},
    [FXT_COMPLETE] = {TRC_SLICE, END_TIME},        [FXT_ASYNC_BEGIN] = {TRC_SLICE_BEGIN, ASYNC_ID},
    [FXT_ASYNC_INSTANT] = {TRC_INSTANT, ASYNC_ID}, [FXT_ASYNC_END] = {TRC_SLICE_END, ASYNC_ID},
    [FXT_FLOW_BEGIN] = {TRC_FLOW_BEGIN, FLOW_ID},  [FXT_FLOW_STEP] = {TRC_FLOW_STEP, FLOW_ID},
    [FXT_FLOW_END] = {TRC_FLOW_END, FLOW_ID},
};

/* Each numeric argument is a series of its own. */
static void add_counters(struct fxt_state *state, struct stamp stamp, struct track_place place,
                         trc_name name, uint64_t id, const struct fxt_args *args)
{
    for (size_t i = 0; i < args->count; i++) {
        struct trc_arg value;
        if (fxt_arg_as_number(state, &args->items[i], &value))
            import_add_series(&state->import, stamp, place, name, id, value);
    }
}

bool fxt_read_event(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    struct importer *import = &state->import;
    const struct event_rule *rule = &event_rules[record_bits(record, 16, 19)];
    if (!rule->kind)
        return fxt_read_unknown(record);
    uint64_t ticks = cursor_u64(&record->body);
    struct fxt_thread thread = record_thread(record, record_bits(record, 24, 31));
    struct fxt_string category = record_string(record, &record->body, record_bits(record, 32, 47));
    struct fxt_string label = record_string(record, &record->body, record_bits(record, 48, 63));
    struct fxt_args args;
    record_args(record, record_bits(record, 20, 23), &args);
    uint64_t last_word = rule->last_word == NO_WORD ? 0 : cursor_u64(&record->body);
    if (!record_is_sound(record))
        return false;

    struct stamp stamp = fxt_stamp(state, ticks);
    struct track_place place = import_thread_place(import, fxt_thread_id(state, thread));
    trc_name name = fxt_name(state, label);
    if (rule->last_word == COUNTER_ID) {
        add_counters(state, stamp, place, name, last_word, &args);
        return true;
    }
    if (rule->last_word == END_TIME && last_word < ticks) {
        trace_add_damage(import->trace, TRC_FROM_FXT, record->offset,
                         "a slice ends before it starts");
        return true;
    }
    if (rule->last_word == ASYNC_ID) {
        place.track = import_keyed_track(hash_pair(0, last_word));
        place.async = true;
    }
    struct trc_event *event = import_add_on_track(import, rule->kind, stamp, &place, name);
    if (rule->last_word == END_TIME)
        event_add(import->trace, event, TRC_KEY_DUR_NS, TRC_ARG_UNSIGNED,
                  fxt_stamp(state, last_word).ns - stamp.ns);
    else if (rule->last_word == FLOW_ID)
        event_add(import->trace, event, TRC_KEY_FLOW, TRC_ARG_UNSIGNED, last_word);
    if (import->details) {
        import_add_name(import, event, import->keys.category, fxt_name(state, category));
        fxt_add_args(state, event, &args);
    }
    return true;
}

/* Zircon leaves a thread that it preempts in the running state. */
static bool stays_runnable(uint32_t state)
{
    return state == FXT_STATE_NEW || state == FXT_STATE_RUNNING;
}

static bool read_legacy_switch(struct fxt_record *record, uint64_t ticks)
{
    struct fxt_state *state = record->state;
    record_thread(record, record_bits(record, 28, 35));
    struct fxt_thread incoming = record_thread(record, record_bits(record, 36, 43));
    if (!record_is_sound(record))
        return false;
    struct trc_event *event = import_add_switch(
        &state->import, fxt_stamp(state, ticks), record_bits(record, 16, 23),
        fxt_thread_id(state, incoming), stays_runnable(record_bits(record, 24, 27)));
    event_add(state->import.trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED,
              record_bits(record, 52, 59));
    return true;
}

bool fxt_read_scheduling(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    struct threads *threads = &state->import.threads;
    uint32_t type = record_bits(record, 60, 63);
    if (type > FXT_WAKEUP)
        return fxt_read_unknown(record);
    uint64_t ticks = cursor_u64(&record->body);
    if (type == FXT_LEGACY_SWITCH)
        return read_legacy_switch(record, ticks);

    if (type == FXT_SWITCH)
        cursor_take(&record->body, FXT_WORD);
    uint64_t tid = cursor_u64(&record->body);
    struct fxt_args args;
    record_args(record, record_bits(record, 16, 19), &args);
    if (!record_is_sound(record) || (record->doubted && record_bits(record, 40, 59)))
        return false;

    unsigned core = record_bits(record, 20, 35);
    struct stamp stamp = fxt_stamp(state, ticks);
    thread_id thread = threads_on_core(threads, tid, core);
    struct trc_event *event;
    if (type == FXT_SWITCH) {
        event = import_add_switch(&state->import, stamp, core, thread,
                                  stays_runnable(record_bits(record, 36, 39)));
    } else {
        const struct fxt_arg *waker = fxt_find_arg(state, &args, "waker");
        event = import_add_wakeup(&state->import, stamp, core,
                                  waker ? threads_by_tid(threads, waker->number) : 0, thread);
    }
    fxt_add_args(state, event, &args);
    return true;
}

bool fxt_read_log(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    uint64_t ticks = cursor_u64(&record->body);
    struct fxt_thread thread = record_thread(record, record_bits(record, 32, 39));
    struct fxt_string text =
        record_string(record, &record->body, FXT_INLINE_STRING | record_bits(record, 16, 30));
    if (!record_is_sound(record))
        return false;
    import_add_log(&state->import, fxt_stamp(state, ticks), fxt_thread_id(state, thread),
                   text.bytes, text.length);
    return true;
}

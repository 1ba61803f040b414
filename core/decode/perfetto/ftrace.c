/* A bundle of one core's kernel events: plain ones, and the compact form of the scheduler's. */
#include "decode/perfetto/packet.h"

/* Any higher bit of a task's state says only that it was preempted. */
enum { SLEEPING_STATES = 0xff };

struct bundle {
    struct perfetto_state *state;
    struct clock *clock;
    unsigned core;
    bool follows_loss; /* which is reported at the time of its first event */
};

/* A switch or a waking. */
struct scheduling {
    uint64_t time, tid, priority, old_state;
    struct proto_field name;
};

static struct stamp stamp_of(struct bundle *bundle, uint64_t time)
{
    struct importer *import = bundle->state->import;
    struct stamp stamp =
        perfetto_stamp(bundle->state, clocks_convert(&bundle->state->clocks, bundle->clock, time));
    if (UNLIKELY(bundle->follows_loss)) {
        bundle->follows_loss = false;
        struct trc_event *event = import_add_loss(import, &stamp, 0, "the kernel's buffer overran");
        event_set_core(event, bundle->core);
    }
    return stamp;
}

static thread_id thread_named(const struct bundle *bundle, uint64_t tid, struct proto_field name)
{
    struct threads *threads = &bundle->state->import->threads;
    thread_id thread = threads_on_core(threads, (uint32_t)tid, bundle->core);
    threads_rename(threads, thread, name.bytes, name.length);
    return thread;
}

static void add_priority(const struct bundle *bundle, struct trc_event *event, uint64_t priority)
{
    event_add(bundle->state->import->trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED,
              (uint64_t)sign_extend(priority, 32));
}

static void add_switch(struct bundle *bundle, const struct scheduling *next)
{
    struct importer *import = bundle->state->import;
    thread_id thread = thread_named(bundle, next->tid, next->name);
    id_map_set(import->trace->job, &bundle->state->running_by_core, bundle->core, thread);
    struct trc_event *event = import_add_switch(import, stamp_of(bundle, next->time), bundle->core,
                                                thread, !(next->old_state & SLEEPING_STATES));
    add_priority(bundle, event, next->priority);
}

static void add_waking(struct bundle *bundle, const struct scheduling *woken, thread_id waker)
{
    thread_id thread = thread_named(bundle, woken->tid, woken->name);
    struct trc_event *event = import_add_wakeup(
        bundle->state->import, stamp_of(bundle, woken->time), bundle->core, waker, thread);
    add_priority(bundle, event, woken->priority);
}

static bool is_waking(uint32_t id)
{
    return id == FTRACE_SCHED_WAKING || id == FTRACE_SCHED_WAKEUP || id == FTRACE_SCHED_WAKEUP_NEW;
}

static void read_event(struct bundle *bundle, struct wire event)
{
    uint64_t time = 0, tid = 0;
    struct proto_field what = {0}, of[SWITCH_FIELDS];
    for (struct proto_field field; wire_next(&event, &field);) {
        if (field.id == FTRACE_TIMESTAMP)
            time = field.number;
        else if (field.id == FTRACE_TID)
            tid = field.number;
        else if (field.type == WIRE_BYTES)
            what = field;
    }
    if (what.id != FTRACE_PRINT && what.id != FTRACE_SCHED_SWITCH && !is_waking(what.id) &&
        what.id != FTRACE_TASK_NEWTASK && what.id != FTRACE_TASK_RENAME) {
        bundle->state->unknown_ftrace_events++;
        return;
    }
    WIRE_GATHER(wire_within(event, what), of);
    if (*event.broken)
        return;
    if (what.id == FTRACE_SCHED_SWITCH) {
        thread_named(bundle, of[SWITCH_OLD_TID].number, of[SWITCH_OLD_NAME]);
        add_switch(bundle,
                   &(struct scheduling){time, of[SWITCH_TID].number, of[SWITCH_PRIORITY].number,
                                        of[SWITCH_OLD_STATE].number, of[SWITCH_NAME]});
    } else if (what.id == FTRACE_PRINT) {
        read_atrace(bundle->state->import, stamp_of(bundle, time), bundle->core,
                    thread_named(bundle, tid, (struct proto_field){0}), of[PRINT_TEXT]);
    } else if (is_waking(what.id)) {
        add_waking(bundle,
                   &(struct scheduling){time, of[WAKING_TID].number, of[WAKING_PRIORITY].number, 0,
                                        of[WAKING_NAME]},
                   thread_named(bundle, tid, (struct proto_field){0}));
    } else {
        thread_named(bundle, of[TASK_TID].number,
                     of[what.id == FTRACE_TASK_RENAME ? RENAME_NEW_NAME : NEWTASK_NAME]);
    }
}

/* Parallel arrays, which give a row at a time. */
struct columns {
    struct wire_numbers times, tids, priorities, names, old_states;
    struct scheduling row;
    bool has_row;
};

static struct columns columns_of(struct wire compact, uint32_t times, uint32_t tids,
                                 uint32_t priorities, uint32_t names)
{
    return (struct columns){
        wire_numbers(compact, times, WIRE_VARINT), wire_numbers(compact, tids, WIRE_VARINT),
        wire_numbers(compact, priorities, WIRE_VARINT), wire_numbers(compact, names, WIRE_VARINT)};
}

static void next_row(const struct perfetto_state *state, struct columns *columns)
{
    struct scheduling *row = &columns->row;
    uint64_t delta = 0, name = 0;
    columns->has_row = wire_next_number(&columns->times, &delta);
    if (!columns->has_row)
        return;
    row->time += delta;
    columns->has_row =
        wire_next_number(&columns->tids, &row->tid) &&
        wire_next_number(&columns->priorities, &row->priority) &&
        wire_next_number(&columns->names, &name) && name < state->bundle_names.count &&
        (!columns->old_states.id || wire_next_number(&columns->old_states, &row->old_state));
    if (columns->has_row)
        row->name = state->bundle_names.items[name];
    else
        *columns->times.message.broken = true;
}

static bool bundle_has_room(struct job *job, size_t rows)
{
    return rows < PERFETTO_MAX_BUNDLE_ROWS ||
           job_fail(job, TRC_BAD_INPUT, "an ftrace bundle holds more than %d events or names",
                    PERFETTO_MAX_BUNDLE_ROWS);
}

/* The two kinds are taken in order of time, because whoever is running does the waking. */
static void read_compact(struct bundle *bundle, struct wire compact)
{
    struct perfetto_state *state = bundle->state;
    struct job *job = state->import->trace->job;
    struct wire rest = compact;
    state->bundle_names.count = 0;
    for (struct proto_field name, *kept; wire_find(&rest, COMPACT_NAMES, &name); *kept = name) {
        if (!bundle_has_room(job, state->bundle_names.count))
            return;
        kept = ARRAY_PUSH(job, &state->bundle_names);
        if (!kept)
            return;
    }
    struct columns switches = columns_of(compact, COMPACT_SWITCH_TIME, COMPACT_SWITCH_TID,
                                         COMPACT_SWITCH_PRIORITY, COMPACT_SWITCH_NAME);
    struct columns wakings = columns_of(compact, COMPACT_WAKING_TIME, COMPACT_WAKING_TID,
                                        COMPACT_WAKING_PRIORITY, COMPACT_WAKING_NAME);
    switches.old_states = wire_numbers(compact, COMPACT_SWITCH_OLD_STATE, WIRE_VARINT);
    next_row(state, &switches);
    next_row(state, &wakings);
    for (size_t rows = 0; (switches.has_row || wakings.has_row) && job_ok(job); rows++) {
        if (!bundle_has_room(job, rows))
            return;
        if (switches.has_row && (!wakings.has_row || switches.row.time <= wakings.row.time)) {
            add_switch(bundle, &switches.row);
            next_row(state, &switches);
        } else {
            add_waking(bundle, &wakings.row, id_map_get(&state->running_by_core, bundle->core));
            next_row(state, &wakings);
        }
    }
}

/* A kernel too old to trace by BOOTTIME uses another clock, and each bundle reads both. */
static struct clock *clock_of(struct perfetto_state *state, const struct sequence *sequence,
                              const struct proto_field *fields)
{
    uint64_t which = fields[BUNDLE_CLOCK].number;
    clock_key key = which == FTRACE_CLOCK_BOOT ? CLOCK_ID_BOOTTIME
                    : which == FTRACE_CLOCK_MONOTONIC_RAW
                        ? CLOCK_ID_MONOTONIC_RAW
                        : clock_key_of(CLOCK_ID_FIRST_SCOPED, sequence->id);
    if (which != FTRACE_CLOCK_BOOT && fields[BUNDLE_FTRACE_TIME].id) {
        struct clock_reading both[] = {{key, fields[BUNDLE_FTRACE_TIME].number},
                                       {CLOCK_ID_BOOTTIME, fields[BUNDLE_BOOT_TIME].number}};
        clocks_add_snapshot(&state->clocks, both, COUNT_OF(both));
    }
    return clocks_find(&state->clocks, key);
}

void read_ftrace_bundle(struct perfetto_state *state, const struct sequence *sequence,
                        struct wire message)
{
    struct importer *import = state->import;
    struct proto_field fields[BUNDLE_FIELDS];
    WIRE_GATHER(message, fields);
    if (fields[BUNDLE_CPU].number > UINT16_MAX) {
        *message.broken = true;
        return;
    }
    struct bundle bundle = {state, clock_of(state, sequence, fields),
                            (unsigned)fields[BUNDLE_CPU].number, fields[BUNDLE_LOST_EVENTS].number};
    import->trace->info.low_priority_number_wins = true;
    if (bundle.follows_loss)
        id_map_set(import->trace->job, &state->running_by_core, bundle.core, 0);
    read_compact(&bundle, wire_within(message, fields[BUNDLE_COMPACT_SCHED]));

    struct wire rest = message;
    for (struct proto_field field; wire_find(&rest, BUNDLE_EVENTS, &field);) {
        bool broken = false;
        read_event(&bundle, wire_over(field.bytes, field.length, &broken));
        *message.broken |= broken;
    }
    if (bundle.follows_loss)
        event_set_core(import_add_loss(import, NULL, 0, "the kernel's buffer overran"),
                       bundle.core);
}

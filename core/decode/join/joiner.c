/* Holds the events of a dump, finds the seam with the one before, and passes on the rest. */
#include "decode/join/joiner.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/id_map.h"
#include "decode/join/seam.h"
#include "trc/vocabulary.h"

#define JOIN_MAX_HELD (256 * MIB)

struct joined_buffer {
    struct seam seam;
    uint64_t shift;   /* the sum of its seams' shifts in this run */
    trc_name context; /* at the end of the dump before, until this dump shows its own */
};

/* Where the ticks of one run of the target lie in the joined trace. */
struct run_clock {
    uint64_t first_ticks, joined_ticks;
    uint64_t frequency;
    bool awaits_first_event;
};

struct joiner {
    struct sink stage;
    struct trace *trace;
    size_t dump_count;
    bool first_wrapped;
    uint64_t session;
    bool has_new_session; /* since the dump before */
    uint64_t frequency; /* the first that a dump stated, which the trace may since have corrected */

    struct dump_events dump;
    struct arena held;
    size_t held_size;

    /* Of the dump before. */
    const struct format *format;
    struct bytes recorder;
    struct lane_tail tails[SEAM_LANES];
    struct id_map names; /* of the objects in its table, by identity */

    struct joined_buffer lanes[SEAM_LANES];
    struct run_clock clock;
    uint64_t last_ticks;
    bool has_ticks;
};

static void hold_events(struct sink *stage, const struct trc_event *events, size_t count)
{
    struct joiner *joiner = CONTAINER_OF(stage, struct joiner, stage);
    struct job *job = joiner->trace->job;
    for (size_t i = 0; i < count; i++) {
        size_t size = event_copy_size(&events[i]);
        joiner->held_size += size;
        if (joiner->held_size > JOIN_MAX_HELD) {
            job_fail(job, TRC_BAD_INPUT,
                     "a dump has too many events to join (over %zu MiB); read each by itself",
                     JOIN_MAX_HELD / MIB);
            return;
        }
        void *room = arena_take(job, &joiner->held, size);
        struct held_event *place = room ? ARRAY_PUSH(job, &joiner->dump.events) : NULL;
        if (!place)
            return;
        place->event = event_copy(room, &events[i]);
    }
}

struct joiner *joiner_new(struct trace *trace)
{
    struct joiner *joiner = job_alloc(trace->job, 1, sizeof *joiner);
    if (joiner) {
        joiner->stage.consume = hold_events;
        joiner->trace = trace;
        joiner->dump.names = &trace->names;
    }
    return joiner;
}

void joiner_free(struct joiner *joiner)
{
    if (!joiner)
        return;
    free(joiner->dump.events.items);
    arena_free(&joiner->held);
    free(joiner->recorder.items);
    id_map_free(&joiner->names);
    free(joiner);
}

static void decode_and_hold(struct joiner *joiner, const struct recorder_image *image)
{
    struct trace *trace = joiner->trace;
    arena_reset(&joiner->held);
    joiner->held_size = joiner->dump.events.count = 0;

    trace_deliver(trace);
    uint64_t frequency = trace->info.frequency;
    trace->info.objects.count = 0;
    trace->info.recorder_error = TRC_NO_NAME;
    trace->info.wrapped = trace->info.stopped_when_full = false;
    trace->stage = &joiner->stage;
    recorder_image_decode(image, trace);
    trace_deliver(trace);
    trace->stage = NULL;

    joiner->dump.wrapped = trace->info.wrapped;
    if (!joiner->dump_count)
        joiner->first_wrapped = trace->info.wrapped;
    trace->info.wrapped = joiner->first_wrapped;
    /* The joined trace keeps the first rate that it learns. */
    joiner->clock.frequency = trace->info.frequency;
    if (!joiner->frequency)
        joiner->frequency = trace->info.frequency;
    if (frequency)
        trace->info.frequency = frequency;
}

static struct continuation compare_bytes(struct joiner *joiner, const struct recorder_image *image)
{
    const struct recorder *recorder = image->format->recorder;
    size_t size = MIN(image->extent.size, image->bytes.count - image->marker_at);
    bool is_alike = image->format == joiner->format && size == joiner->recorder.count;
    const uint8_t *bytes = image->bytes.items + image->marker_at;
    joiner->dump.is_unchanged = is_alike && size && !memcmp(joiner->recorder.items, bytes, size);
    struct continuation continuation = {0};
    if (recorder->continue_series)
        continuation =
            recorder->continue_series(is_alike ? joiner->recorder.items : NULL, bytes, size);
    continuation.is_new_run |= !is_alike;
    return continuation;
}

static struct seam find_seam(const struct joiner *joiner, unsigned lane,
                             struct continuation continuation)
{
    const struct lane_tail *tail = &joiner->tails[lane];
    if (continuation.has_seam)
        return (struct seam){.kind = !lane && continuation.has_gap ? SEAM_GAP : SEAM_OVERLAP,
                             .shift = continuation.seam_shift};
    /* Only the first lane is known to have wrapped when the dump has. */
    if (!tail->count)
        return (struct seam){.kind = !lane && joiner->dump.wrapped ? SEAM_GAP : SEAM_OVERLAP};

    struct seam seam = seam_find(&joiner->dump, lane, tail, lane ? 0 : continuation.clock_shift);
    if (seam.kind == SEAM_CONFLICT && continuation.lacks_timer_laps && joiner->dump.wrapped) {
        uint64_t behind = lane_tail_last_ticks(tail) - seam.first_ticks;
        seam = (struct seam){.kind = SEAM_GAP, .shift = (behind | UINT32_MAX) + 1};
    }
    /* A ring that has not wrapped holds its own beginning, so nothing can be missing before it. */
    if (seam.kind == SEAM_GAP && !lane && !joiner->dump.wrapped)
        seam.kind = SEAM_CONFLICT;
    return seam;
}

/* False if the dump is of another run. */
static bool find_seams(struct joiner *joiner, struct continuation continuation)
{
    for (unsigned lane = 0; lane < SEAM_LANES && !continuation.is_new_run; lane++) {
        struct seam seam = find_seam(joiner, lane, continuation);
        joiner->lanes[lane].seam = seam;
        joiner->lanes[lane].shift += seam.shift;
        continuation.is_new_run = seam.kind == SEAM_CONFLICT;
    }
    return !continuation.is_new_run;
}

static void stamp_remark(const struct joiner *joiner, struct trc_event *event)
{
    if (joiner->has_ticks)
        event_set_ticks(event, joiner->last_ticks);
}

static void add_restart(struct joiner *joiner)
{
    const char *text = joiner->has_new_session ? "another debugging session began"
                                               : "the target restarted, or its trace was cleared";
    struct trc_event *event = trace_add_event(joiner->trace, TRC_FROM_RECORDER, TRC_RESTART);
    event_set_message(joiner->trace, event, text, strlen(text), 0, 0);
    stamp_remark(joiner, event);

    /* How long it was down is unknown, so the new run goes straight on from the old. */
    joiner->clock.joined_ticks = joiner->last_ticks;
    joiner->clock.awaits_first_event = true;
    memset(joiner->lanes, 0, sizeof joiner->lanes);
    id_map_clear(&joiner->names);
}

static void add_losses(struct joiner *joiner)
{
    for (unsigned lane = 0; lane < SEAM_LANES; lane++) {
        if (joiner->lanes[lane].seam.kind != SEAM_GAP)
            continue;
        struct trc_event *event =
            trace_add_loss(joiner->trace, TRC_FROM_RECORDER, 0,
                           lane == LOG_LANE ? "user events were overwritten between two dumps"
                                            : "events were overwritten between two dumps");
        stamp_remark(joiner, event);
        event_set_core(event, lane % SEAM_MAX_CORES);
        joiner->lanes[lane].context = TRC_NO_NAME;
        id_map_clear(&joiner->names);
    }
}

static void move_in_time(struct joiner *joiner, const struct joined_buffer *lane,
                         struct trc_event *event)
{
    struct run_clock *clock = &joiner->clock;
    uint64_t ticks = event->ticks + lane->shift, frequency = joiner->frequency;
    if (clock->awaits_first_event)
        clock->first_ticks = ticks;
    clock->awaits_first_event = false;
    ticks -= MIN(ticks, clock->first_ticks);
    if (clock->frequency && clock->frequency != frequency)
        ticks = scale_exactly(ticks, frequency, clock->frequency);
    event->ticks = joiner->last_ticks = MAX(clock->joined_ticks + ticks, joiner->last_ticks);
    joiner->has_ticks = true;
}

/* Release 4.6 forgets the name of a deleted object, which the dump before may still have had. */
static void recall_names(struct joiner *joiner, struct trc_event *event)
{
    const struct trc_names *names = &joiner->trace->names;
    if (strstr(names_label(names, event->kind), "_create"))
        id_map_set(joiner->trace->job, &joiner->names, names_identity(names, event->object), 0);
    trc_name object = id_map_get(&joiner->names, event->object);
    trc_name context = id_map_get(&joiner->names, event->context);
    event->object = object ? object : event->object;
    event->context = context ? context : event->context;
}

static void pass_new_events(struct joiner *joiner, bool are_shown)
{
    bool shows_context[SEAM_LANES] = {false};
    for (size_t i = 0; i < joiner->dump.events.count && job_ok(joiner->trace->job); i++) {
        struct trc_event *event = joiner->dump.events.items[i].event;
        unsigned lane_number = seam_lane_of(&joiner->dump, event),
                 core = lane_number % SEAM_MAX_CORES;
        const struct joined_buffer *lane = &joiner->lanes[lane_number];
        bool has_ticks = event->flags & TRC_HAS_TICKS;
        shows_context[core] |= event->context != TRC_NO_NAME;
        if (i < lane->seam.first_new && (has_ticks || event->kind != TRC_DAMAGE))
            continue;

        recall_names(joiner, event);
        if (shows_context[core])
            joiner->lanes[core].context = event->context;
        else if (event->kind != TRC_DAMAGE)
            event->context = joiner->lanes[core].context;
        if (has_ticks)
            move_in_time(joiner, lane, event);
        if (are_shown)
            trace_pass(joiner->trace, event, 1);
    }
}

static void remember(struct joiner *joiner, const struct recorder_image *image)
{
    struct trace *trace = joiner->trace;
    joiner->format = image->format;
    joiner->recorder.count = 0;
    bytes_append(trace->job, &joiner->recorder, image->bytes.items + image->marker_at,
                 MIN(image->extent.size, image->bytes.count - image->marker_at));
    id_map_clear(&joiner->names);
    for (size_t i = 0; i < trace->info.objects.count; i++) {
        trc_name name = trace->info.objects.items[i].name;
        if (name)
            id_map_set(trace->job, &joiner->names, names_identity(&trace->names, name), name);
    }
}

static void add_dump(struct joiner *joiner, const struct recorder_image *image, bool is_shown)
{
    struct continuation continuation = compare_bytes(joiner, image);
    joiner->trace->old_records = continuation.old_records;
    decode_and_hold(joiner, image);
    joiner->trace->old_records = 0;
    if (!job_continue(joiner->trace->job))
        return;
    joiner->dump.has_log_lane = continuation.has_log_buffer;
    if (joiner->dump_count++) {
        if (!joiner->has_new_session && find_seams(joiner, continuation))
            add_losses(joiner);
        else
            add_restart(joiner);
        trace_deliver(joiner->trace);
    }
    joiner->has_new_session = false;
    seam_take_tails(&joiner->dump, joiner->tails);
    pass_new_events(joiner, is_shown);
    remember(joiner, image);
}

void joiner_enter_session(struct joiner *joiner, uint64_t session)
{
    if (session && session != joiner->session) {
        joiner->session = session;
        joiner->has_new_session = true;
    }
}

void joiner_add(struct joiner *joiner, const struct recorder_image *image)
{
    add_dump(joiner, image, true);
    trace_set_fact(joiner->trace, "dumps", TRC_ARG_UNSIGNED, joiner->dump_count);
}

void recorder_image_decode_since(const struct recorder_image *earlier,
                                 const struct recorder_image *later, struct trace *trace)
{
    struct joiner *joiner = joiner_new(trace);
    if (joiner && earlier)
        add_dump(joiner, earlier, false);
    if (joiner && job_ok(trace->job))
        add_dump(joiner, later, true);
    joiner_free(joiner);
}

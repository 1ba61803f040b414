/* Logs, counters, state machines, intervals, samples, and the slices and flows of other tracers. */
#include "output/export/event_lanes.h"

#include <inttypes.h>
#include <stdio.h>

/* Flows that never end are forgotten when there are this many. */
enum { MAX_OPEN_FLOWS = 1 << 20 };

static lane_id object_lane(struct canvas *canvas, enum section section,
                           const struct trc_event *event, const char *unnamed)
{
    return canvas_lane(canvas, section, event->object, "%s",
                       event->object ? canvas_text(canvas, event->object) : unnamed);
}

static void draw_log(struct canvas *canvas, const struct trc_event *event)
{
    struct stroke stroke = {STROKE_INSTANT, .name = TRC_LOG};
    if (event->message)
        stroke.text_length = message_format(event->message, &canvas->trace->names, canvas->message);
    stroke.text = stroke.text_length ? canvas->message : NULL;
    struct trc_arg context = {canvas->context_key, TRC_ARG_NAME, {event->context}};
    stroke.args = &context;
    stroke.arg_count = event->context != TRC_NO_NAME;
    lane_id lane = canvas_lane(canvas, SECTION_LOGS, event->object, "Log%s%s",
                               event->object ? ": " : "", canvas_text(canvas, event->object));
    canvas_draw_event(canvas, lane, stroke, event);
}

static void plot_value(struct canvas *canvas, lane_id lane, const struct trc_event *event)
{
    const struct trc_arg *value = event_arg(event, TRC_KEY_VALUE);
    if (value)
        canvas_plot(canvas, lane, *value);
}

static void draw_counter(struct canvas *canvas, const struct trc_event *event)
{
    uint64_t key = event_number(event, TRC_KEY_TRACK, event->object);
    lane_id lane = canvas_find(canvas, SECTION_COUNTERS, key);
    if (!lane) {
        trc_name name = canvas_label(canvas, event->object ? event->object : TRC_COUNTER,
                                     event_name_arg(event, canvas->keys.series));
        lane = canvas_add_lane(canvas, SECTION_COUNTERS, key, name, event);
    }
    plot_value(canvas, lane, event);
}

static void draw_variable(struct canvas *canvas, const struct trc_event *event)
{
    uint64_t comparator = event_number(event, TRC_KEY_COMPARATOR, 0);
    lane_id lane = event->object ? object_lane(canvas, SECTION_VARIABLES, event, "")
                                 : canvas_lane(canvas, SECTION_VARIABLES, ~comparator,
                                               "Watched by comparator %" PRIu64, comparator);
    plot_value(canvas, lane, event);
}

static void draw_state(struct canvas *canvas, const struct trc_event *event)
{
    const struct trc_arg *state = event_arg(event, TRC_KEY_STATE);
    trc_name name = event_name_arg(event, TRC_KEY_STATE);
    if (state && state->type == TRC_ARG_TEXT)
        name = names_add_string(&canvas->trace->names, state->value.text);
    else if (state && state->type != TRC_ARG_NAME && state->type != TRC_ARG_NULL)
        name = canvas_name(canvas, "0x%" PRIx64, state->value.number);
    lane_id lane = object_lane(canvas, SECTION_STATES, event, "State");
    canvas_show(canvas, lane, name);
    canvas_cut_at_gap(canvas, lane);
}

static void draw_interval(struct canvas *canvas, const struct trc_event *event)
{
    lane_id lane = object_lane(canvas, SECTION_INTERVALS, event, "Intervals");
    struct stroke stroke = {STROKE_END};
    if (event->kind == TRC_INTERVAL_START)
        stroke = (struct stroke){STROKE_BEGIN, .name = event->object ? event->object : event->kind};
    canvas_draw_event(canvas, lane, stroke, event);
    canvas_cut_at_gap(canvas, lane);
}

static void draw_sample(struct canvas *canvas, const struct trc_event *event)
{
    trc_name function = event_name_arg(event, TRC_KEY_FUNCTION);
    canvas_draw_event(canvas, canvas_lane(canvas, SECTION_OTHER, TRC_PC_SAMPLE, "PC samples"),
                      (struct stroke){STROKE_INSTANT, .name = function ? function : event->kind},
                      event);
}

static void draw_tick(struct canvas *canvas, const struct trc_event *event)
{
    draw_as_instant(canvas, canvas_lane(canvas, SECTION_OTHER, TRC_OS_TICK, "Kernel ticks"), event);
}

static lane_id track_lane(struct canvas *canvas, const struct trc_event *event)
{
    bool async = event_arg(event, canvas->keys.async);
    enum section section = async ? SECTION_ASYNC : SECTION_THREADS;
    uint64_t track = event_number(event, TRC_KEY_TRACK, 0);
    lane_id lane = canvas_find(canvas, section, track);
    if (lane || event->kind == TRC_SLICE_END)
        return lane;
    trc_name name = event_name_arg(event, canvas->keys.track_name);
    if (!name)
        name = async ? event->object : event->context;
    if (!name)
        name = canvas_name(canvas, "Track %" PRIu64, track);
    return canvas_add_lane(canvas, section, track, name, event);
}

static void draw_slice(struct canvas *canvas, const struct trc_event *event)
{
    struct stroke stroke = {STROKE_INSTANT, .name = event->object};
    if (event->kind == TRC_SLICE_BEGIN) {
        stroke.type = STROKE_BEGIN;
    } else if (event->kind == TRC_SLICE_END) {
        stroke = (struct stroke){STROKE_END};
    } else if (event->kind == TRC_SLICE) {
        stroke.type = STROKE_WHOLE;
        stroke.duration = event_number(event, TRC_KEY_DUR_NS, 0);
    }
    canvas_draw_event(canvas, track_lane(canvas, event), stroke, event);
}

/* A flow begins at whichever of its points comes first, and is given an id that is ours. */
static void draw_flow(struct canvas *canvas, const struct trc_event *event)
{
    struct id_map *open = &canvas->open_flows;
    uint64_t key = event_number(event, TRC_KEY_FLOW, 0);
    struct flow flow = {event->kind == TRC_FLOW_BEGIN ? 0 : id_map_get(open, key), event->kind};
    if (!flow.id && event->kind == TRC_FLOW_END)
        return;
    if (!flow.id)
        flow = (struct flow){++canvas->arrows, TRC_FLOW_BEGIN};
    if (open->count == MAX_OPEN_FLOWS)
        id_map_clear(open);
    id_map_set(canvas->trace->job, open, key, flow.kind == TRC_FLOW_END ? 0 : (uint32_t)flow.id);

    lane_id lane = track_lane(canvas, event);
    const struct stroke *latest = canvas_latest(canvas, lane);
    if (!latest || latest->ns != canvas->now) {
        trc_name name = event->object ? event->object : event->kind;
        canvas_draw(canvas, lane, (struct stroke){STROKE_INSTANT, .name = name});
    }
    canvas_add_flow(canvas, flow);
}

static event_drawer *const drawers[] = {
    [TRC_LOG] = draw_log,
    [TRC_COUNTER] = draw_counter,
    [TRC_STATE_CHANGE] = draw_state,
    [TRC_INTERVAL_START] = draw_interval,
    [TRC_INTERVAL_STOP] = draw_interval,
    [TRC_OS_TICK] = draw_tick,
    [TRC_PC_SAMPLE] = draw_sample,
    [TRC_SLEEP] = draw_sample,
    [TRC_DATA_VALUE] = draw_variable,
    [TRC_SLICE_BEGIN] = draw_slice,
    [TRC_SLICE_END] = draw_slice,
    [TRC_SLICE] = draw_slice,
    [TRC_INSTANT] = draw_slice,
    [TRC_FLOW_BEGIN] = draw_flow,
    [TRC_FLOW_STEP] = draw_flow,
    [TRC_FLOW_END] = draw_flow,
};

event_drawer *event_drawer_for(const struct trc_event *event)
{
    return event->kind < COUNT_OF(drawers) ? drawers[event->kind] : NULL;
}

void draw_as_instant(struct canvas *canvas, lane_id lane, const struct trc_event *event)
{
    if (!lane)
        lane = canvas_lane(canvas, SECTION_OTHER, TRC_NO_NAME, "Other events");
    trc_name label = canvas_label(canvas, event->kind, event->object);
    canvas_draw_event(canvas, lane, (struct stroke){STROKE_INSTANT, .name = label}, event);
}

void draw_loss(struct canvas *canvas, const struct trc_event *event)
{
    lane_id lane = canvas_lane(canvas, SECTION_LOSSES, 0, "Losses");
    uint64_t count = event->kind == TRC_LOST ? event_number(event, TRC_KEY_COUNT, 0) : 0;
    struct stroke stroke = {canvas->in_loss ? STROKE_INSTANT : STROKE_BEGIN, .name = event->kind};
    char text[48];
    if (count) {
        stroke.text = text;
        stroke.text_length =
            (size_t)snprintf(text, sizeof text, "lost %" PRIu64 " event%s", count, plural(count));
    }
    canvas_draw_event(canvas, lane, stroke, event);
    canvas->in_loss = true;
}

void draw_end_of_loss(struct canvas *canvas)
{
    canvas_draw(canvas, canvas_find(canvas, SECTION_LOSSES, 0), (struct stroke){STROKE_END});
    canvas->in_loss = false;
}

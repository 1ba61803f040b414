/* `trc timeline`: the schedule, drawn in the terminal. */
#include <stdlib.h>

#include "analyze/moment.h"
#include "command/command.h"
#include "output/json.h"
#include "output/timeline/drawing.h"

enum { USUAL_WIDTH = 100, USUAL_ROWS = 40, MAX_HELD_SPANS = 1 << 20 };

/* One end of the window, in ticks from the first event or back from the last. */
struct bound {
    uint64_t ticks;
    bool from_end;
};

struct timeline_view {
    struct sink sink;
    struct invocation *invocation;
    struct filter_options window;
    bool as_json;
    struct model model;
    struct schedule schedule;
    bool has_bounds;
    struct bound since, until;
    /* Spans of which it is not yet known whether they are in a window that counts from the end. */
    struct span_queue held;
    struct raster raster;
    uint64_t shown;
};

static const struct option timeline_options[] = {
    {"context", OPTION_TEXT, "NAME,...", "Show only these tasks, interrupts or threads"},
    {"width", OPTION_NUMBER, "COLUMNS", "Draw this wide, not as wide as the terminal"},
    {"ascii", OPTION_FLAG, NULL, "Draw with ASCII characters only"},
    {"all-rows", OPTION_FLAG, NULL, "Show every row, not only the 40 busiest"},
    {0},
};

/* The clock rate is known only once events have come. */
static bool find_bounds(struct timeline_view *timeline)
{
    const struct trace *trace = timeline->model.trace;
    const struct filter_options *window = &timeline->window;
    if (timeline->has_bounds)
        return true;
    timeline->since = (struct bound){0, window->has_since && window->since.negative};
    timeline->until = (struct bound){UINT64_MAX, window->has_until && window->until.negative};
    if ((window->has_since &&
         !span_to_ticks(&window->since, trace->info.frequency, &timeline->since.ticks)) ||
        (window->has_until &&
         !span_to_ticks(&window->until, trace->info.frequency, &timeline->until.ticks)))
        return job_fail(
            trace->job, TRC_BAD_USAGE,
            "the trace's clock rate is unknown; give --frequency, or times such as 500ticks");
    timeline->has_bounds = true;
    return true;
}

/* Where the bound would be if the trace ended at `last`. */
static uint64_t place_of(const struct timeline_view *timeline, struct bound bound, uint64_t last)
{
    uint64_t first = MIN(timeline->model.trace->first_ticks, last);
    uint64_t distance = MIN(bound.ticks, last - first);
    return bound.from_end ? last - distance : first + distance;
}

static void write_span_json(const struct timeline_view *timeline, const struct lane_span *span)
{
    struct json json = json_begin(&timeline->invocation->out, &timeline->model.trace->names);
    bool is_gap = span->activity == ACTIVITY_GAP;
    json_name(&json, "context",
              is_gap ? TRC_NO_NAME : lane_name(&timeline->schedule.lanes.items[span->lane]));
    json_string(&json, "state", activity_text(span->activity));
    json_unsigned(&json, "ticks", span->start);
    json_unsigned(&json, "end_ticks", span->end);
    if (span->activity == ACTIVITY_RUNNING)
        json_unsigned(&json, "core", span->level);
    json_name(&json, "object", span->object);
    json_end(&json);
}

static void show(struct timeline_view *timeline, struct lane_span span)
{
    uint64_t last = timeline->model.trace->last_ticks;
    bool is_instant = span.start == span.end;
    timeline->raster.origin = place_of(timeline, timeline->since, last);
    span.start = MAX(span.start, timeline->raster.origin);
    span.end = MIN(span.end, place_of(timeline, timeline->until, last));
    if (span.start > span.end || (span.start == span.end && !is_instant))
        return;
    timeline->shown += span.activity != ACTIVITY_GAP;
    if (timeline->as_json)
        write_span_json(timeline, &span);
    else
        raster_paint(timeline->model.job, &timeline->raster, &span);
}

static bool is_wanted(const struct timeline_view *timeline, const struct lane_span *span)
{
    if (span->activity == ACTIVITY_SLICE && span->level)
        return false;
    return span->activity == ACTIVITY_GAP ||
           patterns_choose(&timeline->window.contexts,
                           names_label(&timeline->model.trace->names,
                                       lane_name(&timeline->schedule.lanes.items[span->lane])));
}

static void add_span(struct schedule *schedule, const struct lane_span *span)
{
    struct timeline_view *timeline = CONTAINER_OF(schedule, struct timeline_view, schedule);
    struct span_queue *held = &timeline->held;
    if (!is_wanted(timeline, span) || !find_bounds(timeline))
        return;
    if (!timeline->since.from_end && !timeline->until.from_end) {
        show(timeline, *span);
        return;
    }
    struct bound moving = timeline->since.from_end ? timeline->since : timeline->until;
    uint64_t settled = place_of(timeline, moving, timeline->model.trace->last_ticks);
    for (; held->count && span_queue_at(held, 0)->end < settled; span_queue_pop(held)) {
        if (!timeline->since.from_end)
            show(timeline, *span_queue_at(held, 0));
    }
    if (held->count == MAX_HELD_SPANS)
        job_fail(timeline->model.job, TRC_BAD_USAGE,
                 "too much happens that far from the end to hold it back; count --since and "
                 "--until from the start");
    else
        span_queue_push(timeline->model.job, held, span);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    model_consume(&CONTAINER_OF(sink, struct timeline_view, sink)->model, events, count);
}

static void explain_emptiness(const struct timeline_view *timeline)
{
    const struct trace *trace = timeline->model.trace;
    if (!timeline->schedule.lanes.keyed.count)
        job_note(trace->job, "nothing to draw: the trace has no %s",
                 trace->has_time || !trace->event_count ? "task switches, interrupts or slices"
                                                        : "timestamps");
    else
        job_note(trace->job, "nothing to draw there: the trace covers %s%s",
                 span_text(trace, trace->last_ticks - trace->first_ticks).text,
                 timeline->window.contexts.count ? ", and `trc stats` lists its names" : "");
}

static void draw(struct timeline_view *timeline, uint64_t end)
{
    const struct arguments *arguments = &timeline->invocation->arguments;
    const struct trc_display *display = &timeline->model.job->display;
    const struct filter_options *window = &timeline->window;
    uint64_t width = arguments_number(
        arguments, "width", display->columns > 0 ? (uint64_t)display->columns : USUAL_WIDTH);
    struct drawing_options options = {
        .width = (size_t)MAX(MIN(width, UINT16_MAX), DRAWING_MIN_WIDTH),
        .most_rows = arguments_have(arguments, "all-rows") ? SIZE_MAX : USUAL_ROWS,
        .unicode = display->unicode && !arguments_have(arguments, "ascii"),
        /* Times are shown in the way that the user counted them. */
        .from_end = window->has_since || window->has_until
                        ? timeline->since.from_end || timeline->until.from_end
                        : timeline->model.trace->info.is_snapshot,
    };
    raster_reach(&timeline->raster, end);
    draw_timeline(&timeline->invocation->out, &timeline->schedule, &timeline->raster, end, options);
}

static void finish(struct sink *sink)
{
    struct timeline_view *timeline = CONTAINER_OF(sink, struct timeline_view, sink);
    model_finish(&timeline->model);
    schedule_finish(&timeline->schedule);
    for (; timeline->held.count; span_queue_pop(&timeline->held))
        show(timeline, *span_queue_at(&timeline->held, 0));
    if (!job_ok(timeline->model.job))
        return;
    uint64_t end = place_of(timeline, timeline->until, timeline->model.trace->last_ticks);
    if (!timeline->shown || end <= timeline->raster.origin)
        explain_emptiness(timeline);
    else if (!timeline->as_json)
        draw(timeline, end);
    if (timeline->schedule.lanes_left_out)
        job_warn(timeline->model.job, "only the first %d tasks and tracks are shown",
                 SCHEDULE_MAX_LANES);
}

static void destroy(struct sink *sink)
{
    struct timeline_view *timeline = CONTAINER_OF(sink, struct timeline_view, sink);
    raster_free(&timeline->raster);
    free(timeline->held.items);
    schedule_free(&timeline->schedule);
    model_free(&timeline->model);
    free(timeline);
}

static struct sink *open_sink(struct invocation *invocation)
{
    struct timeline_view *timeline = job_alloc(&invocation->job, 1, sizeof(*timeline));
    if (!timeline)
        return NULL;
    timeline->sink = (struct sink){consume, NULL, finish, destroy};
    timeline->invocation = invocation;
    timeline->window = filter_options_from(&invocation->job, &invocation->arguments);
    timeline->as_json = arguments_have(&invocation->arguments, "json");
    invocation->trace->needs = NEEDS_OF_SCHEDULE;
    model_init(&timeline->model, invocation->trace);
    schedule_init(&timeline->schedule, &timeline->model, add_span);
    return &timeline->sink;
}

const struct command timeline_command = {
    .name = "timeline",
    .operands = "SOURCE",
    .summary = "Draw the schedule in the terminal",
    .help =
        "Draws a row for each interrupt and task, highest priority first. The taller a mark, the\n"
        "more of its column the task ran for. Zoom in with --since and --until.\n",
    .options = {timeline_options, window_options, json_option, source_options},
    .open_sink = open_sink,
};

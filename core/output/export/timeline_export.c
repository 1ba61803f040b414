/* Keeps the timeline's clock, and sends each event to the model and to the lanes that draw it. */
#include "output/export/timeline_export.h"

#include <stdlib.h>

#include "analyze/call_slices.h"
#include "base/event_queue.h"
#include "output/export/event_lanes.h"
#include "output/export/port_lanes.h"
#include "output/export/system_lanes.h"

/* How much may come before a stream gives its clock rate and its first time. */
#define MAX_WAITING_SIZE (16 * MIB)

struct timeline_export {
    struct sink sink;
    struct trace *trace;
    struct model model;
    struct system_lanes system;
    struct port_lanes ports;

    /* A recorder's stream may travel among ITM packets, whose times are those of another clock. */
    bool recorder_keeps_time;
    bool has_start, drawing, warned;
    struct trc_event start;
    struct event_queue waiting;

    struct canvas canvas;
};

static struct timeline_export *timeline_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct timeline_export, sink);
}

static bool move_clock(struct timeline_export *timeline, const struct trc_event *event)
{
    uint64_t ns;
    if (!event_ns(event, timeline->trace->info.frequency, &ns))
        return false;
    timeline->canvas.now = MIN(ns, INT64_MAX);
    return true;
}

static void draw(struct timeline_export *timeline, const struct trc_event *event)
{
    struct canvas *canvas = &timeline->canvas;
    bool on_our_clock = !timeline->recorder_keeps_time || event->source != TRC_FROM_ITM;
    bool loss = kind_has(event->kind, KIND_IS_GAP);
    canvas->has_processes |= event->source == TRC_FROM_PERFETTO || event->source == TRC_FROM_FXT;
    /* A loss began just after the event before it, whenever it was noticed. */
    if (on_our_clock && !loss && move_clock(timeline, event) && canvas->in_loss)
        draw_end_of_loss(canvas);
    if (on_our_clock)
        model_consume(&timeline->model, event, 1);

    event_drawer *drawer = event_drawer_for(event);
    if (drawer) {
        drawer(canvas, event);
    } else if (event->kind == TRC_ITM_WRITE) {
        port_lanes_write(&timeline->ports, event);
    } else if (loss) {
        if (event->source != TRC_FROM_RECORDER)
            port_lanes_flush(&timeline->ports, false);
        draw_loss(canvas, event);
    } else if (!on_our_clock) {
        draw_as_instant(canvas, 0, event);
    } else if (!kind_has(event->kind, KIND_SCHEDULES) &&
               !system_lanes_plot_priority(&timeline->system, event)) {
        draw_as_instant(canvas, system_lanes_caller(&timeline->system, event), event);
    }
}

static void look_for_start(struct timeline_export *timeline, const struct trc_event *events,
                           size_t count)
{
    for (size_t i = 0; i < count && !timeline->recorder_keeps_time; i++) {
        if (!(events[i].flags & (TRC_HAS_TICKS | TRC_HAS_NS)))
            continue;
        timeline->recorder_keeps_time = events[i].source == TRC_FROM_RECORDER;
        if (!timeline->has_start || timeline->recorder_keeps_time)
            timeline->start = events[i];
        timeline->has_start = true;
    }
}

static void refuse(struct timeline_export *timeline)
{
    if (timeline->has_start)
        job_fail(timeline->trace->job, TRC_BAD_USAGE,
                 "this trace does not give its clock rate, which a timeline needs; give it with "
                 "--frequency, such as --frequency 168MHz");
    else
        job_fail(timeline->trace->job, TRC_BAD_INPUT,
                 "this trace has no timestamps, which a timeline needs; turn them on in the "
                 "target and give their rate with --frequency, or export to .jsonl or .csv");
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct timeline_export *timeline = timeline_of(sink);
    struct job *job = timeline->trace->job;
    look_for_start(timeline, events, count);
    if (!timeline->drawing)
        timeline->drawing = timeline->has_start && move_clock(timeline, &timeline->start);
    if (!timeline->drawing) {
        for (size_t i = 0; i < count; i++)
            event_queue_push(job, &timeline->waiting, &events[i]);
        if (timeline->waiting.size > MAX_WAITING_SIZE)
            refuse(timeline);
        return;
    }
    for (; timeline->waiting.count && job_ok(job); event_queue_pop(&timeline->waiting))
        draw(timeline, event_queue_front(&timeline->waiting));
    for (size_t i = 0; i < count && job_ok(job); i++)
        draw(timeline, &events[i]);
}

/* Better to hear of it now than after an hour's capture. */
static void idle(struct sink *sink)
{
    struct timeline_export *timeline = timeline_of(sink);
    if (!timeline->waiting.count || timeline->warned || !timeline->trace->is_endless)
        return;
    timeline->warned = true;
    job_warn(timeline->trace->job, "nothing can be exported until the stream has %s",
             timeline->has_start ? "a clock rate; you may need --frequency" : "timestamps");
}

static void finish(struct sink *sink)
{
    struct timeline_export *timeline = timeline_of(sink);
    consume(sink, NULL, 0);
    if (timeline->waiting.count) {
        refuse(timeline);
        return;
    }
    port_lanes_flush(&timeline->ports, true);
    model_finish(&timeline->model);
    draw_end_of_loss(&timeline->canvas);
    canvas_finish(&timeline->canvas);
}

static void destroy(struct sink *sink)
{
    struct timeline_export *timeline = timeline_of(sink);
    event_queue_free(&timeline->waiting);
    port_lanes_free(&timeline->ports);
    system_lanes_free(&timeline->system);
    model_free(&timeline->model);
    canvas_free(&timeline->canvas);
    free(timeline);
}

static struct sink *open_over(struct trace *trace, struct track_writer *writer)
{
    if (!writer)
        return NULL;
    struct timeline_export *timeline = job_alloc(trace->job, 1, sizeof *timeline);
    if (!timeline) {
        writer->destroy(writer);
        return NULL;
    }
    timeline->sink =
        (struct sink){.consume = consume, .idle = idle, .finish = finish, .destroy = destroy};
    timeline->trace = trace;
    canvas_init(&timeline->canvas, trace, writer);
    port_lanes_init(&timeline->ports, &timeline->canvas);
    model_init(&timeline->model, trace);
    system_lanes_init(&timeline->system, &timeline->canvas, &timeline->model);
    return call_slices_open(trace, CALLS_COUNT_INSTRUCTIONS, &timeline->sink);
}

struct sink *perfetto_export_open(struct trace *trace, struct writer *out)
{
    return open_over(trace, perfetto_writer_open(out, &trace->names));
}

struct sink *fxt_export_open(struct trace *trace, struct writer *out)
{
    return open_over(trace, fxt_writer_open(out, &trace->names));
}

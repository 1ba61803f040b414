/* Times are ticks since the first event. Names are places in the list `names`, whose first is "".
 */
#include "output/report/report_data.h"

#include <stdlib.h>

#include "base/escape.h"
#include "output/event_text.h"
#include "output/findings_output.h"
#include "output/json.h"
#include "output/reach_output.h"
#include "output/statistics/statistics_output.h"

enum { MAX_DETAILS = 2048 };

struct encoder {
    const struct report_data *data;
    const struct trace *trace;
    struct writer out;
    struct json json;
    KEYED_OF(trc_name) names;
    struct bytes details;
    struct writer details_writer;
    char *message;
};

/* In JSON a "<" can only be inside a string, where it may be written by its number. */
static bool hide_tags(struct job *job, void *target, const char *text, size_t length)
{
    for (const char *tag; (tag = memchr(text, '<', length)) != NULL;) {
        write_bytes(target, text, (size_t)(tag - text));
        write_string(target, "\\u003c");
        length -= (size_t)(tag + 1 - text);
        text = tag + 1;
    }
    write_bytes(target, text, length);
    return job_ok(job);
}

static size_t place_of(struct encoder *encoder, trc_name name)
{
    trc_name *entry = KEYED_GET(encoder->trace->job, &encoder->names, name, SIZE_MAX);
    if (!entry)
        return 0;
    *entry = name;
    return (size_t)(entry - encoder->names.items);
}

static uint64_t offset_of(const struct encoder *encoder, uint64_t ticks)
{
    return ticks - MIN(ticks, encoder->trace->first_ticks);
}

static void write_details(struct encoder *encoder, const struct trc_event *event)
{
    struct writer *text = &encoder->details_writer;
    const struct trc_names *names = &encoder->trace->names;
    encoder->details.count = 0;
    if (event->result)
        write_format(text, "%s ", event_result_text(event->result));
    if (event->message) {
        write_visible(text, encoder->message,
                      message_format(event->message, names, encoder->message));
        write_char(text, ' ');
    }
    write_args_text(text, names, event);
    writer_flush(text);
    json_key(&encoder->json, NULL);
    size_t length = encoder->details.count;
    if (length > MAX_DETAILS) {
        length = MAX_DETAILS;
        memset(encoder->details.items + length - 3, '.', 3);
    }
    write_json_string(&encoder->out, length ? (const char *)encoder->details.items : "", length);
}

/* Six values each: time since the one before, kind, context, object, core, details. */
static void write_events(struct encoder *encoder)
{
    struct json *json = &encoder->json;
    struct event_walk walk = event_queue_walk(&encoder->data->events);
    uint64_t time = 0;
    json_open_array(json, "events");
    for (const struct trc_event *event; (event = event_walk_next(&walk)) != NULL;) {
        uint64_t next =
            event->flags & TRC_HAS_TICKS ? MAX(time, offset_of(encoder, event->ticks)) : time;
        if (event->flags & TRC_HAS_TICKS)
            json_unsigned(json, NULL, next - time);
        else
            json_null(json, NULL);
        time = next;
        json_unsigned(json, NULL, place_of(encoder, event->kind));
        json_unsigned(json, NULL, place_of(encoder, event->context));
        json_unsigned(json, NULL, place_of(encoder, event->object));
        json_unsigned(json, NULL, event->core);
        write_details(encoder, event);
    }
    json_close_array(json);
}

/* Six values each: start, length, lane, activity, level, object. */
static void write_spans(struct encoder *encoder)
{
    struct json *json = &encoder->json;
    json_open_array(json, "spans");
    for (size_t i = 0; i < encoder->data->spans.count; i++) {
        const struct lane_span *span = span_queue_at(&encoder->data->spans, i);
        json_unsigned(json, NULL, offset_of(encoder, span->start));
        json_unsigned(json, NULL, span->end - span->start);
        json_unsigned(json, NULL, span->lane);
        json_unsigned(json, NULL, span->activity);
        json_unsigned(json, NULL, span->level);
        json_unsigned(json, NULL, place_of(encoder, span->object));
    }
    json_close_array(json);
    json_open_array(json, "activities");
    for (int activity = 0; activity <= ACTIVITY_GAP; activity++)
        json_string(json, NULL, activity_text((enum activity)activity));
    json_close_array(json);
}

static void write_lanes(struct encoder *encoder)
{
    struct json *json = &encoder->json;
    const struct schedule *schedule = &encoder->data->schedule;
    json_open_array(json, "lanes");
    for (size_t i = 0; i < schedule->lanes.keyed.count; i++) {
        const struct schedule_lane *lane = &schedule->lanes.items[i];
        json_open_object(json, NULL);
        json_unsigned(json, "name", place_of(encoder, lane_name(lane)));
        json_unsigned(json, "height", lane_height(schedule, lane));
        json_bool(json, "isr", lane->actor && lane->actor->is_isr);
        json_bool(json, "idle", lane->actor && lane->actor->is_idle);
        json_close_object(json);
    }
    json_close_array(json);
    json_bool(json, "lanes_left_out", schedule->lanes_left_out);
}

static void write_analyses(struct encoder *encoder)
{
    struct json *json = &encoder->json;
    const struct findings *findings = &encoder->data->diagnosis.findings;
    json_key(json, "statistics");
    write_statistics_json(&encoder->out, &encoder->data->statistics);
    json_open_array(json, "findings");
    for (size_t i = 0; i < findings->list.count; i++) {
        json_key(json, NULL);
        write_finding_json(&encoder->out, findings->list.items[i]);
    }
    json_close_array(json);
    json_unsigned(json, "findings_left_out", findings_left_out(findings));
    json_key(json, "reach");
    write_reach_json(&encoder->out, &encoder->data->diagnosis.reach);
    encoder->details.count = 0;
    if (!findings_count(findings, PROBLEM))
        write_all_clear(&encoder->details_writer, &encoder->data->diagnosis);
    writer_flush(&encoder->details_writer);
    json_key(json, "all_clear");
    size_t length = encoder->details.count;
    write_json_string(&encoder->out, length ? (const char *)encoder->details.items : "", length);
}

static void write_all(struct encoder *encoder)
{
    const struct trace *trace = encoder->trace;
    struct json *json = &encoder->json;
    const struct statistics *statistics = &encoder->data->statistics;
    *json = json_begin(&encoder->out, &trace->names);
    place_of(encoder, TRC_NO_NAME);
    json_string(json, "format", trace->info.title ? trace->info.title : trace->info.format);
    json_name(json, "kernel", trace->info.kernel);
    json_bool(json, "from_end", trace->info.is_snapshot);
    json_unsigned(json, "cores", statistics->model.cores_used);
    json_unsigned(json, "origin", trace->first_ticks);
    json_unsigned(json, "last", offset_of(encoder, trace->last_ticks));
    json_unsigned(json, "start",
                  statistics->has_time ? offset_of(encoder, statistics->first_ticks) : 0);
    json_unsigned(json, "end", offset_of(encoder, statistics->last_ticks));
    json_unsigned(json, "spans_from", offset_of(encoder, encoder->data->spans_from));
    write_analyses(encoder);
    write_lanes(encoder);
    write_spans(encoder);
    write_events(encoder);
    json_open_array(json, "names");
    for (size_t i = 0; i < encoder->names.keyed.count; i++)
        json_string(json, NULL, names_label(&trace->names, encoder->names.items[i]));
    json_close_array(json);
    json_end(json);
}

void write_report_data(struct writer *out, const struct report_data *data)
{
    struct job *job = out->job;
    struct encoder encoder = {data, data->statistics.trace};
    encoder.message = job_alloc(job, MESSAGE_MAX_LENGTH, 1);
    if (encoder.message && writer_open(&encoder.out, job, hide_tags, out) &&
        writer_open_memory(&encoder.details_writer, job, &encoder.details))
        write_all(&encoder);
    writer_close(&encoder.out);
    writer_close(&encoder.details_writer);
    free(encoder.details.items);
    free(encoder.message);
    KEYED_FREE(&encoder.names);
}

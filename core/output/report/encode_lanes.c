/* What the timeline draws: the schedule's lanes and spans, and the values over time. */
#include "output/report/encoder.h"

static void encode_schedule(struct report_encoder *encoder)
{
    struct json *json = &encoder->json;
    const struct schedule *schedule = &encoder->data->schedule;
    json_open_array(json, "lanes");
    for (size_t i = 0; i < schedule->lanes.keyed.count; i++) {
        const struct schedule_lane *lane = &schedule->lanes.items[i];
        json_open_object(json, NULL);
        encode_name(encoder, "name", lane_name(lane));
        json_unsigned(json, "rank", lane_height(schedule, lane));
        json_string(json, "role",
                    !lane->actor           ? "track"
                    : lane->actor->is_isr  ? "isr"
                    : lane->actor->is_idle ? "idle"
                                           : "task");
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "activities");
    for (int activity = 0; activity <= ACTIVITY_GAP; activity++)
        json_string(json, NULL, activity_text((enum activity)activity));
    json_close_array(json);
}

/* Six values each: start, length, lane, activity, level, object. */
static void encode_spans(struct report_encoder *encoder)
{
    struct json *json = &encoder->json;
    json_open_array(json, "spans");
    for (size_t i = 0; i < encoder->data->spans.count; i++) {
        const struct lane_span *span = span_queue_at(&encoder->data->spans, i);
        encode_time(encoder, NULL, span->start);
        json_unsigned(json, NULL, span->end - span->start);
        json_unsigned(json, NULL, span->lane);
        json_unsigned(json, NULL, span->activity);
        json_unsigned(json, NULL, span->level);
        encode_name(encoder, NULL, span->object);
    }
    json_close_array(json);
}

/* A sample is three values: time, series, value. */
static void encode_values(struct report_encoder *encoder)
{
    struct json *json = &encoder->json;
    const struct value_history *history = &encoder->data->values;
    json_open_array(json, "series");
    for (size_t i = 0; i < history->series.keyed.count; i++) {
        const struct value_series *series = &history->series.items[i];
        json_open_object(json, NULL);
        json_string(json, "kind", series_kind_text(series->kind));
        encode_name(encoder, "name", series->name);
        encode_name(encoder, "part", series->part);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "samples");
    for (size_t i = 0; i < history->samples.count; i++) {
        const struct value_sample *sample = &history->samples.items[i];
        encode_time(encoder, NULL, sample->ticks);
        json_unsigned(json, NULL, sample->series);
        json_real(json, NULL, sample->value);
    }
    json_close_array(json);
}

void encode_lanes(struct report_encoder *encoder)
{
    const struct report_data *data = encoder->data;
    encode_schedule(encoder);
    encode_spans(encoder);
    encode_values(encoder);
    encode_time(encoder, "lanes_from", MAX(data->spans_from, data->values.samples_from));
    json_bool(&encoder->json, "lanes_left_out",
              data->schedule.lanes_left_out || data->values.series_left_out);
}

#include "output/report/report.h"

#include <stdlib.h>

#include "output/markup.h"
#include "output/report/report_data.h"

enum { MAX_EVENTS = 250000, MAX_SPANS = 1 << 19 };
/* A stream may be endless and must stay small. Perfetto and FXT events carry much more. */
#define MAX_STREAM_BYTES (32 * MIB)
#define MAX_FILE_BYTES (160 * MIB)

/* The files of page/. The scripts make one program, in this order. */
extern const char asset_report_html[], asset_report_css[], asset_text_js[], asset_trace_js[],
    asset_layer_js[], asset_lanes_js[], asset_lane_events_js[], asset_tooltip_js[],
    asset_painter_js[], asset_timeline_js[], asset_gestures_js[], asset_filters_js[],
    asset_events_js[], asset_explorer_js[], asset_findings_js[], asset_table_js[], asset_halt_js[],
    asset_statistics_js[], asset_page_js[];
static const char *const scripts[] = {asset_text_js,       asset_trace_js,       asset_layer_js,
                                      asset_lanes_js,      asset_lane_events_js, asset_tooltip_js,
                                      asset_painter_js,    asset_timeline_js,    asset_gestures_js,
                                      asset_filters_js,    asset_events_js,      asset_explorer_js,
                                      asset_findings_js,   asset_table_js,       asset_halt_js,
                                      asset_statistics_js, asset_page_js};

struct report {
    struct sink sink;
    struct writer *out;
    const char *title;
    struct report_data data;
};

static struct report *report_from(struct sink *sink)
{
    return CONTAINER_OF(sink, struct report, sink);
}

static void keep_span(struct schedule *schedule, const struct lane_span *span)
{
    struct report_data *data = CONTAINER_OF(schedule, struct report_data, schedule);
    if (data->spans.count == MAX_SPANS) {
        data->spans_from = MAX(data->spans_from, span_queue_at(&data->spans, 0)->end);
        span_queue_pop(&data->spans);
    }
    span_queue_push(schedule->model->job, &data->spans, span);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct report_data *data = &report_from(sink)->data;
    struct job *job = data->statistics.trace->job;
    statistics_consume(&data->statistics, events, count);
    enum trc_source source = data->statistics.model.source;
    size_t most_bytes =
        source == TRC_FROM_PERFETTO || source == TRC_FROM_FXT ? MAX_FILE_BYTES : MAX_STREAM_BYTES;
    for (size_t i = 0; i < count && event_queue_push(job, &data->events, &events[i]); i++) {
        while (data->events.count > MAX_EVENTS || data->events.size > most_bytes)
            event_queue_pop(&data->events);
    }
}

static void write_part(struct report *report, const char *name)
{
    if (strncmp(name, "title", strlen("title")) == 0) {
        write_markup_text(report->out, report->title);
    } else if (strncmp(name, "style", strlen("style")) == 0) {
        write_string(report->out, asset_report_css);
    } else if (strncmp(name, "data", strlen("data")) == 0) {
        write_report_data(report->out, &report->data);
    } else {
        for (size_t i = 0; i < COUNT_OF(scripts); i++)
            write_string(report->out, scripts[i]);
    }
}

static void finish(struct sink *sink)
{
    struct report *report = report_from(sink);
    struct report_data *data = &report->data;
    statistics_finish(&data->statistics);
    schedule_finish(&data->schedule);
    diagnosis_conclude(&data->diagnosis);
    if (!job_ok(report->out->job))
        return;

    /* The page has {{name}} wherever a part goes. */
    const char *page = asset_report_html;
    for (const char *hole; (hole = strstr(page, "{{")) != NULL; page = strstr(hole, "}}") + 2) {
        write_bytes(report->out, page, (size_t)(hole - page));
        write_part(report, hole + 2);
    }
    write_string(report->out, page);
    if (data->events.count < data->statistics.events)
        job_note(
            report->out->job,
            "the report lists only the newest %zu events, though its findings and tables cover "
            "them all; choose others with --since and --until",
            data->events.count);
}

static void destroy(struct sink *sink)
{
    struct report *report = report_from(sink);
    event_queue_free(&report->data.events);
    free(report->data.spans.items);
    value_history_free(&report->data.values);
    schedule_free(&report->data.schedule);
    diagnosis_free(&report->data.diagnosis);
    statistics_free(&report->data.statistics);
    free(report);
}

struct sink *report_open(struct trace *trace, struct writer *out, const char *title)
{
    struct report *report = job_alloc(trace->job, 1, sizeof(*report));
    if (!report)
        return NULL;
    report->sink = (struct sink){consume, NULL, finish, destroy};
    report->out = out;
    report->title = title;
    struct report_data *data = &report->data;
    statistics_init(&data->statistics, trace, true);
    diagnosis_init(&data->diagnosis, &data->statistics.model);
    schedule_init(&data->schedule, &data->statistics.model, keep_span);
    value_history_init(&data->values, &data->statistics.model);
    return &report->sink;
}

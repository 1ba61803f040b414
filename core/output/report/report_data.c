#include "output/report/report_data.h"

#include <stdlib.h>

#include "output/report/encoder.h"
#include "output/statistics/statistics_output.h"

static void encode_overview(struct report_encoder *encoder)
{
    const struct trace *trace = encoder->trace;
    const struct statistics *statistics = &encoder->data->statistics;
    struct json *json = &encoder->json;
    json_string(json, "format", trace->info.title ? trace->info.title : trace->info.format);
    json_name(json, "kernel", trace->info.kernel);
    json_bool(json, "from_end", trace->info.is_snapshot);
    json_unsigned(json, "cores", trace->info.cores);
    json_unsigned(json, "origin", trace->first_ticks);
    encode_time(encoder, "last", trace->last_ticks);
    encode_time(encoder, "start", statistics->has_time ? statistics->first_ticks : 0);
    encode_time(encoder, "end", statistics->last_ticks);
}

/* The JSON of `trc stats` has names as text, which may repeat. These are in the same order. */
static void encode_names_in_statistics(struct report_encoder *encoder)
{
    const struct statistics *statistics = &encoder->data->statistics;
    struct json *json = &encoder->json;
    struct ranking actors = statistics_rank_actors(statistics);
    struct ranking waits = statistics_rank_waits(statistics);
    struct ranking queues = statistics_rank_queues(statistics);
    json_open_object(json, "names_in_statistics");
    for (int isrs = 0; isrs <= 1; isrs++) {
        json_open_array(json, isrs ? "isrs" : "tasks");
        for (size_t i = 0; i < actors.count; i++) {
            const struct actor *actor = model_actor(&statistics->model, actors.items[i].index);
            if (actor->is_isr == isrs)
                encode_name(encoder, NULL, actor->id.name);
        }
        json_close_array(json);
    }
    for (int objects = 0; objects <= 1; objects++) {
        json_open_array(json, objects ? "wait_objects" : "wait_tasks");
        for (size_t i = 0; i < waits.count; i++) {
            const struct wait_total *wait = &statistics->usage.waits.items[waits.items[i].index];
            encode_name(encoder, NULL, objects ? wait->resource->id.name : wait->task->id.name);
        }
        json_close_array(json);
    }
    json_open_array(json, "queues");
    for (size_t i = 0; i < queues.count; i++)
        encode_name(encoder, NULL,
                    model_resource(&statistics->model, queues.items[i].index)->id.name);
    json_close_array(json);
    json_close_object(json);
    free(actors.items);
    free(waits.items);
    free(queues.items);
}

void write_report_data(struct writer *out, const struct report_data *data)
{
    struct report_encoder encoder;
    if (report_encoder_open(&encoder, out, data)) {
        encode_overview(&encoder);
        encode_verdict(&encoder);
        json_key(&encoder.json, "statistics");
        write_statistics_json(&encoder.out, &data->statistics);
        encode_names_in_statistics(&encoder);
        encode_lanes(&encoder);
        encode_events(&encoder);
        encode_name_list(&encoder);
        json_end(&encoder.json);
    }
    report_encoder_close(&encoder);
}

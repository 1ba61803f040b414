/* The events that the report lists, the gaps among them, and the heap blocks that stay. */
#include <stdlib.h>

#include "base/escape.h"
#include "output/event_text.h"
#include "output/report/encoder.h"

enum { MAX_DETAILS = 2048 };

enum block_fate { FATE_NONE, FATE_KEPT, FATE_KEPT_UNTIL_GAP };

static const char *const fate_texts[] = {"", " (not freed)", " (not freed before a gap)"};

/* An enum block_fate for each event, to free(). The model keeps blocks, but not their events. */
static uint8_t *find_fates(struct job *job, const struct event_queue *events)
{
    uint8_t *fates = job_alloc(job, events->count + 1, 1);
    struct id_map allocations = {0}; /* from an address to one more than its event's index */
    struct event_walk walk = event_queue_walk(events);
    uint32_t after_gap = 0;
    const struct trc_event *event;
    for (uint32_t index = 0; fates && (event = event_walk_next(&walk)) != NULL; index++) {
        for (; kind_has(event->kind, KIND_IS_GAP) && after_gap < index; after_gap++)
            fates[after_gap] = fates[after_gap] ? FATE_KEPT_UNTIL_GAP : FATE_NONE;
        bool allocates = event->kind == TRC_MALLOC;
        uint64_t address = event_number(event, TRC_KEY_ADDRESS, 0);
        if ((!allocates && event->kind != TRC_FREE) || !address || event->result > TRC_OK)
            continue;
        uint32_t earlier = id_map_get(&allocations, address);
        if (earlier > after_gap)
            fates[earlier - 1] = FATE_NONE;
        fates[index] = allocates ? FATE_KEPT : FATE_NONE;
        id_map_set(job, &allocations, address, allocates ? index + 1 : 0);
    }
    id_map_free(&allocations);
    return fates;
}

static void write_details(struct report_encoder *encoder, const struct trc_event *event,
                          char *message)
{
    struct writer *text = &encoder->text;
    const struct trc_names *names = &encoder->trace->names;
    if (event->result)
        write_format(text, "%s ", event_result_text(event->result));
    if (event->message) {
        write_visible(text, message, message_format(event->message, names, message));
        write_char(text, ' ');
    }
    write_args_text(text, names, event);
}

/* Seven values each: time since the one before, kind, context, object, core, lane, details. */
static void encode_list(struct report_encoder *encoder, const uint8_t *fates, char *message)
{
    struct json *json = &encoder->json;
    struct event_walk walk = event_queue_walk(&encoder->data->events);
    uint64_t time = 0;
    json_open_array(json, "events");
    for (const struct trc_event *event; (event = event_walk_next(&walk)) != NULL;) {
        bool has_time = event->flags & TRC_HAS_TICKS;
        uint64_t next = MAX(time, has_time ? ticks_since_first(encoder->trace, event->ticks) : 0);
        json_if_known(json, NULL, has_time, next - time);
        time = next;
        encode_name(encoder, NULL, event->kind);
        encode_name(encoder, NULL, event->context);
        encode_name(encoder, NULL, event->object);
        json_signed(json, NULL, event->flags & TRC_HAS_CORE ? event->core : -1);
        json_signed(json, NULL, schedule_track_of(&encoder->data->schedule, event));
        write_details(encoder, event, message);
        write_string(&encoder->text, fate_texts[*fates++]);
        encode_text(encoder, NULL, MAX_DETAILS);
    }
    json_close_array(json);
}

/* Two values each: the event, and the bytes that stay of all allocated since the last gap. */
static void encode_kept_blocks(struct report_encoder *encoder, const uint8_t *fates)
{
    struct event_walk walk = event_queue_walk(&encoder->data->events);
    const struct trc_event *event;
    uint64_t bytes = 0;
    json_open_array(&encoder->json, "kept_blocks");
    for (size_t index = 0; (event = event_walk_next(&walk)) != NULL; index++) {
        bytes = kind_has(event->kind, KIND_IS_GAP) ? 0 : bytes;
        if (!fates[index])
            continue;
        bytes += event_number(event, TRC_KEY_SIZE, 0);
        json_unsigned(&encoder->json, NULL, index);
        json_unsigned(&encoder->json, NULL, bytes);
    }
    json_close_array(&encoder->json);
}

/* Two values each: the event, and how many events it says were lost, or 0. */
static void encode_gap_events(struct report_encoder *encoder)
{
    struct event_walk walk = event_queue_walk(&encoder->data->events);
    const struct trc_event *event;
    json_open_array(&encoder->json, "gap_events");
    for (size_t index = 0; (event = event_walk_next(&walk)) != NULL; index++) {
        if (!kind_has(event->kind, KIND_IS_GAP))
            continue;
        json_unsigned(&encoder->json, NULL, index);
        json_unsigned(&encoder->json, NULL,
                      event->kind == TRC_LOST ? event_number(event, TRC_KEY_COUNT, 0) : 0);
    }
    json_close_array(&encoder->json);
}

void encode_events(struct report_encoder *encoder)
{
    uint8_t *fates = find_fates(encoder->trace->job, &encoder->data->events);
    char *message = job_alloc(encoder->trace->job, MESSAGE_MAX_LENGTH, 1);
    if (fates && message) {
        encode_list(encoder, fates, message);
        encode_kept_blocks(encoder, fates);
        encode_gap_events(encoder);
    }
    free(message);
    free(fates);
}

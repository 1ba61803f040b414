/* Keeps the events of a trace as text. */
#include "decode/classic/transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(2) static void add(struct transcript *transcript, const char *format, ...)
{
    char text[600];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    transcript->text.count--;
    put_bytes(&transcript->text, text, strlen(text) + 1);
}

static void add_event(struct transcript *transcript, const struct trc_event *event)
{
    const struct trc_names *names = &transcript->trace->names;
    if (event->flags & TRC_HAS_TICKS)
        add(transcript, "%" PRIu64 " ", event->ticks);
    if (transcript->has_contexts && event->context)
        add(transcript, "%s: ", names_label(names, event->context));
    add(transcript, "%s", names_label(names, event->kind));
    if (event->object)
        add(transcript, " %s", names_label(names, event->object));
    if (event->result)
        add(transcript, " %s", event_result_text(event->result));
    if (event->flags & TRC_FROM_ISR)
        add(transcript, " from_isr");
    for (size_t i = 0; i < event->arg_count; i++)
        add(transcript, " %s=%" PRIu64, names_label(names, event->args[i].key),
            event->args[i].value.number);
    if (event->message) {
        static char message[MESSAGE_MAX_LENGTH];
        add(transcript, " '%.*s'", (int)message_format(event->message, names, message), message);
    }
    add(transcript, "\n");
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_event(CONTAINER_OF(sink, struct transcript, sink), &events[i]);
}

struct transcript *transcript_new(bool has_contexts)
{
    struct transcript *transcript = calloc(1, sizeof *transcript);
    assert_non_null(transcript);
    transcript->sink.consume = consume;
    transcript->host.size = sizeof transcript->host;
    transcript->has_contexts = has_contexts;
    job_init(&transcript->job, &transcript->host);
    transcript->trace = trace_new(&transcript->job);
    assert_non_null(transcript->trace);
    transcript->trace->sink = &transcript->sink;
    put_bytes(&transcript->text, "", 1);
    return transcript;
}

const char *transcript_text(struct transcript *transcript)
{
    trace_deliver(transcript->trace);
    return (const char *)transcript->text.items;
}

const char *transcript_decode(struct transcript *transcript, struct recorder_image image)
{
    recorder_image_decode(&image, transcript->trace);
    return transcript_text(transcript);
}

void transcript_free(struct transcript *transcript)
{
    trace_free(transcript->trace);
    free(transcript->text.items);
    free(transcript);
}

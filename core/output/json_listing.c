/* Events as JSON Lines. */
#include "output/json_value.h"
#include "output/listing.h"

struct json_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    char message[MESSAGE_MAX_LENGTH];
};

/* An object that the trace never named has no name, only the handle that stands in for one. */
static ALWAYS_INLINE void write_named(struct writer *out, const struct name *name, const char *key,
                                      const char *handle_key)
{
    if (LIKELY(!name->is_handle))
        write_string(out, key);
    else
        write_string(out, handle_key);
    write_json_name(out, name);
}

static ALWAYS_INLINE void write_times(struct writer *out, const struct trc_event *event,
                                      uint64_t frequency)
{
    uint64_t ns = 0;
    write_string(out, "{\"ticks\":");
    if (event->flags & TRC_HAS_TICKS)
        write_unsigned(out, event->ticks);
    else
        write_string(out, "null");
    write_string(out, ",\"ns\":");
    if (event_ns(event, frequency, &ns))
        write_unsigned(out, ns);
    else
        write_string(out, "null");
}

static ALWAYS_INLINE void write_args(struct writer *out, const struct trc_names *names,
                                     const struct trc_event *event)
{
    write_string(out, ",\"args\":");
    char separator = '{';
    if (event->result) {
        if (event->result == TRC_OK)
            write_string(out, "{\"result\":\"ok\"");
        else
            write_string(out, event->result == TRC_BLOCKED ? "{\"result\":\"blocked\""
                                                           : "{\"result\":\"failed\"");
        separator = ',';
    }
    if (event->flags & TRC_FROM_ISR) {
        write_char(out, separator);
        write_string(out, "\"from_isr\":true");
        separator = ',';
    }
    for (size_t i = 0; i < event->arg_count; i++) {
        write_char(out, separator);
        write_json_name(out, names_get(names, event->args[i].key));
        write_char(out, ':');
        write_json_value(out, names, &event->args[i]);
        separator = ',';
    }
    if (separator == '{')
        write_char(out, separator);
    write_char(out, '}');
}

static void list_as_json(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct json_listing *self = CONTAINER_OF(sink, struct json_listing, sink);
    const struct trc_names *names = &self->trace->names;
    struct writer *out = self->out;
    for (const struct trc_event *event = events; event < events + count; event++) {
        write_times(out, event, self->trace->info.frequency);
        write_string(out, ",\"source\":\"");
        if (LIKELY(event->source == TRC_FROM_RECORDER))
            write_string(out, "recorder");
        else
            write_string(out, event_source_text(event->source));
        write_char(out, '"');
        if (event->flags & TRC_HAS_CORE) {
            write_string(out, ",\"core\":");
            write_unsigned(out, event->core);
        }
        if (event->context)
            write_named(out, names_get(names, event->context),
                        ",\"context\":", ",\"context_handle\":");
        write_string(out, ",\"kind\":");
        write_json_name(out, names_get(names, event->kind));
        if (event->object)
            write_named(out, names_get(names, event->object),
                        ",\"object\":", ",\"object_handle\":");
        write_args(out, names, event);
        if (event->message) {
            write_string(out, ",\"message\":");
            write_json_string(out, self->message,
                              message_format(event->message, names, self->message));
        }
        write_string(out, "}\n");
    }
}

struct sink *json_listing_open(struct trace *trace, struct writer *out)
{
    struct json_listing *self = job_alloc(trace->job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct sink){.consume = list_as_json, .destroy = sink_free};
    self->trace = trace;
    self->out = out;
    return &self->sink;
}

/* Events as CSV, with the arguments together in one column. */
#include <stdlib.h>

#include "base/escape.h"
#include "output/event_text.h"
#include "output/listing.h"

struct csv_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    struct writer args_writer;
    struct bytes args;
    char message[MESSAGE_MAX_LENGTH];
};

static void put_number(struct writer *out, bool known, uint64_t number)
{
    if (known)
        write_unsigned(out, number);
    write_char(out, ',');
}

static void put_text(struct writer *out, const char *text, size_t length)
{
    write_csv_field(out, text, length);
    write_char(out, ',');
}

static void put_word(struct writer *out, const char *word)
{
    put_text(out, word, word ? strlen(word) : 0);
}

static void put_args(struct csv_listing *self, const struct trc_event *event)
{
    self->args.count = 0;
    if (event->flags & TRC_FROM_ISR)
        write_string(&self->args_writer, event->arg_count ? "from_isr=yes " : "from_isr=yes");
    write_args_text(&self->args_writer, &self->trace->names, event);
    writer_flush(&self->args_writer);
    put_text(self->out, (const char *)self->args.items, self->args.count);
}

static void list_as_csv(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct csv_listing *self = CONTAINER_OF(sink, struct csv_listing, sink);
    const struct trc_names *names = &self->trace->names;
    struct writer *out = self->out;
    for (const struct trc_event *event = events; event < events + count; event++) {
        uint64_t ns = 0;
        bool has_ns = event_ns(event, self->trace->info.frequency, &ns);
        put_number(out, event->flags & TRC_HAS_TICKS, event->ticks);
        put_number(out, has_ns, ns);
        put_word(out, event_source_text(event->source));
        put_number(out, event->flags & TRC_HAS_CORE, event->core);
        put_word(out, names_label(names, event->context));
        put_word(out, names_label(names, event->kind));
        put_word(out, names_label(names, event->object));
        put_word(out, event_result_text(event->result));
        put_args(self, event);
        if (event->message)
            write_csv_field(out, self->message,
                            message_format(event->message, names, self->message));
        write_char(out, '\n');
    }
}

static void destroy_csv_listing(struct sink *sink)
{
    struct csv_listing *self = CONTAINER_OF(sink, struct csv_listing, sink);
    writer_close(&self->args_writer);
    free(self->args.items);
    free(self);
}

struct sink *csv_listing_open(struct trace *trace, struct writer *out)
{
    struct csv_listing *self = job_alloc(trace->job, 1, sizeof *self);
    if (!self || !writer_open_memory(&self->args_writer, trace->job, &self->args)) {
        free(self);
        return NULL;
    }
    self->sink = (struct sink){.consume = list_as_csv, .destroy = destroy_csv_listing};
    self->trace = trace;
    self->out = out;
    write_string(out, "ticks,ns,source,core,context,kind,object,result,args,message\n");
    return &self->sink;
}

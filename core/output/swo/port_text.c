/* Nothing but the port's bytes goes to the results. What went wrong is said in warnings. */
#include "output/swo/port_text.h"

#include <inttypes.h>

#include "output/swo/target_text.h"

struct port_text {
    struct sink sink;
    struct trace *trace;
    struct port_text_options options;
    struct target_text text;
    bool has_written, is_in_line, has_seen_time;
    uint64_t overflows;
};

static struct port_text *port_text_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct port_text, sink);
}

static void take_write(struct port_text *port, const struct trc_event *event)
{
    struct port_write write = port_write_of(event);
    enum nul_bytes nuls = port->options.nuls;
    for (unsigned i = 0; i < write.size; i++, write.value >>= 8) {
        char byte = (char)write.value;
        if (!byte && (nuls == NULS_NONE || (nuls == NULS_BUT_PADDING && i && !write.value)))
            continue;
        if (port->options.has_timestamps && !port->is_in_line && byte != '\r') {
            port->has_seen_time |= event->flags & TRC_HAS_TICKS;
            write_line_time(port->text.out, event->flags & TRC_HAS_TICKS, event->ticks,
                            port->trace->info.frequency);
        }
        port->is_in_line = byte != '\n' && (port->is_in_line || byte != '\r');
        target_text_put(&port->text, byte);
    }
}

/* With no branch on the size: each byte is stored, and then counted unless it is NUL. */
static void write_all_but_nuls(struct writer *out, uint32_t value)
{
    char *to = writer_room(out, sizeof value);
    for (size_t i = 0; i < sizeof value; i++, value >>= 8) {
        *to = (char)value;
        to += (uint8_t)value != 0;
    }
    writer_advance(out, to);
}

static void take_other(struct port_text *port, const struct trc_event *event)
{
    port->overflows += event->kind == TRC_OVERFLOW;
    if (event->source != TRC_FROM_ITM && event->source != TRC_FROM_INPUT &&
        event->source != TRC_FROM_ETM && event->source != TRC_FROM_PTM)
        job_fail(port->trace->job, TRC_BAD_INPUT,
                 "this is not SWO, so it has no ITM ports; `trc events --kind log` lists its logs");
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct port_text *port = port_text_of(sink);
    struct writer *out = port->text.out;
    bool is_plain = port->text.mode == TEXT_EXACT && port->options.nuls == NULS_NONE &&
                    !port->options.has_timestamps;
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (UNLIKELY(event->kind != TRC_ITM_WRITE)) {
            take_other(port, event);
            continue;
        }
        port->has_written = true;
        if (is_plain)
            write_all_but_nuls(out, port_write_of(event).value);
        else
            take_write(port, event);
    }
}

static void finish(struct sink *sink)
{
    struct port_text *port = port_text_of(sink);
    struct job *job = port->trace->job;
    target_text_end(&port->text);
    writer_flush(port->text.out);
    if (port->overflows)
        job_warn(job, "the ITM overflowed %" PRIu64 " time%s, so text may be missing",
                 port->overflows, plural(port->overflows));
    if (!port->has_written && !port->trace->info.diagnosis)
        job_warn(job, "nothing was written to port %u; `trc console` shows what the stream holds",
                 port->options.port);
    if (port->has_written && port->options.has_timestamps && !port->has_seen_time)
        job_warn(job, "the stream has no timestamps; switch them on in the ITM");
}

struct sink *port_text_open(struct trace *trace, struct writer *out,
                            struct port_text_options options)
{
    struct port_text *port = job_alloc(trace->job, 1, sizeof *port);
    if (!port)
        return NULL;
    *port = (struct port_text){.sink = {.consume = consume, .finish = finish, .destroy = sink_free},
                               .trace = trace,
                               .options = options};
    target_text_init(&port->text, out, text_mode_for_results(trace->job));
    trace->needs = NEEDS_OF_PORT | (options.has_timestamps ? NEED_TIMES : 0);
    trace->options.port = options.port;
    return &port->sink;
}

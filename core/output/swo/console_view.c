/* Collects each port's text into lines, so that other events come between lines and not in them. */
#include "output/swo/console_view.h"

#include <stdlib.h>

#include "base/event_queue.h"
#include "decode/itm/packet.h"
#include "output/swo/target_text.h"

enum {
    LINE_SIZE = 1024, /* a longer line is shown in parts */
    FIRST_SAMPLES = 10,
    DOUBTFUL_WRITES = 128,
    LEAST_TEXT_LINE = 4, /* bytes, with the line end, that show a port to hold text */
};

enum console_port_use { USE_UNKNOWN, USE_TEXT, USE_NUMBERS };

struct console_port {
    unsigned number;
    enum console_port_use use;
    struct target_text text;
    bool has_time, has_waited;
    uint64_t ticks; /* of the line's first byte */
    size_t length;
    char line[LINE_SIZE];
    /* The writes that made the line, while they may yet be numbers. */
    struct event_queue writes;
};

struct console {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    struct sink *listing;
    struct console_view_options options;
    uint64_t samples;
    bool is_busy, was_busy; /* events were listed since the last idle moment, and before it */
    struct console_port *open_line; /* whose unfinished line the output ends in */
    struct console_port *ports[ITM_PORT_COUNT];
};

static struct console *console_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct console, sink);
}

static void close_line(struct console *console)
{
    if (!console->open_line)
        return;
    target_text_end(&console->open_line->text);
    console->open_line->text.is_in_line = false;
    console->open_line = NULL;
    write_char(console->out, '\n');
}

static void list_event(struct console *console, const struct trc_event *event)
{
    close_line(console);
    console->is_busy = true;
    console->listing->consume(console->listing, event, 1);
}

static void show_line(struct console *console, struct console_port *port, bool is_whole)
{
    if (console->open_line != port) {
        close_line(console);
        if (console->options.has_timestamps)
            write_line_time(console->out, port->has_time, port->ticks,
                            console->trace->info.frequency);
        if (port->number) {
            write_style(console->out, TRC_STYLE_OBJECT);
            write_format(console->out, "port %u:", port->number);
            write_style_end(console->out);
            write_char(console->out, ' ');
        }
    }
    console->open_line = port;
    for (size_t i = 0; i < port->length; i++)
        target_text_put(&port->text, port->line[i]);
    port->length = 0;
    port->has_waited = false;
    if (is_whole)
        close_line(console);
}

static void settle_use(struct console *console, struct console_port *port,
                       enum console_port_use use)
{
    for (; port->writes.count && use != USE_TEXT; event_queue_pop(&port->writes))
        list_event(console, event_queue_front(&port->writes));
    event_queue_free(&port->writes);
    port->writes = (struct event_queue){0};
    port->length = use == USE_TEXT ? port->length : 0;
    port->use = use;
}

static void add_text(struct console *console, struct console_port *port,
                     const struct trc_event *event)
{
    for (uint32_t value = port_write_of(event).value; value; value >>= 8) {
        char byte = (char)value;
        if (!port->length) {
            port->has_time = event->flags & TRC_HAS_TICKS;
            port->ticks = event->ticks;
        }
        bool ends_line_twice = byte == '\r' && !port->length && console->open_line != port;
        if (byte && byte != '\n' && !ends_line_twice)
            port->line[port->length++] = byte;
        if (byte == '\n' || port->length == LINE_SIZE)
            show_line(console, port, byte == '\n');
    }
}

static bool is_text(uint32_t value)
{
    for (; value; value >>= 8) {
        uint8_t byte = (uint8_t)value;
        if (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t' && byte != '\033')
            return false;
    }
    return true;
}

static bool has_line_end(uint32_t value)
{
    while (value && (uint8_t)value != '\n')
        value >>= 8;
    return value != 0;
}

/* A port other than 0 holds text if its first writes make a line. */
static void learn_use(struct console *console, struct console_port *port,
                      const struct trc_event *event)
{
    struct port_write write = port_write_of(event);
    bool ends_line = has_line_end(write.value);
    if (!write.value || !is_text(write.value) || port->writes.count == DOUBTFUL_WRITES)
        settle_use(console, port, USE_NUMBERS);
    else if (ends_line && port->length + (write.value >> 24 ? 4 : 1) >= LEAST_TEXT_LINE)
        settle_use(console, port, USE_TEXT);
    else if (ends_line)
        settle_use(console, port, USE_UNKNOWN);
    if (port->use == USE_UNKNOWN && !ends_line)
        event_queue_push(console->trace->job, &port->writes, event);
}

static void take_write(struct console *console, const struct trc_event *event)
{
    unsigned number = port_write_of(event).port;
    struct console_port *port = console->ports[number];
    if (!port) {
        port = console->ports[number] = job_alloc(console->trace->job, 1, sizeof *port);
        if (!port)
            return;
        port->number = number;
        port->use = number ? USE_UNKNOWN : USE_TEXT;
        port->text = (struct target_text){console->out,
                                          console->out->colour ? TEXT_IN_COLOUR : TEXT_IN_BLACK};
    }
    if (port->use == USE_UNKNOWN)
        learn_use(console, port, event);
    if (port->use == USE_TEXT || port->writes.count)
        add_text(console, port, event);
    else
        list_event(console, event);
}

/* Samples come by the thousand, and would bury all else. */
static bool is_left_out(struct console *console, const struct trc_event *event)
{
    bool is_sample = event->kind == TRC_PC_SAMPLE || event->kind == TRC_SLEEP;
    return is_sample && !console->options.has_samples && ++console->samples > FIRST_SAMPLES;
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct console *console = console_of(sink);
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (event->kind == TRC_ITM_WRITE) {
            take_write(console, event);
        } else if (!is_left_out(console, event)) {
            list_event(console, event);
        } else if (console->samples == FIRST_SAMPLES + 1) {
            close_line(console);
            write_styled(
                console->out, TRC_STYLE_QUIET,
                "(more samples are left out: --samples lists them, `trc top` sums them up)");
            write_char(console->out, '\n');
        }
    }
}

/* Shows what has no line end yet, such as a prompt. In a flood of events it may wait once. */
static void show_unfinished(struct console *console, bool may_wait)
{
    for (size_t number = 0; number < COUNT_OF(console->ports); number++) {
        struct console_port *port = console->ports[number];
        if (!port || !port->length)
            continue;
        bool may_go_on = port->use == USE_UNKNOWN ? port->writes.count > 1
                                                  : console->is_busy && console->was_busy;
        if (may_wait && may_go_on && !port->has_waited) {
            port->has_waited = true;
        } else if (port->use == USE_UNKNOWN) {
            port->has_waited = false;
            settle_use(console, port, USE_UNKNOWN);
        } else {
            show_line(console, port, false);
        }
    }
    console->was_busy = console->is_busy;
    console->is_busy = false;
}

static void idle(struct sink *sink)
{
    struct console *console = console_of(sink);
    show_unfinished(console, true);
    if (console->listing->idle)
        console->listing->idle(console->listing);
}

static void finish(struct sink *sink)
{
    struct console *console = console_of(sink);
    show_unfinished(console, false);
    close_line(console);
    if (console->listing->finish)
        console->listing->finish(console->listing);
}

static void destroy(struct sink *sink)
{
    struct console *console = console_of(sink);
    for (size_t number = 0; number < COUNT_OF(console->ports); number++) {
        if (console->ports[number])
            event_queue_free(&console->ports[number]->writes);
        free(console->ports[number]);
    }
    console->listing->destroy(console->listing);
    free(console);
}

struct sink *console_view_open(struct trace *trace, struct writer *out, struct sink *listing,
                               struct console_view_options options)
{
    struct console *console = listing ? job_alloc(trace->job, 1, sizeof *console) : NULL;
    if (!console) {
        if (listing)
            listing->destroy(listing);
        return NULL;
    }
    *console = (struct console){{consume, idle, finish, destroy}, trace, out, listing, options};
    return &console->sink;
}

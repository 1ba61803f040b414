/* Collects each port's text into lines, so that other events come between lines and not in them. */
#include "output/swo/console_view.h"

#include <stdlib.h>

#include "output/swo/port_lines.h"

enum { FIRST_SAMPLES = 10 };

struct console {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    struct sink *listing;
    struct console_view_options options;
    uint64_t samples;
    bool is_busy, was_busy;      /* events were listed since the last idle moment, and before it */
    struct port_line *open_line; /* whose unfinished line the output ends in */
    struct port_lines lines;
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
    console->open_line->text.is_in_line = console->open_line->is_continued = false;
    console->open_line = NULL;
    write_char(console->out, '\n');
}

static void list_event(struct console *console, const struct trc_event *event)
{
    close_line(console);
    console->is_busy = true;
    console->listing->consume(console->listing, event, 1);
}

static void show_line(struct port_lines *lines, struct port_line *port, bool is_whole)
{
    struct console *console = CONTAINER_OF(lines, struct console, lines);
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
    port_line_write(port);
    if (is_whole)
        close_line(console);
}

static void list_number(struct port_lines *lines, const struct trc_event *write)
{
    list_event(CONTAINER_OF(lines, struct console, lines), write);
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
            port_lines_add(&console->lines, event);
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
    for (size_t number = 0; number < COUNT_OF(console->lines.ports); number++) {
        struct port_line *port = console->lines.ports[number];
        if (!port || !(port->length || port->undecided.count))
            continue;
        bool may_go_on = port->use == PORT_UNDECIDED ? port->undecided.count > 1
                                                     : console->is_busy && console->was_busy;
        if (may_wait && may_go_on && !port->has_waited)
            port->has_waited = true;
        else
            port_lines_release(&console->lines, port);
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
    port_lines_free(&console->lines);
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
    port_lines_init(&console->lines, out, show_line, list_number);
    return &console->sink;
}

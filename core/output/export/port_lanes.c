/* Port 0 is a console by custom. Any other is one if it writes a line before it writes a non-text.
 */
#include "output/export/port_lanes.h"

#include <stdlib.h>

enum { MAX_LINE_LENGTH = 1024, MAX_UNDECIDED_WRITES = 128, LEAST_TEXT_LENGTH = 4 };

enum exported_port_use { PORT_UNDECIDED, PORT_TEXT, PORT_VALUES };

struct exported_port {
    unsigned number;
    enum exported_port_use use;
    uint64_t line_ns; /* when its first character came */
    size_t length;
    char line[MAX_LINE_LENGTH];
    size_t undecided_count;
    struct {
        uint64_t ns, value;
    } undecided[MAX_UNDECIDED_WRITES];
};

static void draw_line(struct canvas *canvas, struct exported_port *port)
{
    uint64_t now = canvas->now;
    canvas->now = port->line_ns;
    if (port->length)
        canvas_draw(
            canvas, canvas_lane(canvas, SECTION_PORTS, port->number, "Log: port%u", port->number),
            (struct stroke){STROKE_INSTANT, .text = port->line, .text_length = port->length});
    canvas->now = now;
    port->length = 0;
    port->use = PORT_TEXT;
}

static void plot(struct canvas *canvas, const struct exported_port *port, uint64_t value)
{
    canvas_plot(canvas,
                canvas_lane(canvas, SECTION_PORT_VALUES, port->number, "Port %u", port->number),
                (struct trc_arg){.type = TRC_ARG_UNSIGNED, .value.number = value});
}

static void decide_on_values(struct canvas *canvas, struct exported_port *port)
{
    uint64_t now = canvas->now;
    for (size_t i = 0; i < port->undecided_count; i++) {
        canvas->now = port->undecided[i].ns;
        plot(canvas, port, port->undecided[i].value);
    }
    canvas->now = now;
    port->use = PORT_VALUES;
}

/* Characters fill a write from its low end, and zeros may pad it. */
static bool looks_like_text(const struct exported_port *port, uint64_t value)
{
    bool line_started = port->length > 1;
    for (uint64_t rest = value; rest; rest >>= 8) {
        uint8_t byte = (uint8_t)rest;
        bool ends_line = byte == '\n' || byte == '\r';
        if (ends_line ? !line_started : byte != '\t' && (byte < ' ' || byte > '~'))
            return false;
        line_started |= rest != value;
    }
    return value != 0;
}

static void add_characters(struct canvas *canvas, struct exported_port *port, uint64_t value)
{
    for (; value; value >>= 8) {
        char character = (char)value;
        if (character == '\n' || port->length == MAX_LINE_LENGTH)
            draw_line(canvas, port);
        if (character == '\n' || character == '\r' || !character)
            continue;
        if (!port->length)
            port->line_ns = canvas->now;
        port->line[port->length++] = character;
    }
}

void port_lanes_write(struct port_lanes *lanes, const struct trc_event *event)
{
    struct canvas *canvas = lanes->canvas;
    unsigned number = (unsigned)(event_number(event, TRC_KEY_PORT, 0) % PORT_COUNT);
    uint64_t value = event_number(event, TRC_KEY_VALUE, 0);
    struct exported_port *port = lanes->ports[number];
    if (!port) {
        port = lanes->ports[number] = job_alloc(canvas->trace->job, 1, sizeof *port);
        if (!port)
            return;
        port->number = number;
        port->use = number ? PORT_UNDECIDED : PORT_TEXT;
    }
    if (port->use == PORT_UNDECIDED && !looks_like_text(port, value))
        decide_on_values(canvas, port);
    if (port->use == PORT_VALUES) {
        plot(canvas, port, value);
        return;
    }
    if (port->use == PORT_UNDECIDED) {
        port->undecided[port->undecided_count].ns = canvas->now;
        port->undecided[port->undecided_count++].value = value;
        if (port->undecided_count == MAX_UNDECIDED_WRITES)
            port->use = PORT_TEXT;
    }
    add_characters(canvas, port, value);
}

void port_lanes_flush(struct port_lanes *lanes)
{
    for (size_t i = 0; i < PORT_COUNT; i++) {
        struct exported_port *port = lanes->ports[i];
        if (port && port->use == PORT_UNDECIDED && port->length < LEAST_TEXT_LENGTH)
            decide_on_values(lanes->canvas, port);
        else if (port && port->use != PORT_VALUES)
            draw_line(lanes->canvas, port);
    }
}

void port_lanes_free(struct port_lanes *lanes)
{
    for (size_t i = 0; i < PORT_COUNT; i++)
        free(lanes->ports[i]);
}

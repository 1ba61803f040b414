#include "output/export/port_lanes.h"

#include <stdlib.h>

static void draw_line(struct port_lines *lines, struct port_line *line, bool is_whole)
{
    struct port_lanes *lanes = CONTAINER_OF(lines, struct port_lanes, lines);
    struct canvas *canvas = lanes->canvas;
    port_line_write(line);
    /* A line that fills its buffer may end inside a character, which the next part completes. */
    if (is_whole || line->length < PORT_LINE_SIZE)
        target_text_end(&line->text);
    writer_flush(&lanes->writer);
    uint64_t now = canvas->now;
    canvas->now = line->ticks;
    if (lanes->text.count)
        canvas_draw(canvas,
                    canvas_lane(canvas, SECTION_PORTS, line->number, "Log: port%u", line->number),
                    (struct stroke){STROKE_INSTANT, .text = (const char *)lanes->text.items,
                                    .text_length = lanes->text.count});
    canvas->now = now;
    lanes->text.count = 0;
}

static void plot(struct port_lines *lines, const struct trc_event *write)
{
    struct canvas *canvas = CONTAINER_OF(lines, struct port_lanes, lines)->canvas;
    unsigned port = (unsigned)event_number(write, TRC_KEY_PORT, 0);
    uint64_t now = canvas->now;
    canvas->now = write->ticks;
    canvas_plot(canvas, canvas_lane(canvas, SECTION_PORT_VALUES, port, "Port %u", port),
                (struct trc_arg){.type = TRC_ARG_UNSIGNED,
                                 .value.number = event_number(write, TRC_KEY_VALUE, 0)});
    canvas->now = now;
}

void port_lanes_init(struct port_lanes *lanes, struct canvas *canvas)
{
    *lanes = (struct port_lanes){.canvas = canvas};
    writer_open_memory(&lanes->writer, canvas->trace->job, &lanes->text);
    port_lines_init(&lanes->lines, &lanes->writer, draw_line, plot);
}

void port_lanes_write(struct port_lanes *lanes, const struct trc_event *event)
{
    struct trc_event placed = *event;
    placed.ticks = lanes->canvas->now;
    if (job_ok(lanes->canvas->trace->job))
        port_lines_add(&lanes->lines, &placed);
}

void port_lanes_flush(struct port_lanes *lanes, bool is_end)
{
    for (size_t i = 0; i < COUNT_OF(lanes->lines.ports); i++) {
        struct port_line *line = lanes->lines.ports[i];
        if (line && (is_end || line->use == PORT_TEXT))
            port_lines_release(&lanes->lines, line);
    }
}

void port_lanes_free(struct port_lanes *lanes)
{
    port_lines_free(&lanes->lines);
    writer_close(&lanes->writer);
    free(lanes->text.items);
}

/* Draws what is written to ITM ports: text as a mark for each line, anything else as a counter. */
#ifndef TRC_OUTPUT_EXPORT_PORT_LANES_H
#define TRC_OUTPUT_EXPORT_PORT_LANES_H

#include "output/export/canvas.h"
#include "output/swo/port_lines.h"

struct port_lanes {
    struct canvas *canvas;
    struct port_lines lines; /* their `ticks` are the canvas's nanoseconds */
    struct writer writer;
    struct bytes text;
};

/* It must not move afterwards. */
void port_lanes_init(struct port_lanes *lanes, struct canvas *canvas);
void port_lanes_write(struct port_lanes *lanes, const struct trc_event *event);
/* Draws the lines that have not ended: at a gap, and at the end. */
void port_lanes_flush(struct port_lanes *lanes, bool is_end);
void port_lanes_free(struct port_lanes *lanes);

#endif

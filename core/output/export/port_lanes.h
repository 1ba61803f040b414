/* Draws what is written to ITM ports: text as a mark for each line, anything else as a counter. */
#ifndef TRC_OUTPUT_EXPORT_PORT_LANES_H
#define TRC_OUTPUT_EXPORT_PORT_LANES_H

#include "output/export/canvas.h"

enum { PORT_COUNT = 256 };

/* Zero it, and set the canvas. */
struct port_lanes {
    struct canvas *canvas;
    struct exported_port *ports[PORT_COUNT];
};

void port_lanes_write(struct port_lanes *lanes, const struct trc_event *event);
/* Draws the lines that have not ended: at a gap, and at the end. */
void port_lanes_flush(struct port_lanes *lanes);
void port_lanes_free(struct port_lanes *lanes);

#endif

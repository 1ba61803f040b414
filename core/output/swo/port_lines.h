/*
 * Sorts ITM writes into lines of text and numbers. Port 0 is text by custom, and any other is if
 * its first writes make a line.
 */
#ifndef TRC_OUTPUT_SWO_PORT_LINES_H
#define TRC_OUTPUT_SWO_PORT_LINES_H

#include "base/event_queue.h"
#include "decode/trace.h"
#include "output/swo/target_text.h"

enum { PORT_LINE_SIZE = 1024 }; /* a longer line comes in parts */

enum port_use { PORT_UNDECIDED, PORT_TEXT, PORT_NUMBERS };

struct port_line {
    unsigned number;
    enum port_use use;
    struct event_queue undecided; /* the writes that may yet be either */
    bool has_time;
    uint64_t ticks; /* of the line's first byte */
    size_t length;
    char bytes[PORT_LINE_SIZE];
    bool is_continued; /* a part of this line has been taken already */
    bool has_waited;   /* for a live view to set, until the bytes are taken */
    struct target_text text;
};

struct port_lines;
/* The line has no line feed. It is written out with port_line_write(). */
typedef void port_line_taker(struct port_lines *lines, struct port_line *line, bool is_whole);
typedef void port_number_taker(struct port_lines *lines, const struct trc_event *write);

struct port_lines {
    struct writer *out;
    port_line_taker *take_line;
    port_number_taker *take_number;
    struct port_line *ports[ITM_PORT_COUNT]; /* null until it is written to */
};

void port_lines_init(struct port_lines *lines, struct writer *out, port_line_taker *take_line,
                     port_number_taker *take_number);
void port_lines_free(struct port_lines *lines);

void port_lines_add(struct port_lines *lines, const struct trc_event *write);

/* Passes on what has no line end yet: as numbers, unless the port is known to hold text. */
void port_lines_release(struct port_lines *lines, struct port_line *line);

/* Writes the line to `out`, made safe, and in its colours only if `out` has colour. */
void port_line_write(struct port_line *line);

#endif

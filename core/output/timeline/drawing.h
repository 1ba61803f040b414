/* A raster drawn in a terminal: an axis, a row for each lane, and a key. */
#ifndef TRC_OUTPUT_TIMELINE_DRAWING_H
#define TRC_OUTPUT_TIMELINE_DRAWING_H

#include "base/writer.h"
#include "output/timeline/raster.h"

enum { DRAWING_MIN_WIDTH = 20 };

struct drawing_options {
    size_t width; /* DRAWING_MIN_WIDTH or more */
    size_t most_rows;
    bool unicode;
    bool from_end; /* the axis counts back from the trace's last event */
};

/* The raster must reach to `end`, which is after its origin. */
void draw_timeline(struct writer *out, const struct schedule *schedule, const struct raster *raster,
                   uint64_t end, struct drawing_options options);

#endif

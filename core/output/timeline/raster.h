/*
 * A picture of any length of time in fixed memory: each lane has the same number of cells, and when
 * time outgrows them every two become one. A zeroed one is empty.
 */
#ifndef TRC_OUTPUT_TIMELINE_RASTER_H
#define TRC_OUTPUT_TIMELINE_RASTER_H

#include "analyze/schedule.h"

enum { RASTER_CELLS = 1024, RASTER_MAX_COLUMNS = RASTER_CELLS / 2 };

struct raster_row {
    uint64_t ticks;
    uint64_t running[RASTER_CELLS];
    uint8_t activities[RASTER_CELLS]; /* a bit for each */
};

struct raster {
    uint64_t origin;                    /* the time of the first cell */
    unsigned cell_bits;                 /* a cell is two to this power ticks */
    ARRAY_OF(struct raster_row *) rows; /* gaps, then each lane; null where nothing is painted */
};

/* What one column of the screen shows. */
struct raster_column {
    uint64_t running, length;
    unsigned activities;
};

/* The span must not start before the origin. */
void raster_paint(struct job *job, struct raster *raster, const struct lane_span *span);
/* Makes the cells reach to this time. */
void raster_reach(struct raster *raster, uint64_t end);

/* Null if nothing is painted there. */
const struct raster_row *raster_lane(const struct raster *raster, size_t lane);
const struct raster_row *raster_gaps(const struct raster *raster);

/* One of `count` columns that divide the time from the origin to `end`. */
struct raster_column raster_column(const struct raster *raster, const struct raster_row *row,
                                   uint64_t end, size_t index, size_t count);

void raster_free(struct raster *raster);

#endif

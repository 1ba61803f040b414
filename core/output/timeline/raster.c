#include "output/timeline/raster.h"

#include <stdlib.h>

#include "base/clock.h"

static void halve(struct raster_row *row)
{
    for (size_t cell = 0; cell < RASTER_CELLS; cell++) {
        bool kept = cell < RASTER_CELLS / 2;
        row->running[cell] = kept ? row->running[2 * cell] + row->running[2 * cell + 1] : 0;
        row->activities[cell] =
            kept ? row->activities[2 * cell] | row->activities[2 * cell + 1] : 0;
    }
}

void raster_reach(struct raster *raster, uint64_t end)
{
    for (; (end - raster->origin) >> raster->cell_bits >= RASTER_CELLS; raster->cell_bits++) {
        for (size_t i = 0; i < raster->rows.capacity; i++) {
            if (raster->rows.items[i])
                halve(raster->rows.items[i]);
        }
    }
}

void raster_paint(struct job *job, struct raster *raster, const struct lane_span *span)
{
    size_t index = span->activity == ACTIVITY_GAP ? 0 : (size_t)span->lane + 1;
    if (!ARRAY_RESERVE(job, &raster->rows, index + 1))
        return;
    if (!raster->rows.items[index])
        raster->rows.items[index] = job_alloc(job, 1, sizeof(struct raster_row));
    struct raster_row *row = raster->rows.items[index];
    if (!row)
        return;
    raster_reach(raster, span->end);
    bool runs = span->activity == ACTIVITY_RUNNING || span->activity == ACTIVITY_SLICE;
    uint64_t at = span->start - raster->origin;
    uint64_t end = span->end - raster->origin;
    row->ticks += runs ? end - at : 0;
    do {
        uint64_t to_next_cell = (~at & ((UINT64_C(1) << raster->cell_bits) - 1)) + 1;
        uint64_t length = MIN(end - at, to_next_cell);
        row->running[at >> raster->cell_bits] += runs ? length : 0;
        row->activities[at >> raster->cell_bits] |= (uint8_t)(1U << span->activity);
        at += length;
    } while (at < end);
}

const struct raster_row *raster_lane(const struct raster *raster, size_t lane)
{
    return lane + 1 < raster->rows.capacity ? raster->rows.items[lane + 1] : NULL;
}

const struct raster_row *raster_gaps(const struct raster *raster)
{
    return raster->rows.capacity ? raster->rows.items[0] : NULL;
}

struct raster_column raster_column(const struct raster *raster, const struct raster_row *row,
                                   uint64_t end, size_t index, size_t count)
{
    uint64_t length = end - raster->origin;
    size_t first = (size_t)(scale_exactly(length, index, count) >> raster->cell_bits);
    size_t limit = (size_t)(scale_exactly(length, index + 1, count) >> raster->cell_bits);
    bool is_last = index + 1 == count;
    struct raster_column column = {0};
    column.length = (is_last ? length : (uint64_t)limit << raster->cell_bits) -
                    ((uint64_t)first << raster->cell_bits);
    for (size_t cell = first; cell < limit + is_last; cell++) {
        column.running += row->running[cell];
        column.activities |= row->activities[cell];
    }
    return column;
}

void raster_free(struct raster *raster)
{
    for (size_t i = 0; i < raster->rows.capacity; i++)
        free(raster->rows.items[i]);
    free(raster->rows.items);
}

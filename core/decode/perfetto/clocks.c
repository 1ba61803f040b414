/* A time takes the shortest way from clock to clock, each step by the latest snapshot before it. */
#include "decode/perfetto/clocks.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINKS_OF_CLOCK = 64, MAX_CLOCKS_SEARCHED = 64, MAX_POINTS = 1 << 20 };

struct sync_point {
    uint64_t from, offset;
};

struct clock_link {
    size_t to;
    ARRAY_OF(struct sync_point) points;
};

static size_t take_reading(struct clocks *clocks, const struct clock_reading *reading)
{
    struct clock *clock = clocks_find(clocks, reading->key);
    if (!clock) {
        clock = ARRAY_PUSH(clocks->job, &clocks->table);
        if (!clock)
            return 0;
        *clock = (struct clock){.key = reading->key};
        id_map_set(clocks->job, &clocks->by_key, reading->key, (uint32_t)clocks->table.count);
    }
    clock->unit_ns = reading->unit_ns ? reading->unit_ns : 1;
    clock->is_incremental = reading->is_incremental && clock_is_scoped((uint32_t)reading->key);
    clock->latest_ns = reading->time * clock->unit_ns;
    return (size_t)(clock - clocks->table.items);
}

static struct clock_link *link_between(struct clocks *clocks, struct clock *from, size_t to)
{
    for (size_t i = 0; i < from->links.count; i++) {
        if (from->links.items[i].to == to)
            return &from->links.items[i];
    }
    if (from->links.count == MAX_LINKS_OF_CLOCK)
        return NULL;
    struct clock_link *link = ARRAY_PUSH(clocks->job, &from->links);
    if (link) {
        *link = (struct clock_link){to};
        clocks->link_count++;
    }
    return link;
}

static void add_point(struct clocks *clocks, struct clock_link *link, struct sync_point point)
{
    struct sync_point *points = link->points.items;
    size_t count = link->points.count;
    /* A clock that was set back starts its history again from there. */
    while (count && points[count - 1].from >= point.from)
        count--;
    if (count >= CLOCKS_HISTORY || (count > 1 && clocks->point_count >= MAX_POINTS)) {
        memmove(points, points + count / 2, (count - count / 2) * sizeof *points);
        count -= count / 2;
    }
    clocks->point_count -= link->points.count - count;
    link->points.count = count;
    struct sync_point *added = ARRAY_PUSH(clocks->job, &link->points);
    if (added) {
        *added = point;
        clocks->point_count++;
    }
}

void clocks_add_snapshot(struct clocks *clocks, const struct clock_reading *readings, size_t count)
{
    size_t read[CLOCKS_MAX_IN_SNAPSHOT];
    clocks->snapshots++;
    for (size_t i = 0; i < count; i++)
        read[i] = take_reading(clocks, &readings[i]);
    for (size_t i = 0; i < count * count && job_ok(clocks->job); i++) {
        struct clock *from = &clocks->table.items[read[i / count]];
        const struct clock *to = &clocks->table.items[read[i % count]];
        /* No shared clock needs a private one to convert, and there may be very many of those. */
        if (from == to ||
            (clock_is_scoped((uint32_t)to->key) && !clock_is_scoped((uint32_t)from->key)))
            continue;
        struct clock_link *link = link_between(clocks, from, read[i % count]);
        if (link)
            add_point(clocks, link,
                      (struct sync_point){from->latest_ns, to->latest_ns - from->latest_ns});
    }
    if (MAX(clocks->link_count, clocks->table.count) > CLOCKS_MAX_LINKS)
        job_fail(clocks->job, TRC_BAD_INPUT, "the trace relates more than %d pairs of clocks",
                 CLOCKS_MAX_LINKS);
}

/* A clock that a search has reached, with the time there, and how far that may move unharmed. */
struct reached_clock {
    struct clock *clock;
    uint64_t ns, room_before, room_after;
};

static struct reached_clock cross(struct clocks *clocks, struct reached_clock stop,
                                  const struct clock_link *link)
{
    const struct sync_point *points = link->points.items;
    size_t low = 0, high = link->points.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(points[middle].from <= stop.ns ? &low : &high) = middle;
    }
    if (low > 0)
        stop.room_before = MIN(stop.room_before, stop.ns - points[low].from);
    if (high < link->points.count)
        stop.room_after = MIN(stop.room_after, points[high].from - stop.ns - 1);
    stop.ns += points[low].offset;
    stop.clock = &clocks->table.items[link->to];
    return stop;
}

/* Failing the trace's clock, the nearest shared one, so that sequences at least agree. */
static struct reached_clock search(struct clocks *clocks, struct reached_clock start)
{
    struct reached_clock stops[MAX_CLOCKS_SEARCHED];
    size_t count = 1, fallback = 0;
    stops[0] = start;
    start.clock->search = ++clocks->searches;
    for (size_t at = 0; at < count; at++) {
        const struct clock *clock = stops[at].clock;
        if (clock->key == clocks->trace_clock)
            return stops[at];
        if (clock_is_scoped((uint32_t)stops[fallback].clock->key) &&
            !clock_is_scoped((uint32_t)clock->key))
            fallback = at;
        for (size_t i = 0; i < clock->links.count && count < MAX_CLOCKS_SEARCHED; i++) {
            const struct clock_link *link = &clock->links.items[i];
            struct clock *next = &clocks->table.items[link->to];
            if (next->search != clocks->searches && link->points.count) {
                next->search = clocks->searches;
                stops[count++] = cross(clocks, stops[at], link);
            }
        }
    }
    return stops[fallback];
}

void clocks_find_offset(struct clocks *clocks, struct clock *clock, uint64_t ns)
{
    struct reached_clock goal =
        search(clocks, (struct reached_clock){clock, ns, ns, UINT64_MAX - ns});
    clock->first = ns - goal.room_before;
    clock->last = ns + goal.room_after;
    clock->offset = goal.ns - ns;
    clock->snapshots_seen = clocks->snapshots;
}

void clocks_free(struct clocks *clocks)
{
    for (size_t i = 0; i < clocks->table.count; i++) {
        struct clock *clock = &clocks->table.items[i];
        for (size_t j = 0; j < clock->links.count; j++)
            free(clock->links.items[j].points.items);
        free(clock->links.items);
    }
    free(clocks->table.items);
    id_map_free(&clocks->by_key);
}

/* Perfetto's clocks, and the snapshots that tie them to the trace's own. */
#ifndef TRC_DECODE_PERFETTO_CLOCKS_H
#define TRC_DECODE_PERFETTO_CLOCKS_H

#include "base/array.h"
#include "base/id_map.h"
#include "base/wire/perfetto_fields.h"

enum {
    CLOCKS_MAX_IN_SNAPSHOT = 32,
    CLOCKS_MAX_LINKS = 1 << 19, /* pairs of clocks that were read together */
    CLOCKS_HISTORY = 4096       /* snapshots kept of each pair */
};

/* A clock's id, joined with its sequence's if it is private to that. */
typedef uint64_t clock_key;

static inline bool clock_is_scoped(uint64_t id)
{
    return id >= CLOCK_ID_FIRST_SCOPED && id <= CLOCK_ID_LAST_SCOPED;
}

static inline clock_key clock_key_of(uint32_t id, uint32_t sequence)
{
    return clock_is_scoped(id) ? (uint64_t)sequence << 32 | id : id;
}

struct clock_reading {
    clock_key key;
    uint64_t time;
    uint64_t unit_ns; /* 0 stands for 1 */
    bool is_incremental;
};

struct clock {
    clock_key key;
    uint64_t unit_ns;
    bool is_incremental;
    uint64_t latest_ns; /* what an incremental clock counts from */
    ARRAY_OF(struct clock_link) links;

    /* The times from `first` to `last` convert by `offset`, until there is another snapshot. */
    uint64_t first, last, offset, snapshots_seen;
    uint64_t search; /* the last one to come here */
};

struct clocks {
    struct job *job;
    clock_key trace_clock;
    ARRAY_OF(struct clock) table;
    struct id_map by_key;
    uint64_t snapshots, searches;
    size_t link_count, point_count;
};

void clocks_add_snapshot(struct clocks *clocks, const struct clock_reading *readings, size_t count);
void clocks_free(struct clocks *clocks);

/* Null for a clock that no snapshot has read. It moves when a snapshot is added. */
static inline struct clock *clocks_find(const struct clocks *clocks, clock_key key)
{
    uint32_t number = id_map_get(&clocks->by_key, key);
    return number ? &clocks->table.items[number - 1] : NULL;
}

void clocks_find_offset(struct clocks *clocks, struct clock *clock, uint64_t ns);

/* A time on the trace's clock, or as it is if nothing ties the two. `clock` may be null. */
static inline uint64_t clocks_convert(struct clocks *clocks, struct clock *clock, uint64_t time)
{
    if (!clock)
        return time;
    uint64_t ns = time * clock->unit_ns;
    if (clock->is_incremental)
        ns = clock->latest_ns += ns;
    if (UNLIKELY(ns < clock->first || ns > clock->last ||
                 clock->snapshots_seen != clocks->snapshots))
        clocks_find_offset(clocks, clock, ns);
    return ns + clock->offset;
}

#endif

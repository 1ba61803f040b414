/* Every figure that `trc stats` gives, gathered in one pass. */
#ifndef TRC_ANALYZE_STATISTICS_H
#define TRC_ANALYZE_STATISTICS_H

#include "analyze/model/timing.h"
#include "analyze/ranking.h"
#include "analyze/slices.h"
#include "analyze/statistics/profile.h"
#include "analyze/statistics/usage.h"

/* The slices of one name. */
struct slice_total {
    trc_name name;
    uint64_t count, unfinished;
    uint64_t ticks, self_ticks, max, max_at;
};

struct statistics {
    struct trace *trace;
    struct model model;

    uint64_t events, lost;
    ARRAY_OF(uint64_t) kinds; /* by name, up to the capacity */
    bool has_time;
    uint64_t first_ticks, last_ticks;
    bool unsorted; /* the events came as they lay in the file */

    struct usage usage;
    struct profile profile;

    bool wants_slices;
    struct slices slices;
    KEYED_OF(struct slice_total) slice_totals;
};

/* It must not move afterwards. Further observers may be added to its model. */
void statistics_init(struct statistics *statistics, struct trace *trace, bool wants_slices);
void statistics_consume(struct statistics *statistics, const struct trc_event *events,
                        size_t count);
/* Brings the figures up to the last event, while more may come. */
void statistics_settle(struct statistics *statistics);
void statistics_finish(struct statistics *statistics);
void statistics_free(struct statistics *statistics);

static inline uint64_t statistics_count(const struct statistics *statistics, trc_name kind)
{
    return kind < statistics->kinds.capacity ? statistics->kinds.items[kind] : 0;
}

/* False when the events were unsorted, and that made processor time impossible to work out. */
bool statistics_knows_cpu(const struct statistics *statistics);

/* Each of these is in order, greatest first. */
struct ranking statistics_rank_actors(const struct statistics *statistics);
struct ranking statistics_rank_kinds(const struct statistics *statistics);
struct ranking statistics_rank_waits(const struct statistics *statistics);
struct ranking statistics_rank_queues(const struct statistics *statistics);
struct ranking statistics_rank_slices(const struct statistics *statistics);

#endif

/* Things put in order of a weight, heaviest first. A zeroed ranking is empty. */
#ifndef TRC_ANALYZE_RANKING_H
#define TRC_ANALYZE_RANKING_H

#include "base/array.h"

struct rank {
    uint64_t weight;
    size_t index; /* the caller's own; it settles ties, lowest first */
};

/* Release it with free(ranking.items). */
struct ranking {
    struct rank *items;
    size_t count, capacity;
};

void ranking_add(struct job *job, struct ranking *ranking, size_t index, uint64_t weight);
void ranking_sort(struct ranking *ranking);

#endif

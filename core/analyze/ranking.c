#include "analyze/ranking.h"

#include <stdlib.h>

void ranking_add(struct job *job, struct ranking *ranking, size_t index, uint64_t weight)
{
    struct rank *rank = ARRAY_PUSH(job, ranking);
    if (rank)
        *rank = (struct rank){weight, index};
}

static int compare_ranks(const void *a, const void *b)
{
    const struct rank *left = a;
    const struct rank *right = b;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

void ranking_sort(struct ranking *ranking)
{
    if (ranking->count)
        qsort(ranking->items, ranking->count, sizeof(struct rank), compare_ranks);
}

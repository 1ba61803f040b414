#include "decode/tracerecorder/ring_advance.h"

#include <string.h>

static size_t distance_of(const struct ring_advance *ring)
{
    return ring->new_head - ring->old_head + (ring->new_head < ring->old_head ? ring->size : 0);
}

/* The two runs of bytes that `count` units from `first` take up; the second may be empty. */
static void find_runs(const struct ring_advance *ring, size_t first, size_t count,
                      struct byte_run runs[2])
{
    size_t before_end = MIN(count, ring->size - first);
    runs[0] = (struct byte_run){ring->at + first * ring->unit,
                                ring->at + (first + before_end) * ring->unit};
    runs[1] = (struct byte_run){ring->at, ring->at + (count - before_end) * ring->unit};
}

bool ring_fetch_advance(const struct ring_comparison *both, const struct ring_advance *ring)
{
    size_t count = ring->witness + distance_of(ring) + ring->ahead;
    if (count >= ring->size)
        return false;
    size_t first = (ring->old_head + ring->size - ring->witness) % ring->size;
    struct byte_run news[2], witness[2];
    find_runs(ring, first, count, news);
    find_runs(ring, first, ring->witness, witness);
    for (size_t i = 0; i < 2; i++) {
        if (!comparison_fetch(both, news[i].start, news[i].end) ||
            memcmp(comparison_old(both) + witness[i].start, comparison_new(both) + witness[i].start,
                   witness[i].end - witness[i].start) != 0)
            return false;
    }
    return true;
}

bool comparison_fetch_end(const struct ring_comparison *both, size_t size)
{
    const struct recorder_image *before = both->before;
    return memory_copy_fetch(both->copy, before->marker_at + before->extent.size - size,
                             before->bytes.count);
}

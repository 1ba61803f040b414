#include "target/memory_copy.h"

#include <stdlib.h>
#include <string.h>

/* Between reads of this size, the user can cancel. */
#define LARGEST_READ (256 * KIB)

/* Reads a run that belongs before the fetched run with this index. */
static bool fetch_run(struct memory_copy *copy, size_t index, struct byte_run run)
{
    struct target *target = copy->target;
    for (size_t at = run.start; at < run.end; at += LARGEST_READ) {
        if (at > run.start)
            job_progress(target->job, at, copy->bytes.count);
        if (!job_continue(target->job))
            return false;
        copy->is_unreadable = !target_read(target, copy->address + at, copy->bytes.items + at,
                                           MIN(run.end - at, LARGEST_READ));
        if (copy->is_unreadable)
            return false;
    }
    if (!ARRAY_RESERVE(target->job, &copy->fetched, copy->fetched.count + 1))
        return false;
    struct byte_run *place = copy->fetched.items + index;
    memmove(place + 1, place, (copy->fetched.count++ - index) * sizeof run);
    *place = run;
    return true;
}

bool memory_copy_fetch(struct memory_copy *copy, size_t start, size_t end)
{
    if (copy->is_unreadable || !ARRAY_RESERVE(copy->target->job, &copy->bytes, end))
        return false;
    copy->bytes.count = MAX(copy->bytes.count, end);
    for (size_t i = 0; start < end; i++) {
        size_t stop = i < copy->fetched.count ? MIN(copy->fetched.items[i].start, end) : end;
        if (start < stop && !fetch_run(copy, i, (struct byte_run){start, stop}))
            return false;
        start = MAX(start, copy->fetched.items[i].end);
    }
    return true;
}

void memory_copy_free(struct memory_copy *copy)
{
    free(copy->bytes.items);
    free(copy->fetched.items);
}

/* Only a record that straddles two buffers is copied. */
#include "base/framer.h"

#include <stdlib.h>

enum { LEAST_TOP_UP = 512 };

void framer_init(struct framer *framer, struct job *job, framer_reader *read)
{
    *framer = (struct framer){.read = read, .job = job};
}

/* Returns how many of the bytes were used. */
static inline size_t read_records(struct framer *framer, const uint8_t *bytes, size_t length)
{
    size_t at = (size_t)MIN(framer->to_skip, length);
    framer->to_skip -= at;
    framer->offset += at;
    while (at < length && job_ok(framer->job)) {
        uint64_t size = framer->read(framer, bytes + at, length - at);
        if (!size)
            break;
        if (UNLIKELY(size > length - at)) {
            framer->to_skip = size - (length - at);
            size = length - at;
        }
        at += (size_t)size;
        framer->offset += size;
    }
    return at;
}

void framer_feed(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct bytes *held = &framer->held;
    while (held->count && length) {
        size_t before = held->count, more = MIN(length, MAX(before, LEAST_TOP_UP));
        if (!job_ok(framer->job) || !bytes_append(framer->job, held, bytes, more))
            return;
        size_t used = read_records(framer, held->items, held->count);
        /* With more to come, go back to reading in place. */
        if (used >= before && more < length) {
            more = used - before;
            held->count = 0;
        } else if (used) {
            bytes_drop_front(held, used);
        }
        bytes += more;
        length -= more;
    }
    size_t used = length ? read_records(framer, bytes, length) : 0;
    if (used < length && job_ok(framer->job))
        bytes_append(framer->job, held, bytes + used, length - used);
}

void framer_retry(struct framer *framer)
{
    size_t used = read_records(framer, framer->held.items, framer->held.count);
    if (used)
        bytes_drop_front(&framer->held, used);
}

uint64_t framer_end(struct framer *framer)
{
    framer->at_end = true;
    read_records(framer, framer->held.items, framer->held.count);
    uint64_t missing = framer->to_skip;
    framer->at_end = false;
    framer->held.count = 0;
    framer->to_skip = 0;
    return missing;
}

void framer_free(struct framer *framer)
{
    free(framer->held.items);
}

/*
 * The control block gives the buffer's address, but not its own, and the channel's name is in
 * flash. So the buffer is where its offsets fit: packets run on across its end, and stop exactly
 * where the next is to be written.
 */
#include "decode/systemview/buffer_search.h"

#include "decode/systemview/step.h"

enum {
    SAMPLE_SIZE = 640,
    USUAL_ALIGNMENT = 256, /* of where a dump begins */
    LEAST_ALIGNMENT = 4,
    MOST_PLACES = 1 << 15 /* to try for one control block */
};

struct buffer_search {
    struct job *job;
    const struct dump_window *dump;
    size_t places_left;
};

/* Whether the bytes from `start` on, round the end of the buffer, are packets. */
static bool sample_fits(const struct rtt_channel *channel, const uint8_t *buffer, size_t start,
                        size_t length, bool must_end_whole)
{
    uint8_t sample[SAMPLE_SIZE];
    size_t first = MIN(length, channel->size - start);
    memcpy(sample, buffer + start, first);
    memcpy(sample + first, buffer, length - first);
    return systemview_are_packets(sample, length, must_end_whole);
}

static bool wrapped_buffer_fits(const struct rtt_channel *channel, const uint8_t *buffer)
{
    size_t size = channel->size, write_at = channel->write_at;
    size_t length = MIN(SAMPLE_SIZE, size - 1), oldest = (write_at + 1) % size;
    /* A sample in which the end of the buffer lies as late as may be, but not the write offset. */
    size_t before_end = MIN(size - oldest, length - MIN(length / 4, write_at));
    return sample_fits(channel, buffer, (write_at + size - length) % size, length, true) &&
           sample_fits(channel, buffer, oldest, length, false) &&
           sample_fits(channel, buffer, (size - before_end) % size, length, false);
}

/* It begins with a start, which no other place in it does at just that distance from its end. */
static bool new_buffer_fits(const struct rtt_channel *channel, const uint8_t *buffer)
{
    size_t length = MIN(SAMPLE_SIZE, channel->write_at);
    return systemview_start_at(buffer, channel->write_at) == SYSTEMVIEW_WHOLE &&
           rtt_is_on_first_lap(channel, buffer) &&
           sample_fits(channel, buffer, channel->write_at - length, length, true);
}

static const uint8_t *find_new_buffer(struct buffer_search *search,
                                      const struct rtt_channel *channel)
{
    const struct dump_window *dump = search->dump;
    size_t last = dump->length - channel->size;
    for (size_t at = 0; at <= last && search->places_left; at++, search->places_left--) {
        at += systemview_find_start(dump->bytes + at, dump->length - at);
        if (at <= last && new_buffer_fits(channel, dump->bytes + at))
            return dump->bytes + at;
    }
    return NULL;
}

/* Tries the places between the offsets that agree with the address. Only one may fit. */
static const uint8_t *find_wrapped_buffer(struct buffer_search *search,
                                          const struct rtt_channel *channel, size_t from, size_t to,
                                          size_t alignment)
{
    struct job *job = search->job;
    const struct dump_window *dump = search->dump;
    const uint8_t *found = NULL;
    to = MIN(to, dump->length - channel->size);
    from += (size_t)((channel->address - dump->address - from) % alignment);
    size_t places = from <= to ? (to - from) / alignment + 1 : 0;
    if (places > search->places_left)
        return NULL;
    search->places_left -= places;
    for (size_t at = from; at <= to && job_continue(job); at += alignment) {
        if (!wrapped_buffer_fits(channel, dump->bytes + at))
            continue;
        if (found)
            job_fail(job, TRC_BAD_INPUT,
                     "the dump holds SystemView's buffer, but exactly where is unclear; dump the "
                     "RAM from its first byte, or as Intel HEX, which has addresses");
        found = dump->bytes + at;
    }
    return job_ok(job) ? found : NULL;
}

static const uint8_t *find_buffer(struct buffer_search *search, const struct rtt_channel *channel)
{
    const struct dump_window *dump = search->dump;
    if (channel->size > dump->length || !(channel->write_at || channel->read_at))
        return NULL;
    const uint8_t *found = find_new_buffer(search, channel);
    if (!found)
        found = find_wrapped_buffer(search, channel, 0, SIZE_MAX, USUAL_ALIGNMENT);
    size_t start = found ? dump->length : systemview_find_start(dump->bytes, dump->length);
    if (start < dump->length)
        found = find_wrapped_buffer(search, channel, start - MIN(start, channel->size), start,
                                    LEAST_ALIGNMENT);
    return found;
}

bool systemview_assemble(struct job *job, const struct dump_window *dump,
                         struct recorder_image *image)
{
    const uint8_t *bytes = dump->bytes + dump->signature_at;
    struct rtt_block block;
    if (!rtt_block_read(bytes, &block) || block.size > dump->length - dump->signature_at)
        return false;
    struct buffer_search search = {job, dump, MOST_PLACES};
    /* The first is the console's, and SystemView never takes it. */
    for (unsigned i = 1; i < block.up_count; i++) {
        struct rtt_channel channel;
        const uint8_t *buffer =
            rtt_channel_read(bytes, &block, i, &channel) ? find_buffer(&search, &channel) : NULL;
        if (buffer)
            return rtt_make_image(job, &channel, buffer, image);
    }
    return false;
}

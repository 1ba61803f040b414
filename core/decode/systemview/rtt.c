#include "decode/systemview/rtt.h"

#include <stdlib.h>

#include "decode/memory/snapshot.h"
#include "decode/systemview/step.h"

/* Smaller than this, a buffer cannot hold even the packets of a start. */
enum { LEAST_BUFFER = 64 };

const uint8_t rtt_signature[RTT_SIGNATURE_SIZE] = "SEGGER RTT";

bool rtt_block_read(const uint8_t *head, struct rtt_block *block)
{
    const uint8_t *counts = head + RTT_SIGNATURE_SIZE;
    block->big_endian = load_u32(counts, false) > RTT_MAX_BUFFERS;
    block->up_count = load_u32(counts, block->big_endian);
    block->down_count = load_u32(counts + 4, block->big_endian);
    block->size = RTT_HEAD_SIZE + (size_t)(block->up_count + block->down_count) * RTT_BUFFER_SIZE;
    return memcmp(head, rtt_signature, RTT_SIGNATURE_SIZE) == 0 && block->up_count &&
           block->up_count <= RTT_MAX_BUFFERS && block->down_count <= RTT_MAX_BUFFERS;
}

static struct rtt_channel read_buffer(const uint8_t *bytes, const struct rtt_block *block,
                                      unsigned index)
{
    struct cursor cursor = cursor_over(bytes + RTT_HEAD_SIZE + (size_t)index * RTT_BUFFER_SIZE,
                                       RTT_BUFFER_SIZE, block->big_endian);
    struct rtt_channel buffer = {.name = cursor_u32(&cursor)};
    buffer.address = cursor_u32(&cursor);
    buffer.size = cursor_u32(&cursor);
    buffer.write_at = cursor_u32(&cursor);
    buffer.read_at = cursor_u32(&cursor);
    return buffer;
}

bool rtt_channel_read(const uint8_t *bytes, const struct rtt_block *block, unsigned index,
                      struct rtt_channel *channel)
{
    *channel = read_buffer(bytes, block, index);
    if (index < block->down_count) {
        struct rtt_channel down = read_buffer(bytes, block, block->up_count + index);
        channel->has_down_buffer = down.size && down.name == channel->name;
    }
    return channel->size >= LEAST_BUFFER && channel->write_at < channel->size &&
           channel->read_at < channel->size;
}

bool rtt_is_on_first_lap(const struct rtt_channel *channel, const uint8_t *buffer)
{
    /* Until something has been read or overwritten, what lies beyond may be anything. */
    if (!channel->read_at)
        return !channel->write_at ||
               systemview_start_at(buffer, channel->write_at) != SYSTEMVIEW_INVALID;
    return bytes_are_zero(buffer + channel->write_at, channel->size - channel->write_at);
}

static void put_words(uint8_t *to, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count * 4; i++)
        to[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}

bool rtt_make_image(struct job *job, const struct rtt_channel *channel, const uint8_t *buffer,
                    struct recorder_image *image)
{
    uint32_t size = channel->size, write_at = channel->write_at;
    size_t image_size = RTT_IMAGE_HEAD_SIZE + (size_t)size;
    uint8_t *bytes = job_alloc(job, image_size, 1);
    if (!bytes)
        return false;
    /* What a host has read is still there, and as good a history as the rest. */
    bool is_first_lap =
        rtt_is_on_first_lap(channel, buffer) &&
        (channel->write_at || !channel->has_down_buffer || bytes_are_zero(buffer, size));
    uint32_t older = is_first_lap ? 0 : size - write_at - 1, used = older + write_at;
    uint32_t unread = (write_at + size - channel->read_at) % size;
    memcpy(bytes + RTT_IMAGE_HEAD_SIZE, buffer + size - older, older);
    memcpy(bytes + RTT_IMAGE_HEAD_SIZE + older, buffer, write_at);

    const uint32_t counts[] = {1, 1};
    const uint32_t up[] = {channel->name, RTT_IMAGE_HEAD_SIZE, size, used,
                           used - MIN(unread, used)};
    const uint32_t down[] = {channel->name, 0, channel->has_down_buffer};
    memcpy(bytes, rtt_signature, RTT_SIGNATURE_SIZE);
    put_words(bytes + RTT_SIGNATURE_SIZE, counts, COUNT_OF(counts));
    put_words(bytes + RTT_HEAD_SIZE, up, COUNT_OF(up));
    put_words(bytes + RTT_HEAD_SIZE + RTT_BUFFER_SIZE, down, COUNT_OF(down));
    free(image->bytes.items);
    image->bytes = (struct bytes){bytes, image_size, image_size};
    image->extent = (struct recorder_extent){.size = image_size};
    image->marker_at = 0;
    return true;
}

bool rtt_image_read(const uint8_t *bytes, struct rtt_channel *channel)
{
    struct rtt_block block;
    return rtt_block_read(bytes, &block) && block.size == RTT_IMAGE_HEAD_SIZE &&
           rtt_channel_read(bytes, &block, 0, channel) && channel->address == RTT_IMAGE_HEAD_SIZE;
}

bool rtt_image_has_wrapped(const struct rtt_channel *channel, const uint8_t *packets)
{
    return channel->write_at == channel->size - 1 &&
           (!channel->has_down_buffer ||
            systemview_start_at(packets, channel->write_at) != SYSTEMVIEW_WHOLE);
}

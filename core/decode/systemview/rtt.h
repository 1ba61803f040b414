/*
 * SystemView's buffer in memory. It is an up buffer of RTT, whose control block lies elsewhere.
 *
 * An image of it is a control block at address 0 with that one channel, and then the buffer with
 * its oldest byte first. So it is both a dump of RAM and, after the block, a stream.
 */
#ifndef TRC_DECODE_SYSTEMVIEW_RTT_H
#define TRC_DECODE_SYSTEMVIEW_RTT_H

#include "base/cursor.h"
#include "decode/memory/recorder.h"

enum {
    RTT_SIGNATURE_SIZE = 16,
    RTT_HEAD_SIZE = RTT_SIGNATURE_SIZE + 8,
    RTT_BUFFER_SIZE = 24, /* of what describes one */
    RTT_MAX_BUFFERS = 32, /* in each direction */
    RTT_IMAGE_HEAD_SIZE = RTT_HEAD_SIZE + 2 * RTT_BUFFER_SIZE
};

extern const uint8_t rtt_signature[RTT_SIGNATURE_SIZE];

struct rtt_block {
    bool big_endian;
    uint32_t up_count, down_count;
    size_t size;
};

struct rtt_channel {
    uint32_t name, address, size, write_at, read_at;
    bool has_down_buffer; /* so it streams: a post-mortem build takes no commands */
};

/* False if these RTT_HEAD_SIZE bytes start no control block. */
bool rtt_block_read(const uint8_t *head, struct rtt_block *block);

/* `bytes` hold the whole block. False if that up buffer is not in use, or makes no sense. */
bool rtt_channel_read(const uint8_t *bytes, const struct rtt_block *block, unsigned index,
                      struct rtt_channel *channel);

/* Whether the buffer holds its own beginning, at offset 0. */
bool rtt_is_on_first_lap(const struct rtt_channel *channel, const uint8_t *buffer);

/* Fills in all of the image but its format and offset. False when out of memory. */
bool rtt_make_image(struct job *job, const struct rtt_channel *channel, const uint8_t *buffer,
                    struct recorder_image *image);

/* False unless these RTT_IMAGE_HEAD_SIZE bytes start such an image. */
bool rtt_image_read(const uint8_t *bytes, struct rtt_channel *channel);

/* `packets` are those of such an image, all `write_at` bytes of them. */
bool rtt_image_has_wrapped(const struct rtt_channel *channel, const uint8_t *packets);

#endif

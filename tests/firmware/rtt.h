/* The target's side of RTT. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct rtt_channel {
    const char *name;
    volatile uint8_t *buffer;
    uint32_t size, write_offset, read_offset, flags;
};

#define RTT_CONTROL_BLOCK(channels)                                                                \
    volatile struct {                                                                              \
        char id[16];                                                                               \
        uint32_t up_count, down_count;                                                             \
        struct rtt_channel up[channels], down[channels];                                           \
    } _SEGGER_RTT

static inline void rtt_set_up(volatile struct rtt_channel *channel, const char *name,
                              uint8_t *buffer, uint32_t size)
{
    channel->name = name;
    channel->buffer = buffer;
    channel->size = size;
}

/* A host can find the block from here on. */
static inline void rtt_sign(volatile char *id)
{
    for (const char *text = "SEGGER RTT"; *text; text++)
        *id++ = *text;
}

static inline bool rtt_put(volatile struct rtt_channel *channel, uint8_t byte)
{
    uint32_t next = (channel->write_offset + 1) % channel->size;

    if (next == channel->read_offset)
        return false;
    channel->buffer[channel->write_offset] = byte;
    channel->write_offset = next;
    return true;
}

/* Text on RTT channel 0, and the recorder's stream and commands on channel 1. The stream waits for
 * room in its buffer; text that does not fit is dropped. */
#include "link.h"

enum { TEXT_CHANNEL, RECORDER_CHANNEL, CHANNELS };

struct channel {
    const char *name;
    volatile uint8_t *buffer;
    uint32_t size, write_offset, read_offset, flags;
};

volatile struct {
    char id[16];
    uint32_t up_count, down_count;
    struct channel up[CHANNELS], down[CHANNELS];
} _SEGGER_RTT;

static uint8_t text_buffer[256], stream_buffer[4096], key_buffer[16], command_buffer[32];

static void set_up(volatile struct channel *channel, const char *name, uint8_t *buffer,
                   uint32_t size)
{
    channel->name = name;
    channel->buffer = buffer;
    channel->size = size;
}

void link_open(void)
{
    static const char id[] = "SEGGER RTT";

    _SEGGER_RTT.up_count = _SEGGER_RTT.down_count = CHANNELS;
    set_up(&_SEGGER_RTT.up[TEXT_CHANNEL], "Terminal", text_buffer, sizeof text_buffer);
    set_up(&_SEGGER_RTT.down[TEXT_CHANNEL], "Terminal", key_buffer, sizeof key_buffer);
    set_up(&_SEGGER_RTT.up[RECORDER_CHANNEL], "TzData", stream_buffer, sizeof stream_buffer);
    set_up(&_SEGGER_RTT.down[RECORDER_CHANNEL], "TzCtrl", command_buffer, sizeof command_buffer);
    for (uint32_t i = 0; i < sizeof id; i++) /* last, so that a host never finds half a block */
        _SEGGER_RTT.id[i] = id[i];
}

static bool put(volatile struct channel *channel, uint8_t byte)
{
    uint32_t next = (channel->write_offset + 1) % channel->size;

    if (next == channel->read_offset)
        return false;
    channel->buffer[channel->write_offset] = byte;
    channel->write_offset = next;
    return true;
}

void link_print(const char *text)
{
    while (*text)
        put(&_SEGGER_RTT.up[TEXT_CHANNEL], (uint8_t)*text++);
}

void link_send(const uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        while (!put(&_SEGGER_RTT.up[RECORDER_CHANNEL], bytes[i]))
            sleep_ms(1);
}

bool link_receive(uint8_t command[COMMAND_SIZE])
{
    volatile struct channel *channel = &_SEGGER_RTT.down[RECORDER_CHANNEL];

    if ((channel->write_offset - channel->read_offset) % channel->size < COMMAND_SIZE)
        return false;
    for (int i = 0; i < COMMAND_SIZE; i++) {
        command[i] = channel->buffer[channel->read_offset];
        channel->read_offset = (channel->read_offset + 1) % channel->size;
    }
    return true;
}

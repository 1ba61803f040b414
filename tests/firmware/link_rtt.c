/* Text on RTT channel 0, and the recorder's stream and commands on channel 1. The stream waits for
 * room in its buffer; text that does not fit is dropped. */
#include "link.h"
#include "rtt.h"

enum { TEXT_CHANNEL, RECORDER_CHANNEL, CHANNELS };

RTT_CONTROL_BLOCK(CHANNELS);

static uint8_t text_buffer[256], stream_buffer[4096], key_buffer[16], command_buffer[32];

void link_open(void)
{
    _SEGGER_RTT.up_count = _SEGGER_RTT.down_count = CHANNELS;
    rtt_set_up(&_SEGGER_RTT.up[TEXT_CHANNEL], "Terminal", text_buffer, sizeof text_buffer);
    rtt_set_up(&_SEGGER_RTT.down[TEXT_CHANNEL], "Terminal", key_buffer, sizeof key_buffer);
    rtt_set_up(&_SEGGER_RTT.up[RECORDER_CHANNEL], "TzData", stream_buffer, sizeof stream_buffer);
    rtt_set_up(&_SEGGER_RTT.down[RECORDER_CHANNEL], "TzCtrl", command_buffer,
               sizeof command_buffer);
    rtt_sign(_SEGGER_RTT.id); /* last, so that a host never finds half a block */
}

void link_print(const char *text)
{
    while (*text)
        rtt_put(&_SEGGER_RTT.up[TEXT_CHANNEL], (uint8_t)*text++);
}

void link_send(const uint8_t *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        while (!rtt_put(&_SEGGER_RTT.up[RECORDER_CHANNEL], bytes[i]))
            sleep_ms(1);
}

bool link_receive(uint8_t command[COMMAND_SIZE])
{
    volatile struct rtt_channel *channel = &_SEGGER_RTT.down[RECORDER_CHANNEL];

    if ((channel->write_offset - channel->read_offset) % channel->size < COMMAND_SIZE)
        return false;
    for (int i = 0; i < COMMAND_SIZE; i++) {
        command[i] = channel->buffer[channel->read_offset];
        channel->read_offset = (channel->read_offset + 1) % channel->size;
    }
    return true;
}

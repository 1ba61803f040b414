/* Text on ITM port 0 and the recorder's stream on port 1. What is written to a port that the
 * debugger has not enabled is lost, as in real firmware. */
#include "link.h"

enum { TEXT_PORT, RECORDER_PORT };

#define ITM_STIM(port) REGISTER(0xE0000000 + 4 * (port))
#define ITM_TER REGISTER(0xE0000E00)
#define ITM_TCR REGISTER(0xE0000E80)

volatile int32_t tz_host_command_bytes_to_read;
volatile char tz_host_command_data[32];

static bool is_enabled(int port)
{
    return (ITM_TCR & 1) && (ITM_TER >> port & 1);
}

void link_open(void)
{
}

void link_print(const char *text)
{
    for (; *text && is_enabled(TEXT_PORT); text++)
        *(volatile char *)&ITM_STIM(TEXT_PORT) = *text;
}

void link_send(const uint8_t *bytes, uint32_t size)
{
    if (!is_enabled(RECORDER_PORT))
        return;
    for (uint32_t i = 0; i < size / 4; i++)
        ITM_STIM(RECORDER_PORT) = ((const uint32_t *)bytes)[i];
}

bool link_receive(uint8_t command[COMMAND_SIZE])
{
    if (tz_host_command_bytes_to_read != COMMAND_SIZE)
        return false;
    for (int i = 0; i < COMMAND_SIZE; i++)
        command[i] = (uint8_t)tz_host_command_data[i];
    tz_host_command_bytes_to_read = 0;
    return true;
}

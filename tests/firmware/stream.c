/* Plays a real PSF stream to the host, between two lines of text.
 *
 * BOOT_MS passes before the link exists, and PAUSE_MS after each piece of the stream.
 * AWAIT_START holds the stream back until the host's start command. REPEAT plays it that often.
 */
#include "link.h"

#ifndef BOOT_MS
#define BOOT_MS 0
#endif
#ifndef PAUSE_MS
#define PAUSE_MS 0
#endif
#ifndef AWAIT_START
#define AWAIT_START 0
#endif
#ifndef REPEAT
#define REPEAT 1
#endif

enum { PIECE_SIZE = 256 };

/* A streaming recorder has these, and no RecorderDataPtr. */
static uint32_t recorder_state[8];
void *pxTraceRecorderData;

static bool is_start(const uint8_t command[COMMAND_SIZE])
{
    uint16_t sum = 0;

    for (int i = 0; i < COMMAND_SIZE - 2; i++)
        sum += command[i];
    return command[0] == 1 && command[1] == 1 && (command[6] | command[7] << 8) == 0xFFFF - sum;
}

static void await_start(void)
{
    uint8_t command[COMMAND_SIZE];

    while (!link_receive(command) || !is_start(command))
        sleep_ms(1);
}

static void play(const struct capture *capture)
{
    for (uint32_t at = 0; at < capture->size; at += PIECE_SIZE) {
        uint32_t left = capture->size - at;

        link_send(capture->bytes + at, left < PIECE_SIZE ? left : PIECE_SIZE);
        sleep_ms(PAUSE_MS);
    }
}

int main(void)
{
    sleep_ms(BOOT_MS);
    link_open();
    pxTraceRecorderData = recorder_state;
    link_print("Hello from the board\n");
    if (AWAIT_START)
        await_start();
    for (int round = 0; round < REPEAT; round++)
        for (uint32_t i = 0; i < capture_count; i++)
            play(&captures[i]);
    link_print("That was all\n");
    return 0;
}

/* A stand-in for SystemView, which writes a real stream to RTT channel 2.
 *
 * It waits for the host's start command, and for room. With POST_MORTEM=SIZE it overwrites a ring
 * of that size instead, and calls checkpoint() after as many bytes as each of STOPS says.
 */
#include "board.h"
#include "rtt.h"

enum { OWN_CHANNEL = 2, START = 1 };

#ifdef POST_MORTEM
static uint8_t ring[POST_MORTEM];
#else
static uint8_t ring[1024], commands[8];
#endif

RTT_CONTROL_BLOCK(3);

const char queue_name[] = "Commands";

/* The mutexes of the Zephyr capture, at the addresses that they had. */
__asm__(".pushsection .noinit, \"aw\", %nobits\n .space 0x544\n"
        ".type AxisLock, %object\n .size AxisLock, 0x40\n AxisLock: .space 0x40\n"
        ".type locks, %object\n .size locks, 0x40\n locks: .space 0x40\n .popsection");

BREAKABLE void SEGGER_SYSVIEW_Conf(void)
{
    _SEGGER_RTT.up_count = _SEGGER_RTT.down_count = 3;
    rtt_sign(_SEGGER_RTT.id);
    sleep_ms(20);
    rtt_set_up(&_SEGGER_RTT.up[OWN_CHANNEL], "SysView", ring, sizeof ring);
#ifndef POST_MORTEM
    rtt_set_up(&_SEGGER_RTT.down[OWN_CHANNEL], "SysView", commands, sizeof commands);
#endif
}

BREAKABLE void checkpoint(uint32_t number)
{
    (void)number;
}

int main(void)
{
    volatile struct rtt_channel *up = &_SEGGER_RTT.up[OWN_CHANNEL];

    SEGGER_SYSVIEW_Conf();
#ifdef POST_MORTEM
    static const uint32_t stops[] = {STOPS};

    for (uint32_t stop = 0, at = 0; stop < sizeof stops / sizeof *stops; stop++) {
        for (; at < stops[stop]; at++)
            while (!rtt_put(up, captures[0].bytes[at]))
                up->read_offset = (up->read_offset + 1) % up->size;
        checkpoint(stop + 1);
    }
#else
    volatile struct rtt_channel *down = &_SEGGER_RTT.down[OWN_CHANNEL];

    /* Any other recorder's command is several bytes. */
    while (down->write_offset != 1 || down->buffer[0] != START)
        sleep_ms(1);
    down->read_offset = 1;
    for (uint32_t at = 0; at < captures[0].size; at++)
        while (!rtt_put(up, captures[0].bytes[at]))
            sleep_ms(1);
#endif
    return 0;
}

/* Reading the commonest packets inline: short ones with no text, far from the end of the bytes. */
#ifndef TRC_DECODE_SYSTEMVIEW_QUICK_PACKET_H
#define TRC_DECODE_SYSTEMVIEW_QUICK_PACKET_H

#include "decode/systemview/packet.h"

/* An id, a count, a payload whose last number runs over, and a time. */
enum { QUICK_PACKET_REACH = 2 + 1 + SYSTEMVIEW_MAX_NUMBERS + 4 + 5 };

/* Moves `*at` past the number. False if it has over 32 bits. */
static ALWAYS_INLINE bool quick_number(const uint8_t **at, uint32_t *number)
{
    uint32_t value = 0;
#pragma GCC unroll 4
    for (unsigned shift = 0; shift < 28; shift += 7) {
        uint32_t byte = *(*at)++;
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            *number = value;
            return true;
        }
    }
    uint32_t last = *(*at)++;
    *number = value | last << 28;
    return last < 0x10;
}

/*
 * Sets the packet's id, numbers, delta and size, as systemview_packet_read() would. False for a
 * packet that only that can read. There must be QUICK_PACKET_REACH bytes.
 */
static ALWAYS_INLINE bool systemview_packet_read_quickly(const uint8_t *bytes,
                                                         struct systemview_packet *packet)
{
    const uint8_t *at = bytes + 1;
    unsigned count = 0;
    packet->id = bytes[0];
    switch (bytes[0]) {
    case SYSTEMVIEW_ISR_EXIT:
    case SYSTEMVIEW_TASK_STOP_EXEC:
    case SYSTEMVIEW_IDLE:
    case SYSTEMVIEW_ISR_TO_SCHEDULER:
        break;
    case SYSTEMVIEW_TASK_STOP_READY:
        if (!quick_number(&at, &packet->numbers[count++]))
            return false;
        __attribute__((fallthrough));
    case SYSTEMVIEW_ISR_ENTER:
    case SYSTEMVIEW_TASK_START_EXEC:
    case SYSTEMVIEW_TASK_START_READY:
        if (!quick_number(&at, &packet->numbers[count++]))
            return false;
        break;
    default:
        if (bytes[0] >= 0x80)
            packet->id = (bytes[0] & 0x7FU) | (uint32_t)*at++ << 7;
        bool is_call = packet->id >= SYSTEMVIEW_FIRST_CALL && packet->id < SYSTEMVIEW_FIRST_MODULE;
        if (!(is_call || (packet->id == SYSTEMVIEW_END_CALL && *at)) ||
            *at > SYSTEMVIEW_MAX_NUMBERS)
            return false;
        const uint8_t *end = at + 1 + *at;
        for (at++; at < end;) {
            if (!quick_number(&at, &packet->numbers[count++]))
                return false;
        }
        if (at != end)
            return false;
    }
    packet->count = count;
    bool is_whole = quick_number(&at, &packet->delta);
    packet->size = (size_t)(at - bytes);
    return is_whole;
}

#endif

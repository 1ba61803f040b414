/* What a stretch of an SWO or RTT stream is: bare ITM, TPIU frames, or plain text. */
#ifndef TRC_DECODE_ITM_CARRIER_H
#define TRC_DECODE_ITM_CARRIER_H

#include "decode/itm/framed.h"

enum carrier { CARRIER_UNKNOWN, CARRIER_BARE, CARRIER_FRAMES, CARRIER_TEXT };

/* `length` is 1 to TPIU_UNPACK_SIZE. `examiner` is zeroed at first, and is only room to work in. */
enum carrier carrier_of(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                        const uint8_t *bytes, size_t length);

/* Text on RTT changes to another of SEGGER's 16 terminals by this byte and a digit. */
enum { TERMINAL_ESCAPE = 0xFF };

static inline bool is_terminal_switch(uint8_t first, uint8_t second)
{
    return first == TERMINAL_ESCAPE &&
           ((second >= '0' && second <= '9') || (second >= 'A' && second <= 'F'));
}

#endif

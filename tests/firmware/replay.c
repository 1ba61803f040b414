/* Replays dumps of a real recorder into RAM, one after the other. */
#include "recorder.h"

/* Dump `number`, counted from 1, is now in RAM. */
BREAKABLE void checkpoint(uint32_t number)
{
    (void)number;
}

int main(void)
{
    for (uint32_t i = 0; i < capture_count; i++) {
        load_capture(&captures[i]);
        checkpoint(i + 1);
    }
    return 0;
}

/* The recorder's memory and its pointer.
 *
 * NULL_POINTER leaves the pointer null, as start-up code does after a watchdog reset.
 * NO_POINTER leaves its symbol out.
 */
#include "recorder.h"

struct recorder {
    uint32_t words[(LARGEST_CAPTURE + 3) / 4];
};

__attribute__((section(".noinit"))) static volatile struct recorder recorder;

#ifndef NO_POINTER
volatile struct recorder *RecorderDataPtr;
#endif

void load_capture(const struct capture *capture)
{
    const uint32_t *words = (const uint32_t *)capture->bytes;

    for (uint32_t i = 0; i < (capture->size + 3) / 4; i++)
        recorder.words[i] = words[i];
#if !defined NO_POINTER && !defined NULL_POINTER
    RecorderDataPtr = &recorder;
#endif
}

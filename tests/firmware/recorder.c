/* The recorder's memory and its pointer.
 *
 * NULL_POINTER leaves the pointer null, as start-up code does after a watchdog reset.
 * NO_POINTER leaves its symbol out.
 */
#include "recorder.h"

struct recorder {
    uint8_t bytes[RECORDER_SIZE];
};

/* A capture may hold other RAM around its recorder. */
__attribute__((section(".noinit"))) static volatile struct {
    uint32_t words[(LARGEST_CAPTURE + 3) / 4];
} recorder;

#ifndef NO_POINTER
volatile struct recorder *RecorderDataPtr;
#endif

void load_capture(const struct capture *capture)
{
    const uint32_t *words = (const uint32_t *)capture->bytes;

    for (uint32_t i = 0; i < (capture->size + 3) / 4; i++)
        recorder.words[i] = words[i];
#if !defined NO_POINTER && !defined NULL_POINTER
    RecorderDataPtr = (volatile struct recorder *)((volatile uint8_t *)&recorder + RECORDER_OFFSET);
#endif
}

/* The memory of ThreadX's trace or, with ZEPHYR, that of Zephyr's RAM backend, for replay.c. */
#include "recorder.h"

#ifdef ZEPHYR
/* This lies where the recorded firmware had its locks. */
__attribute__((section(".noinit"))) volatile struct {
    uint8_t before[0x524];
    uint8_t locks[0x100];
} machine;

volatile uint8_t ram_tracing[LARGEST_CAPTURE];
#define MEMORY ram_tracing
#else
__attribute__((section(".noinit"))) static volatile uint8_t trace_buffer[LARGEST_CAPTURE];
#define MEMORY trace_buffer

/* NOLINTNEXTLINE(bugprone-reserved-identifier): ThreadX's name */
volatile void *_tx_trace_header_ptr;
#endif

void load_capture(const struct capture *capture)
{
    for (uint32_t i = 0; i < capture->size; i++)
        MEMORY[i] = capture->bytes[i];
#ifndef ZEPHYR
    _tx_trace_header_ptr = MEMORY;
#endif
}

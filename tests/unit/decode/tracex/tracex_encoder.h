/* Keeps a trace buffer as ThreadX does. */
#ifndef TRC_TESTS_TRACEX_ENCODER_H
#define TRC_TESTS_TRACEX_ENCODER_H

#include "decode/memory/recorder.h"
#include "support/testing.h"

/* The objects that every buffer has in its registry. The queue has room for two messages. */
enum { LOW = 0x100, HIGH = 0x200, TIMER = 0x300, LOCK = 0x400, QUEUE = 0x500, OTHER = 0x600 };
enum { LOW_PRIORITY = 9, HIGH_PRIORITY = 5 };

#define TX_FOREVER UINT32_MAX
#define TX_ISR UINT32_MAX

struct tracex_encoder {
    bool big_endian;
    uint32_t mask;
    int step;     /* of the timer at each record */
    size_t slots; /* of the ring */
    struct bytes bytes;
    size_t written;
    uint32_t now, core;
    uint32_t thread, priority; /* the first two words of the next records */
};

/* Starts with LOW running. Whatever the kernel does not set holds 0xA5. */
void tracex_encoder_init(struct tracex_encoder *encoder, size_t slots, bool big_endian);

/* The next records are this thread's, or are written in an interrupt on top of it; 0 is idle. */
void tracex_run(struct tracex_encoder *encoder, uint32_t thread);
void tracex_interrupt(struct tracex_encoder *encoder, uint32_t thread);

void tracex_put(struct tracex_encoder *encoder, uint32_t id, uint32_t a, uint32_t b, uint32_t c,
                uint32_t d);

/* One seeded round in which HIGH waits for a message from LOW, with an interrupt now and then. */
void tracex_put_round(struct tracex_encoder *encoder, uint64_t *seed);

/* It shares the encoder's bytes. */
struct recorder_image tracex_image(const struct tracex_encoder *encoder);

#endif

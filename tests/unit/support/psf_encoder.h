/* Builds TraceRecorder streams and RingBuffers, as a target would. */
#ifndef TRC_TESTS_PSF_ENCODER_H
#define TRC_TESTS_PSF_ENCODER_H

#include "decode/psf/header.h"
#include "support/testing.h"

enum psf_platform {
    PLATFORM_FREERTOS = 0x1AA1,
    PLATFORM_BARE_METAL = 0x1FF1,
    PLATFORM_ZEPHYR = 0x9AA9,
    PLATFORM_THREADX = 0xEAAE
};

enum freertos_code {
    CODE_NAME = 0x03,
    CODE_ISR_NAME = 0x07,
    CODE_TASK_CREATE = 0x10,
    CODE_QUEUE_CREATE = 0x11,
    CODE_TASK_DELETE = 0x20,
    CODE_QUEUE_DELETE = 0x21,
    CODE_READY = 0x30,
    CODE_OS_TICK = 0x31,
    CODE_ISR_BEGIN = 0x33,
    CODE_SWITCH = 0x37,
    CODE_MALLOC = 0x38,
    CODE_FREE = 0x39,
    CODE_QUEUE_SEND = 0x50,
    CODE_MUTEX_GIVE = 0x52,
    CODE_QUEUE_RECEIVE = 0x60,
    CODE_MUTEX_TAKE = 0x62,
    CODE_LOG = 0x90,
    CODE_LOG_BY_HANDLE = 0x98
};

enum { ENCODER_MAX_ENTRIES = 16, ENCODER_RING_ADDRESS = 0x20008000 };

struct encoded_entry {
    uint64_t address;
    const char *name;
    uint64_t states[3];
    unsigned options; /* of enum psf_entry_option */
};

struct encoded_record {
    size_t offset, size; /* in `bytes` */
    unsigned core;
    uint64_t ticks;
};

/* Change the settings before the header is encoded; `core` and `ticks` apply to the next record. */
struct psf_encoder {
    unsigned version, platform, word_size, cores;
    bool big_endian, has_stream_per_core;
    uint32_t timer_type, period, frequency;
    struct encoded_entry entries[ENCODER_MAX_ENTRIES]; /* up to the first with no address */

    unsigned core;
    uint64_t ticks;
    uint16_t counters[PSF_MAX_CORES]; /* add to one to lose records */
    uint32_t starts;

    struct bytes bytes;
    ARRAY_OF(struct encoded_record) records;
};

/* Version 14, FreeRTOS, one little-endian 32-bit core, and a timer that counts up at 1 MHz. */
struct psf_encoder psf_encoder_new(void);
void psf_encoder_free(struct psf_encoder *encoder);

/* A header with its entries, and the record that starts a trace. */
void psf_encode_start(struct psf_encoder *encoder);

/* A record, `delay` ticks after the one before. `text` may be null. */
void psf_encode(struct psf_encoder *encoder, uint64_t delay, unsigned code, const uint64_t *words,
                size_t count, const char *text);

#define ENCODE_TEXT(encoder, delay, code, text, ...)                                               \
    psf_encode(encoder, delay, code, (const uint64_t[]){__VA_ARGS__},                              \
               sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), text)
#define ENCODE(encoder, delay, code, ...) ENCODE_TEXT(encoder, delay, code, NULL, __VA_ARGS__)

/* Seeded FreeRTOS activity of two tasks on a queue. The first call puts those three in `entries`.
 */
void psf_name_activity(struct psf_encoder *encoder);
void psf_encode_activity(struct psf_encoder *encoder, uint64_t seed, size_t records);

/*
 * A RingBuffer, at ENCODER_RING_ADDRESS, that the records so far have gone through. Each core has
 * `capacity` bytes for them. free() its items.
 */
struct bytes psf_encode_ring(const struct psf_encoder *encoder, size_t capacity, bool overwrites);

#endif

/* Builds SystemView streams, as a target would, and decodes them into lines. */
#ifndef TRC_TESTS_SYSTEMVIEW_ENCODER_H
#define TRC_TESTS_SYSTEMVIEW_ENCODER_H

#include "decode/systemview/packet.h"
#include "support/testing.h"

/* With this base and a shift of 2, the task at 0x20000100 has the id 0x40. */
enum { ENCODED_BASE = 0x20000000, ENCODED_SHIFT = 2, ENCODED_NULL = 0x38000000 };
enum { LOW = 0x40, HIGH = 0x80, LOCK = 0xC0, QUEUE = 0x100, SYSTICK = 15 };

#define FOR_EVER UINT32_MAX

/* Functions of FreeRTOS 11, as its port numbers them. */
enum freertos_v11_id {
    QUEUE_CREATE = 152,
    GIVE_RECURSIVE = 157,
    TAKE_RECURSIVE,
    QUEUE_SEND = 161,
    GIVE_FROM_ISR = 163,
    QUEUE_RECEIVE,
    SEMAPHORE_TAKE,
    TASK_DELETE = 195,
    TASK_DELAY = 197,
    SUSPEND_ALL = 207,
    RESUME_ALL,
    GET_TICK_COUNT = 210,
    JOIN_WAIT_LIST = 225,
    WAKE_WAITER = 228,
    INHERIT = 246,
    DISINHERIT,
    COUNT_MUTEX = 254,
    NOTIFY_TAKE,
    LIST_REMOVE = 285,
    WAIT_BITS = 293
};

/* Each packet comes `delta` ticks after the one before, and the timer runs at 1 MHz. */
struct systemview_encoder {
    struct bytes bytes;
    uint32_t delta;
    uint64_t ticks;
};

/* The text, if there is one, comes after the first `text_at` numbers. */
void systemview_encode(struct systemview_encoder *encoder, unsigned id, const uint32_t *numbers,
                       size_t count, const char *text, size_t text_at);

#define NUMBERS(...)                                                                               \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define EMPTY(encoder, id) systemview_encode(encoder, id, NULL, 0, NULL, 0)
#define PACKET(encoder, id, ...) systemview_encode(encoder, id, NUMBERS(__VA_ARGS__), NULL, 0)
#define NAMING(encoder, id, text, ...)                                                             \
    systemview_encode(encoder, id, NUMBERS(__VA_ARGS__), text, SIZE_MAX)
#define PRINT(encoder, text, ...)                                                                  \
    systemview_encode(encoder, SYSTEMVIEW_PRINT, NUMBERS(__VA_ARGS__), text, 0)
#define RETURN(encoder, ...) PACKET(encoder, SYSTEMVIEW_END_CALL, __VA_ARGS__)

/* A sync and the packets of a start, but for the list of tasks and the count of modules. */
void systemview_encode_start(struct systemview_encoder *encoder, const char *description,
                             uint32_t systime_us);

/* A whole start, which lists the tasks Low and High. Time then stands still at 0. */
struct systemview_encoder systemview_encoder_started(const char *description);
void systemview_encode_tasks(struct systemview_encoder *encoder);

/* The same for FreeRTOS 11, with a mutex called Lock, and with Low running. */
struct systemview_encoder freertos_v11_started(void);

/* Seeded FreeRTOS 11 activity of those tasks: ticks, locking, switches and logs. */
void systemview_encode_activity(struct systemview_encoder *encoder, uint64_t *seed, size_t rounds);

/* Where the pieces lie in the RAM of systemview_encode_ram(), whose other bytes are seeded noise.
 */
struct ram_layout {
    size_t size, block_at, buffer_at, buffer_size;
    bool streams; /* it is not in post-mortem mode, and the host has read all but `unread` bytes */
    size_t unread;
    bool big_endian;
};

/* RAM at ENCODED_BASE, after the first `length` of the encoder's bytes have gone through RTT. */
struct bytes systemview_encode_ram(const struct systemview_encoder *encoder, size_t length,
                                   struct ram_layout layout);

/* A line an event, as in decode/psf/decoding.h. free() it. */
char *systemview_lines(const uint8_t *bytes, size_t length);

/* Checks the lines of what was encoded from `from` on, and frees the encoder. */
#define assert_lines(encoder, from, lines) check_lines(encoder, from, lines, __FILE__, __LINE__)
void check_lines(struct systemview_encoder *encoder, size_t from, const char *lines,
                 const char *file, int line);

#endif

/*
 * SystemView's packets. Each is an id, a payload, and then the time since the packet before. From
 * id 24 on, a byte count precedes the payload. Numbers are LEB128, and there is no checksum.
 */
#ifndef TRC_DECODE_SYSTEMVIEW_PACKET_H
#define TRC_DECODE_SYSTEMVIEW_PACKET_H

#include "base/common.h"

enum systemview_id {
    SYSTEMVIEW_NOP, /* a lone zero, with no time; ten of them are the sync */
    SYSTEMVIEW_OVERFLOW,
    SYSTEMVIEW_ISR_ENTER,
    SYSTEMVIEW_ISR_EXIT,
    SYSTEMVIEW_TASK_START_EXEC,
    SYSTEMVIEW_TASK_STOP_EXEC,
    SYSTEMVIEW_TASK_START_READY,
    SYSTEMVIEW_TASK_STOP_READY,
    SYSTEMVIEW_TASK_CREATE,
    SYSTEMVIEW_TASK_INFO,
    SYSTEMVIEW_TRACE_START,
    SYSTEMVIEW_TRACE_STOP,
    SYSTEMVIEW_SYSTIME_CYCLES,
    SYSTEMVIEW_SYSTIME_US,
    SYSTEMVIEW_DESCRIPTION,
    SYSTEMVIEW_MARK_START,
    SYSTEMVIEW_MARK_STOP,
    SYSTEMVIEW_IDLE,
    SYSTEMVIEW_ISR_TO_SCHEDULER,
    SYSTEMVIEW_TIMER_ENTER,
    SYSTEMVIEW_TIMER_EXIT,
    SYSTEMVIEW_STACK_INFO,
    SYSTEMVIEW_MODULE,
    SYSTEMVIEW_DATA_SAMPLE,
    SYSTEMVIEW_INIT,
    SYSTEMVIEW_NAME_RESOURCE,
    SYSTEMVIEW_PRINT,
    SYSTEMVIEW_MODULE_COUNT,
    SYSTEMVIEW_END_CALL,
    SYSTEMVIEW_TASK_TERMINATE,
    SYSTEMVIEW_EXTENDED = 31,

    SYSTEMVIEW_FIRST_COUNTED = SYSTEMVIEW_INIT,
    SYSTEMVIEW_FIRST_CALL = 32,
    SYSTEMVIEW_FIRST_MODULE = 512
};

/* The first number of an extended packet. */
enum systemview_extension {
    SYSTEMVIEW_MARK,
    SYSTEMVIEW_NAME_MARKER,
    SYSTEMVIEW_HEAP_DEFINE,
    SYSTEMVIEW_HEAP_ALLOC,
    SYSTEMVIEW_HEAP_ALLOC_TAGGED,
    SYSTEMVIEW_HEAP_FREE,
    SYSTEMVIEW_REGISTER_DATA,
    SYSTEMVIEW_EXTENSION_COUNT
};

enum {
    SYSTEMVIEW_SYNC_SIZE = 10,
    SYSTEMVIEW_MAX_NUMBERS = 20, /* a log has 2, and up to 16 arguments */
    SYSTEMVIEW_MAX_ID = 16383,
    SYSTEMVIEW_MAX_PAYLOAD = 4096
};

struct systemview_packet {
    uint32_t id;
    uint32_t delta;
    size_t size;
    const uint8_t *text; /* null when it has none */
    size_t text_length;
    bool has_other_bytes; /* its payload goes on with something that is not a number */
    unsigned count;
    uint32_t numbers[SYSTEMVIEW_MAX_NUMBERS]; /* any more are dropped */
};

enum systemview_reading { SYSTEMVIEW_WHOLE, SYSTEMVIEW_CUT, SYSTEMVIEW_INVALID };

/* A whole packet has at least the numbers and the text that its layout names. */
enum systemview_reading systemview_packet_read(const uint8_t *bytes, size_t length,
                                               struct systemview_packet *packet);

struct systemview_layout {
    const char *type;
    const char *shape; /* an 'n' for each number, and an 's' for the text */
    const char *keys[5];
};

/* For any id. That of an extended packet depends on its first number. */
const struct systemview_layout *systemview_layout_of(const struct systemview_packet *packet);

#endif

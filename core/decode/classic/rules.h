/* What the code in a slot means. */
#ifndef TRC_DECODE_CLASSIC_RULES_H
#define TRC_DECODE_CLASSIC_RULES_H

#include "base/common.h"

/* In the order of the object table. */
enum classic_class_id {
    CLASS_QUEUE,
    CLASS_SEMAPHORE,
    CLASS_MUTEX,
    CLASS_TASK,
    CLASS_ISR,
    CLASS_TIMER,
    CLASS_EVENT_GROUP,
    CLASS_STREAM_BUFFER,
    CLASS_MESSAGE_BUFFER,
    CLASS_COUNT,
    CLASS_NONE = CLASS_COUNT
};

/* The three bytes after the code. A delta is the time since the event before. */
enum slot_shape {
    SLOT_UNKNOWN,
    SLOT_HANDLE,        /* handle, 16-bit delta */
    SLOT_PARAMETER,     /* handle, 8-bit parameter, 8-bit delta */
    SLOT_NUMBER,        /* 8-bit delta, 16-bit parameter */
    SLOT_DELTA,         /* a spare byte, 16-bit delta */
    SLOT_SHORT_DELTA,   /* two spare bytes, 8-bit delta */
    SLOT_FAILED_CREATE, /* SLOT_HANDLE or SLOT_NUMBER, by release, with a 0 in the spare field */
    SLOT_HEAP_SIZE,     /* as SLOT_NUMBER; the address follows */
    SLOT_HEAP_ADDRESS,  /* bits 16 to 23, bits 0 to 15 */
    SLOT_LOG,         /* 8-bit delta, the format's symbol; the code counts the slots that follow */
    SLOT_CLOSE_NAME,  /* handle, the symbol of a deleted object's name */
    SLOT_CLOSE_STATE, /* that object's last priority or state */
    SLOT_BLANK,
    SLOT_HALF_WRITTEN, /* a log whose code is yet to be set */
    /* The high bits of a field of the next event. */
    SLOT_MORE_SHORT_DELTA,
    SLOT_MORE_DELTA,
    SLOT_MORE_PARAMETER,
    SLOT_MORE_HANDLE
};

enum rule_flag {
    RULE_FROM_ISR = 1,
    RULE_RUNS = 2, /* the object is what now runs */
    RULE_CREATES = 4,
    RULE_SETS_PRIORITY = 8, /* the parameter is the priority until now */
    RULE_INHERITS = 16,
    RULE_TO_FRONT = 32,
    RULE_AFTER_DELETE = 64 /* it can still come for an object that was just deleted */
};

struct classic_rule {
    uint8_t shape;    /* an enum slot_shape */
    uint8_t type;     /* of the object: an enum classic_class_id */
    const char *kind; /* null for a slot that is no event */
    uint8_t result;   /* an enum trc_result */
    uint8_t flags;
    const char *parameter; /* its key, or null if it says nothing */
};

enum {
    CODE_FIRST_LOG = 0x98,
    /* A timer's new period, sent from an interrupt, takes the codes of two other events. */
    CODE_TIMER_CREATE_FAILED = 0xB9,
    CODE_EVENT_GROUP_CREATE = 0xC2,
    RULE_TIMER_PERIOD_FROM_ISR = 0x100,
    RULE_TIMER_PERIOD_FROM_ISR_FAILED,
    RULE_COUNT
};

/* By code, and then the two rules that have no code of their own. */
extern const struct classic_rule classic_freertos_rules[RULE_COUNT];

#endif

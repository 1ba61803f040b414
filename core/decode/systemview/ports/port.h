/* What the ids from 32 to 511 mean: a table for each kernel's port of SystemView, a row an id. */
#ifndef TRC_DECODE_SYSTEMVIEW_PORT_H
#define TRC_DECODE_SYSTEMVIEW_PORT_H

#include "base/common.h"

enum systemview_role {
    /* Calls that are events. */
    CALL_IS_EVENT,  /* at once, with no result */
    CALL_SUCCEEDS,  /* at once, and ok unless the very next packet says otherwise */
    CALL_MAY_BLOCK, /* at each proof of how it goes, of which its return is the last */
    CALL_MAY_SLEEP, /* only if it proves to block, and then with no result */
    CALL_CREATES,   /* at its return, which gives the object */
    CALL_INITIALISES,
    CALL_DELETES,
    CALL_NAMES, /* by the address of a text, in its second field */
    CALL_SETS_PRIORITY,
    CALL_INHERITS,
    CALL_DISINHERITS,

    /* Calls inside the kernel, which show how the call around them goes. */
    STEP_TRIES_TO_INHERIT,
    STEP_TRIES_TO_DISINHERIT,
    STEP_DISINHERITS_AT_TIMEOUT,
    STEP_COUNTS_MUTEX,
    STEP_JOINS_WAIT_LIST,
    STEP_LEAVES_READY_LIST,
    STEP_WAKES_WAITER,
    STEP_SUSPENDS_SCHEDULER,
    STEP_RESUMES_SCHEDULER,
    STEP_OF_NEWER_PORT /* the firmware has `newer` and not this port, though they share a name */
};

enum systemview_flag {
    CALL_IN_ISR = 1,
    CALL_BY_ADDRESS = 2,   /* the object is a whole address, and not an id */
    CALL_ON_ANY_QUEUE = 4, /* FreeRTOS builds semaphores and mutexes from queues */
    CALL_WRAPS = 8,        /* calls inside it are part of it */
    CALL_HAS_NO_WAIT_LIST = 16,
    CALL_RETURNS_POINTER = 32,
    CALL_WAITS_FOR_BITS = 64,
    CALL_RETURNS_BYTES = 128,
    CALL_MAY_OVERWRITE = 256, /* its last field is where in the queue the item goes */
    CALL_HAS_TEXT_AS_ID = 512
};

/* `fields` is as in decode/psf/kernels/kernel.h. A packet that does not fit it is not this call. */
struct systemview_rule {
    uint16_t id;
    const char *kind;
    const char *fields;
    enum systemview_role role;
    unsigned flags;
};

struct systemview_port {
    const char *kernel; /* the start of its "O=" description */
    const char *name;   /* for `trc info`, where a kernel has several */
    const struct systemview_rule *rules;
    size_t rule_count;
    unsigned last_id; /* up to here, an id with no row is a call of no interest */
    const struct systemview_port *newer;

    bool low_priority_number_wins;
    bool always_returns; /* the others may be built to write no returns, or have none */
    bool zero_is_success;
    bool idle_has_no_info;    /* its idle task is created like any other, but never named */
    bool systime_in_cycles;   /* whatever the packet's id says */
    bool has_stack_usage;     /* in the last number of a stack packet, which others leave unset */
    bool copies_to_each_core; /* ready and overflow packets are in the stream of every core */
    unsigned blind_spots;
};

extern const struct systemview_port freertos_v10_port, freertos_v11_port, esp_idf_port, zephyr_port;

/* By the "O=" and "D=" descriptions. Null for a kernel that is not known here. */
const struct systemview_port *systemview_port_named(const char *kernel, const char *device);

#endif

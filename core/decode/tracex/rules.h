/* What each id of ThreadX's trace means. */
#ifndef TRC_DECODE_TRACEX_RULES_H
#define TRC_DECODE_TRACEX_RULES_H

#include "base/vocabulary.h"

enum tracex_id {
    TRACEX_RESUME = 1,
    TRACEX_SUSPEND = 2,
    TRACEX_ISR_ENTER = 3,
    TRACEX_ISR_EXIT = 4,
    TRACEX_TIME_SLICE = 5,
    TRACEX_RUNNING = 6,
    TRACEX_PRIORITY_CHANGE = 108,
    TRACEX_RELINQUISH = 109,
    TRACEX_SLEEP = 112,
    TRACEX_TERMINATE = 115,
    TRACEX_KERNEL_IDS = 130,
    TRACEX_LAST_USER_ID = 0xFFFF
};

/* The states that a thread is suspended in, or resumed from. */
enum tracex_state {
    TRACEX_COMPLETED = 1,
    TRACEX_TERMINATED = 2,
    TRACEX_SUSPENDED = 3,
    TRACEX_ASLEEP = 4,
    TRACEX_ON_QUEUE = 5,
    TRACEX_ON_MUTEX = 13,
    TRACEX_CHANGING_PRIORITY = 14
};

/* A call is written on entry, with no result. calls.c works each out from what the call found. */
enum tracex_call {
    TRACEX_NO_CALL,
    TRACEX_CREATES,
    TRACEX_DELETES,
    TRACEX_GETS_MUTEX,
    TRACEX_PUTS_MUTEX,
    TRACEX_GETS_SEMAPHORE,
    TRACEX_PUTS_SEMAPHORE,
    TRACEX_PUTS_BELOW_CEILING,
    TRACEX_RECEIVES,
    TRACEX_SENDS,
    TRACEX_FLUSHES,
    TRACEX_GETS_FLAGS,
    TRACEX_SETS_FLAGS,
    TRACEX_ALLOCATES_BLOCK,
    TRACEX_ALLOCATES_BYTES,
    TRACEX_RELEASES_BLOCK,
    TRACEX_RELEASES_BYTES
};

struct tracex_rule {
    const char *kind;
    /* The four words: "@" is the object acted on, null is of no interest, and others are keys. */
    const char *words[4];
    enum tracex_call call;
    enum object_class object_class;
    const char *flag; /* an argument that is true */
};

/* By id. One that the kernel does not use has no kind. */
extern const struct tracex_rule tracex_rules[TRACEX_KERNEL_IDS];

/* For an id with no rule: "filex_event", "user_event" and so on. */
const char *tracex_kind_of_range(unsigned id);

/* Null for a state that the kernel does not have. */
const char *tracex_state_text(unsigned state);

#endif

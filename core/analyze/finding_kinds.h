/* The kinds of finding: their names, their rank, and what a check for each must have seen. */
#ifndef TRC_ANALYZE_FINDING_KINDS_H
#define TRC_ANALYZE_FINDING_KINDS_H

#include "base/common.h"

/* A cause comes before whatever it can lead to. */
enum finding_kind {
    FINDING_TASK_STATE,
    FINDING_STACK_OVERFLOW,
    FINDING_FAULT,
    FINDING_ASSERTION,
    FINDING_KERNEL_CORRUPT,
    FINDING_RECORDER_ERROR,
    FINDING_INTERRUPT_STORM,
    FINDING_INTERRUPTS_MASKED,
    FINDING_SCHEDULER_SUSPENDED,
    FINDING_DEADLOCK,
    FINDING_ABANDONED_LOCK,
    FINDING_TIMER_BLOCKED,
    FINDING_BUSY_LOOP,
    FINDING_PRIORITY_INVERSION,
    FINDING_STARVATION,
    FINDING_HELD_LOCK,
    FINDING_HEAP_LEAK,
    FINDING_MALLOC_FAILED,
    FINDING_LOW_STACK,
    FINDING_QUEUE_FULL,
    FINDING_CLOCK,
    FINDING_RESTART,
    FINDING_NOT_STARTED,
    FINDING_PLACE,
    FINDING_LOW_HEAP,
    FINDING_LONG_WAIT,
    FINDING_PRIORITY_INHERITANCE,
    FINDING_TIMEOUT,
    FINDING_RECORDER_WARNING,
    FINDING_RECORDER_STOPPED,
    FINDING_LOST_EVENTS,
    FINDING_DAMAGE,
    FINDING_KIND_COUNT
};

/* What a trace or a halted target lets the rules see. */
enum evidence {
    EVIDENCE_RECORDER = 1 << 0,
    EVIDENCE_RESULTS = 1 << 1,
    EVIDENCE_SWITCHES = 1 << 2,
    EVIDENCE_PRIORITIES = 1 << 3,
    EVIDENCE_WAKE_UPS = 1 << 4,
    EVIDENCE_LOCKS = 1 << 5,
    EVIDENCE_QUEUES = 1 << 6,
    EVIDENCE_HEAP = 1 << 7,
    EVIDENCE_STACKS = 1 << 8,
    EVIDENCE_INTERRUPTS = 1 << 9,
    EVIDENCE_KERNEL_STATE = 1 << 10,
    EVIDENCE_PROCESSOR_STATE = 1 << 11,
    EVIDENCE_MASKS = 1 << 12,
    EVIDENCE_FREE_HEAP = 1 << 13,
    EVIDENCE_PAINTED_STACKS = 1 << 14,
    EVIDENCE_LOOKS = 1 << 15 /* the state at several halts */
};

enum finding_trait {
    STOPS_EVERYTHING = 1, /* no task makes progress while it lasts */
    IS_OF_THE_TRACE = 2   /* it says nothing of the firmware's health */
};

struct finding_type {
    const char *key;   /* for programs */
    const char *title; /* for people */
    /* The check needs all of one set, or all of the other. A kind with neither is no check. */
    unsigned needs_of_trace, needs_of_state;
    unsigned traits;
};

extern const struct finding_type finding_types[FINDING_KIND_COUNT];

enum severity {
    NOTE,    /* worth knowing, and sound */
    SUSPECT, /* a bug would look like this, and so might a healthy system in so short a view */
    PROBLEM, /* proved by what was read */
    SEVERITY_COUNT
};

const char *severity_text(enum severity severity);

#endif

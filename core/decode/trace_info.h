/* What a trace says of itself. Decoders fill it in as they learn; a zeroed field is unknown. */
#ifndef TRC_DECODE_TRACE_INFO_H
#define TRC_DECODE_TRACE_INFO_H

#include "base/array.h"
#include "base/vocabulary.h"
#include "decode/clock/facts.h"

/* What a recorder or its port never writes, so that its absence from a trace proves nothing. */
enum blind_spot {
    BLIND_TO_RESULTS = 1,  /* whether a call succeeded, failed or blocked */
    BLIND_TO_WAKE_UPS = 2, /* when a task becomes ready */
    BLIND_TO_PRIORITIES = 4,
    BLIND_TO_ISR_CALLS = 8 /* whether a call came from an interrupt, or from the task below it */
};

/* How to know an idle task that is not called as usual. */
enum idle_sign {
    IDLE_BY_NAME_ALONE,
    IDLE_HAS_PRIORITY_0,     /* which others may share, as in FreeRTOS */
    IDLE_IS_BELOW_ALL_OTHERS /* as in Zephyr */
};

/* What may be wrong with how a recorder was set up, besides its clock. */
enum setup_fault {
    SETUP_TABLE_FULL,
    SETUP_UNNAMED_TASK,
    SETUP_UNTRACED_ISR,
    SETUP_NO_STACK_MONITOR,
    SETUP_HEAP_COUNT_WRONG,
    SETUP_FAULT_COUNT
};

/* What `trc info` says of each. A fault with no text is passed over. */
struct setup_advice {
    const char *for_fault[SETUP_FAULT_COUNT];
};

/* A kernel object as a snapshot's table shows it at the halt, or a stream's table at its start. */
struct object_info {
    trc_name name;
    enum object_class type;
    bool has_priority, has_count, has_owner;
    int64_t priority;
    uint64_t count; /* items in a queue or a semaphore */
    trc_name owner; /* of a mutex; with `has_owner`, TRC_NO_NAME means that it is free */
};

struct trace_info {
    const char *format; /* as --format spells it */
    const char *title;  /* for people: "TraceRecorder RingBuffer" */
    unsigned version;
    bool has_byte_order, big_endian;
    unsigned word_bits;
    unsigned cores;
    uint64_t frequency; /* set with trace_set_frequency() */
    struct clock_info clock;

    trc_name kernel;
    bool low_priority_number_wins; /* as in ThreadX and Zephyr */
    bool stack_in_words;           /* `unused` counts words of the target, and not bytes */
    unsigned blind_spots;          /* of enum blind_spot */
    enum idle_sign idle_sign;
    bool has_new_roles; /* for one batch: a task that has appeared before has got its role */
    trc_name idle_name; /* as the kernel is configured, if the recorder says */
    /* A bit for each enum trc_source, from trace_expect_source(). With none, any may come. */
    unsigned sources;
    bool lacks_cores; /* some are in files that were not given; `diagnosis` says which */
    bool is_unsorted; /* events come as they lie in the input, which the sink has allowed */
    trc_name recorder_error;
    unsigned setup_faults; /* a bit for each enum setup_fault */
    const struct setup_advice *setup_advice;
    /* Why a stream is empty or noise; set with trace_diagnose(). */
    trc_name diagnosis;

    bool is_snapshot;
    bool wrapped;
    bool stopped_when_full;
    bool maybe_earlier_run;
    bool has_address;
    uint64_t address;                  /* of the recorder in the target */
    uint64_t size;                     /* of the recorder, in bytes */
    uint64_t buffer_size, buffer_used; /* of its event buffers, in bytes */

    bool has_heap;
    uint64_t heap_used, heap_peak, heap_size;

    ARRAY_OF(struct object_info) objects;
    bool table_lacks_classes; /* only events show which of the objects are tasks */
    /* Whatever else `trc info` should show; set with trace_set_fact(). */
    ARRAY_OF(struct trc_arg) facts;
};

#endif

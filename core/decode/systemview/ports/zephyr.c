/*
 * Zephyr's own port. A call that blocks shows as its thread ceasing to be ready. FIFOs and LIFOs
 * have no rows, because the queue that each is made of reports the same call.
 */
#include "decode/systemview/ports/port.h"
#include "decode/trace_info.h"

enum { ADDRESS = CALL_BY_ADDRESS, POINTER = CALL_BY_ADDRESS | CALL_RETURNS_POINTER };

static const struct systemview_rule rules[] = {
    {34, "busy_wait", "us"},
    {95, "task_delay", "ms", CALL_MAY_SLEEP},
    {98, "priority_set", "task priority", CALL_SETS_PRIORITY},
    {99, "task_wakeup", "task", CALL_IS_EVENT, ADDRESS},
    {100, "task_delete", "task", CALL_DELETES, ADDRESS},
    {101, "task_start", "task", CALL_IS_EVENT, ADDRESS},
    {102, "task_suspend", "task", CALL_IS_EVENT, ADDRESS},
    {103, "task_resume", "task", CALL_IS_EVENT, ADDRESS},
    {104, "task_join", "task timeout", CALL_MAY_BLOCK, ADDRESS},
    {105, "task_yield", ""},

    {37, "mutex_create", "mutex -", CALL_INITIALISES, ADDRESS},
    {38, "mutex_give", "mutex", CALL_SUCCEEDS, ADDRESS},
    {39, "mutex_take", "mutex timeout", CALL_MAY_BLOCK, ADDRESS},
    {40, "semaphore_create", "semaphore -", CALL_INITIALISES, ADDRESS},
    {41, "semaphore_give", "semaphore", CALL_SUCCEEDS, ADDRESS},
    {42, "semaphore_take", "semaphore timeout", CALL_MAY_BLOCK, ADDRESS},
    {91, "semaphore_reset", "semaphore", CALL_IS_EVENT, ADDRESS},
    {109, "condvar_create", "object -?", CALL_INITIALISES, ADDRESS},
    {110, "condvar_signal", "object", CALL_IS_EVENT, ADDRESS},
    {111, "condvar_broadcast", "object", CALL_IS_EVENT, ADDRESS},
    {112, "condvar_wait", "object -?", CALL_MAY_BLOCK, ADDRESS},

    {43, "queue_create", "queue", CALL_INITIALISES, ADDRESS},
    {44, "queue_send", "queue", CALL_IS_EVENT, ADDRESS},
    {45, "queue_send", "queue", CALL_IS_EVENT, ADDRESS},
    {46, "queue_send", "queue +front", CALL_IS_EVENT, ADDRESS},
    {47, "queue_send", "queue +front", CALL_IS_EVENT, ADDRESS},
    {48, "queue_send", "queue", CALL_IS_EVENT, ADDRESS},
    {49, "queue_append_list", "queue", CALL_IS_EVENT, ADDRESS},
    {50, "queue_receive", "queue timeout", CALL_MAY_BLOCK, POINTER},
    {51, "queue_remove", "queue", CALL_IS_EVENT, ADDRESS},
    {52, "queue_cancel_wait", "queue", CALL_IS_EVENT, ADDRESS},

    /* Message queues have these ids, though few releases write them. */
    {59, "queue_create", "queue", CALL_INITIALISES, ADDRESS},
    {60, "queue_send", "queue timeout", CALL_MAY_BLOCK, ADDRESS},
    {61, "queue_receive", "queue timeout", CALL_MAY_BLOCK, ADDRESS},
    {64, "queue_flush", "queue", CALL_IS_EVENT, ADDRESS},

    /* A free does not say which block, so these cannot be paired as malloc and free are. */
    {77, "heap_alloc", "object timeout", CALL_MAY_BLOCK, POINTER},
    {79, "heap_alloc", "object timeout", CALL_MAY_BLOCK, POINTER},
    {78, "heap_free", "object", CALL_IS_EVENT, ADDRESS},
    {85, "slab_alloc", "object timeout", CALL_MAY_BLOCK, ADDRESS},
    {86, "slab_free", "object", CALL_IS_EVENT, ADDRESS},

    {87, "timer_create", "timer", CALL_INITIALISES, ADDRESS},
    {88, "timer_start", "timer delay? period?", CALL_IS_EVENT, ADDRESS},
    {89, "timer_stop", "timer", CALL_IS_EVENT, ADDRESS},
    {90, "timer_status_sync", "timer", CALL_MAY_BLOCK, POINTER},

    {113, "work_cancel", "object", CALL_IS_EVENT, ADDRESS},
    {114, "work_cancel", "object", CALL_IS_EVENT, ADDRESS},
    {128, "work_reschedule", "- object delay", CALL_IS_EVENT, ADDRESS},
    {130, "work_schedule", "- object delay", CALL_IS_EVENT, ADDRESS},
    {132, "work_submit", "- object", CALL_IS_EVENT, ADDRESS},
};

const struct systemview_port zephyr_port = {
    "Zephyr",
    NULL,
    rules,
    COUNT_OF(rules),
    .last_id = 163,
    .low_priority_number_wins = true,
    .always_returns = true,
    .zero_is_success = true,
    .systime_in_cycles = true,
    .blind_spots = BLIND_TO_ISR_CALLS,
};

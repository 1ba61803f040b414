/* SEGGER's port for FreeRTOS 11. It writes the entry and the return of every kernel function. */
#include "decode/systemview/ports/port.h"

enum { SEND = CALL_ON_ANY_QUEUE | CALL_MAY_OVERWRITE };

static const struct systemview_rule rules[] = {
    /* The last field of a create is the type of queue. Mutexes and semaphores are made by these. */
    {151, "queue_create", "length item_size - - -", CALL_CREATES, CALL_ON_ANY_QUEUE | CALL_WRAPS},
    {152, "queue_create", "length item_size -", CALL_CREATES, CALL_ON_ANY_QUEUE | CALL_WRAPS},
    {150, "queue_flush", "object -"},
    {172, "queue_delete", "object", CALL_DELETES, CALL_ON_ANY_QUEUE},
    {182, NULL, "object -", CALL_NAMES, CALL_HAS_TEXT_AS_ID},
    {157, "mutex_give", "mutex +recursive", CALL_MAY_BLOCK, CALL_WRAPS},
    {158, "mutex_take", "mutex timeout +recursive", CALL_MAY_BLOCK, CALL_WRAPS},
    {161, "queue_send", "object - timeout -", CALL_MAY_BLOCK, SEND},
    {162, "queue_send", "object - - -", CALL_MAY_BLOCK, SEND | CALL_IN_ISR},
    {163, "semaphore_give", "semaphore -", CALL_MAY_BLOCK, CALL_IN_ISR},
    {164, "queue_receive", "queue - timeout", CALL_MAY_BLOCK},
    {165, "semaphore_take", "object timeout", CALL_MAY_BLOCK, CALL_ON_ANY_QUEUE},
    {166, "queue_peek", "object - timeout", CALL_MAY_BLOCK},
    {167, "queue_receive", "object - -", CALL_MAY_BLOCK, CALL_ON_ANY_QUEUE | CALL_IN_ISR},
    {168, "queue_peek", "object -", CALL_MAY_BLOCK, CALL_IN_ISR},

    {195, "task_delete", "task", CALL_DELETES},
    {196, "task_delay_until", "- period", CALL_MAY_SLEEP, CALL_HAS_NO_WAIT_LIST},
    {197, "task_delay", "timeout", CALL_MAY_SLEEP, CALL_HAS_NO_WAIT_LIST},
    {185, "task_delay", "- - -", CALL_MAY_SLEEP}, /* the timer task, until a timer or a command */
    {201, "priority_set", "task priority", CALL_SETS_PRIORITY},
    {202, "task_suspend", "task"},
    {203, "task_resume", "task"},
    {204, "task_resume", "task", CALL_IS_EVENT, CALL_IN_ISR},
    {218, "task_abort_delay", "task"},
    {255, "task_notify_take", "- - timeout", CALL_MAY_BLOCK, CALL_HAS_NO_WAIT_LIST},
    {256, "task_notify_wait", "- - - - timeout", CALL_MAY_BLOCK, CALL_HAS_NO_WAIT_LIST},
    {257, "task_notify", "task - value - -"},
    {258, "task_notify", "task - value - - -", CALL_IS_EVENT, CALL_IN_ISR},
    {259, "task_notify", "task - -", CALL_IS_EVENT, CALL_IN_ISR},

    {265, "timer_create", "- period - - -", CALL_CREATES},
    {266, "timer_create", "- period - - - -", CALL_CREATES},
    {267, "timer_command", "timer command - - -"},
    {323, "timer_command", "timer command - - -", CALL_IS_EVENT, CALL_IN_ISR},
    {324, "timer_command", "timer command - - -"},

    {290, "event_group_create", "-", CALL_CREATES},
    {291, "event_group_create", "", CALL_CREATES},
    {292, "event_group_sync", "event_group - bits timeout", CALL_MAY_BLOCK, CALL_WAITS_FOR_BITS},
    {293, "event_group_wait", "event_group bits - all timeout", CALL_MAY_BLOCK,
     CALL_WAITS_FOR_BITS},
    {294, "event_group_clear", "event_group bits"},
    {295, "event_group_clear", "event_group bits", CALL_IS_EVENT, CALL_IN_ISR},
    {297, "event_group_set", "event_group bits"},
    {301, "event_group_set", "event_group bits -", CALL_IS_EVENT, CALL_IN_ISR},
    {298, "event_group_delete", "event_group", CALL_DELETES},

    {304, "stream_buffer_create", "size - - - -", CALL_CREATES},
    {305, "stream_buffer_create", "size - - - - - -", CALL_CREATES},
    {306, "stream_buffer_delete", "stream_buffer", CALL_DELETES},
    {307, "stream_buffer_reset", "stream_buffer"},
    {311, "stream_buffer_send", "stream_buffer - - timeout", CALL_MAY_BLOCK,
     CALL_WRAPS | CALL_HAS_NO_WAIT_LIST | CALL_RETURNS_BYTES},
    {312, "stream_buffer_send", "stream_buffer - - -", CALL_MAY_BLOCK,
     CALL_IN_ISR | CALL_RETURNS_BYTES},
    {313, "stream_buffer_receive", "stream_buffer - - timeout", CALL_MAY_BLOCK,
     CALL_WRAPS | CALL_HAS_NO_WAIT_LIST | CALL_RETURNS_BYTES},
    {315, "stream_buffer_receive", "stream_buffer - - -", CALL_MAY_BLOCK,
     CALL_IN_ISR | CALL_RETURNS_BYTES},

    {207, NULL, "", STEP_SUSPENDS_SCHEDULER},
    {208, NULL, "", STEP_RESUMES_SCHEDULER},
    {225, NULL, "- -", STEP_JOINS_WAIT_LIST},
    {226, NULL, "- - -", STEP_JOINS_WAIT_LIST},
    {227, NULL, "- - -", STEP_JOINS_WAIT_LIST},
    {228, NULL, "-", STEP_WAKES_WAITER},
    {246, NULL, "-", STEP_TRIES_TO_INHERIT},
    {247, NULL, "-", STEP_TRIES_TO_DISINHERIT},
    {248, NULL, "- -", STEP_DISINHERITS_AT_TIMEOUT},
    {254, NULL, "", STEP_COUNTS_MUTEX},
    {285, NULL, "-", STEP_LEAVES_READY_LIST},
};

const struct systemview_port freertos_v11_port = {
    "FreeRTOS", "FreeRTOS V11", rules, COUNT_OF(rules), .last_id = 347, .idle_has_no_info = true};

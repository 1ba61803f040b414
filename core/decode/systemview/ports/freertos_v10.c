/*
 * SEGGER's ports for FreeRTOS 8 to 10.4. Success and failure write the same packet, and a call that
 * blocks writes none.
 */
#include "decode/systemview/ports/port.h"

enum { ANY_QUEUE_IN_ISR = CALL_ON_ANY_QUEUE | CALL_IN_ISR };

static const struct systemview_rule rules[] = {
    {34, "task_delete", "task", CALL_DELETES},
    {35, "task_delay", "timeout"},
    {36, "task_delay_until", ""},
    {40, "priority_set", "task priority", CALL_SETS_PRIORITY},
    {41, "task_suspend", "task"},
    {42, "task_resume", "task"},
    {43, "task_resume", "task", CALL_IS_EVENT, CALL_IN_ISR},
    {62, "task_notify", "task value - -"},
    {63, "task_notify", "task value - - -", CALL_IS_EVENT, CALL_IN_ISR},
    {64, "task_notify_wait", "- - - timeout"},
    {65, "task_notify", "task -", CALL_IS_EVENT, CALL_IN_ISR},
    {66, "task_notify_take", "- timeout"},
    {73, "priority_inherit", "task", CALL_INHERITS, CALL_BY_ADDRESS},
    {74, "priority_disinherit", "task", CALL_DISINHERITS, CALL_BY_ADDRESS},

    {115, "queue_create", "length item_size -", CALL_CREATES, CALL_ON_ANY_QUEUE},
    {95, "queue_delete", "object", CALL_DELETES, CALL_ON_ANY_QUEUE},
    {113, NULL, "object -", CALL_NAMES},
    {90, "queue_send", "object - timeout -", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {96, "queue_send", "object -", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {92, "queue_receive", "object - timeout -", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {98, "queue_receive", "object - -", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {91, "queue_peek", "object -", CALL_IS_EVENT, CALL_IN_ISR},

    {137, "stream_buffer_create", "- stream_buffer", CALL_INITIALISES, CALL_BY_ADDRESS},
    {138, "stream_buffer_delete", "stream_buffer", CALL_DELETES, CALL_BY_ADDRESS},
    {139, "stream_buffer_reset", "stream_buffer", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {140, "stream_buffer_send", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {141, "stream_buffer_send", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS | CALL_IN_ISR},
    {142, "stream_buffer_receive", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {143, "stream_buffer_receive", "stream_buffer size", CALL_IS_EVENT,
     CALL_BY_ADDRESS | CALL_IN_ISR},

    /* The V11 port on an older kernel, with USE_LEGACY_TRACE_API, has moved some of these. */
    {195, "task_delete", "task", CALL_DELETES},
    {229, "task_delay", "timeout"},
    {201, "priority_set", "task priority", CALL_SETS_PRIORITY},
    {234, "task_suspend", "task"},
    {235, "task_resume", "task"},
    {236, "task_resume", "task", CALL_IS_EVENT, CALL_IN_ISR},
    {289, "task_notify", "task value - -"},
    {290, "task_notify", "task value - - -", CALL_IS_EVENT, CALL_IN_ISR},
    {279, "priority_disinherit", "task", CALL_DISINHERITS, CALL_BY_ADDRESS},
    {184, "queue_create", "length item_size -", CALL_CREATES, CALL_ON_ANY_QUEUE},
    {204, "queue_delete", "object", CALL_DELETES, CALL_ON_ANY_QUEUE},
    {214, NULL, "object -", CALL_NAMES},
    {144, "queue_send", "object", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {193, "queue_send", "object - timeout -", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {194, "queue_send", "object -", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {199, "queue_receive", "object - -", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {200, "queue_peek", "object -", CALL_IS_EVENT, CALL_IN_ISR},

    /* Only a V11 kernel reports these, and one of them comes before any other call. */
    {207, NULL, "", STEP_OF_NEWER_PORT},
    {209, NULL, "", STEP_OF_NEWER_PORT},
    {210, NULL, "", STEP_OF_NEWER_PORT},
    {219, NULL, "", STEP_OF_NEWER_PORT},
};

const struct systemview_port freertos_v10_port = {"FreeRTOS",
                                                  "FreeRTOS V8 to V10.4",
                                                  rules,
                                                  COUNT_OF(rules),
                                                  .last_id = 143,
                                                  .newer = &freertos_v11_port,
                                                  .idle_has_no_info = true};

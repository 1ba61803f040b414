/* Espressif's port. It is SEGGER's for FreeRTOS 10 with other ids, so it records no results. */
#include "decode/systemview/ports/port.h"

enum { ANY_QUEUE_IN_ISR = CALL_ON_ANY_QUEUE | CALL_IN_ISR };

static const struct systemview_rule rules[] = {
    {33, "task_delete", "task", CALL_DELETES},
    {34, "task_delay", "timeout"},
    {35, "task_delay_until", ""},
    {36, "task_suspend", "task"},
    {37, "task_notify_take", "- timeout"},
    {38, "task_notify", "task -", CALL_IS_EVENT, CALL_IN_ISR},
    {39, "priority_inherit", "task", CALL_INHERITS, CALL_BY_ADDRESS},
    {40, "task_resume", "task"},
    {42, "priority_disinherit", "task", CALL_DISINHERITS, CALL_BY_ADDRESS},
    {43, "task_resume", "task", CALL_IS_EVENT, CALL_IN_ISR},
    {44, "task_notify", "task value - -"},
    {45, "task_notify", "task value - - -", CALL_IS_EVENT, CALL_IN_ISR},
    {46, "task_notify_wait", "- - - timeout"},
    {55, "priority_set", "task priority", CALL_SETS_PRIORITY},

    {47, "queue_create", "length item_size -", CALL_CREATES, CALL_ON_ANY_QUEUE},
    {48, "queue_delete", "object", CALL_DELETES, CALL_ON_ANY_QUEUE},
    {49, "queue_receive", "object - timeout -", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {50, "queue_peek", "object -", CALL_IS_EVENT, CALL_IN_ISR},
    {51, "queue_receive", "object - -", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {52, NULL, "object -", CALL_NAMES},
    {53, "queue_send", "object - timeout -", CALL_IS_EVENT, CALL_ON_ANY_QUEUE},
    {54, "queue_send", "object - -? -?", CALL_IS_EVENT, ANY_QUEUE_IN_ISR},
    {61, "semaphore_give", "semaphore -", CALL_IS_EVENT, CALL_IN_ISR},

    {201, "stream_buffer_create", "- stream_buffer", CALL_INITIALISES, CALL_BY_ADDRESS},
    {202, "stream_buffer_delete", "stream_buffer", CALL_DELETES, CALL_BY_ADDRESS},
    {203, "stream_buffer_reset", "stream_buffer", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {204, "stream_buffer_send", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {205, "stream_buffer_send", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS | CALL_IN_ISR},
    {206, "stream_buffer_receive", "stream_buffer size", CALL_IS_EVENT, CALL_BY_ADDRESS},
    {207, "stream_buffer_receive", "stream_buffer size", CALL_IS_EVENT,
     CALL_BY_ADDRESS | CALL_IN_ISR},
};

const struct systemview_port esp_idf_port = {
    "FreeRTOS", "ESP-IDF", rules, COUNT_OF(rules), .last_id = 207, .copies_to_each_core = true};

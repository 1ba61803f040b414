/* What each port's calls become. Where time stands still, only the order of events is at stake. */
#include <stdlib.h>

#include "decode/systemview/systemview_encoder.h"

static void a_contended_mutex_is_reported_at_each_first_proof(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    e.delta = 1;
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    PACKET(&e, SEMAPHORE_TAKE, LOCK, FOR_EVER);
    PACKET(&e, INHERIT, LOW);
    RETURN(&e, INHERIT, 1);
    PACKET(&e, JOIN_WAIT_LIST, LOCK + 9, FOR_EVER);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, LOW);
    PACKET(&e, QUEUE_SEND, LOCK, ENCODED_NULL, 0, 0);
    PACKET(&e, DISINHERIT, LOW);
    RETURN(&e, DISINHERIT, 1);
    PACKET(&e, WAKE_WAITER, LOCK + 9);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    RETURN(&e, SEMAPHORE_TAKE, 1);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, LOW);
    RETURN(&e, QUEUE_SEND, 1);
    assert_lines(&e, from,
                 "1 High task_switch High\n"
                 "3 High mutex_take Lock blocked timeout=-1\n"
                 "4 High priority_inherit Low\n"
                 "6 Low task_switch Low\n"
                 "8 Low mutex_give Lock ok\n"
                 "9 Low priority_disinherit Low priority=1\n"
                 "11 High task_switch High\n"
                 "12 High mutex_take Lock ok timeout=-1\n"
                 "13 Low task_switch Low\n");
}

static void a_recursive_mutex_gives_one_event_a_call(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, TAKE_RECURSIVE, LOCK, 5);
    PACKET(&e, SEMAPHORE_TAKE, LOCK, 5);
    RETURN(&e, SEMAPHORE_TAKE, 1);
    RETURN(&e, TAKE_RECURSIVE, 1);
    PACKET(&e, TAKE_RECURSIVE, LOCK, 5);
    RETURN(&e, TAKE_RECURSIVE, 1);
    PACKET(&e, GIVE_RECURSIVE, LOCK);
    RETURN(&e, GIVE_RECURSIVE, 0);
    assert_lines(&e, from,
                 "0 Low mutex_take Lock ok timeout=5 recursive=1\n"
                 "0 Low mutex_take Lock ok timeout=5 recursive=1\n"
                 "0 Low mutex_give Lock failed recursive=1\n");
}

static void a_waiter_woken_on_behalf_of_an_interrupt_proves_no_success(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, QUEUE_RECEIVE, QUEUE, 0x500, 7);
    EMPTY(&e, SUSPEND_ALL);
    /* An interrupt that does not mark its entry. */
    PACKET(&e, GIVE_FROM_ISR, 0x200, 0x501);
    RETURN(&e, GIVE_FROM_ISR, 1);
    PACKET(&e, JOIN_WAIT_LIST, QUEUE + 9, 7);
    PACKET(&e, SYSTEMVIEW_TASK_STOP_READY, LOW, 4);
    PACKET(&e, WAKE_WAITER, QUEUE + 4);
    EMPTY(&e, RESUME_ALL);
    RETURN(&e, QUEUE_RECEIVE, 0);
    assert_lines(&e, from,
                 "0 Low semaphore_give 0x20000800 ok from_isr\n"
                 "0 Low queue_receive 0x20000400 blocked timeout=7\n"
                 "0 Low queue_receive 0x20000400 failed timeout=7\n");
}

static void objects_whose_creation_is_not_seen_are_known_by_their_use(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, SEMAPHORE_TAKE, 0x200, 0);
    EMPTY(&e, COUNT_MUTEX);
    RETURN(&e, SEMAPHORE_TAKE, 1);
    PACKET(&e, QUEUE_SEND, 0x300, ENCODED_NULL, 0, 0);
    RETURN(&e, QUEUE_SEND, 1);
    PACKET(&e, QUEUE_SEND, 0x400, 0x500, 0, 2);
    RETURN(&e, QUEUE_SEND, 1);
    assert_lines(&e, from,
                 "0 Low mutex_take 0x20000800 ok timeout=0\n"
                 "0 Low semaphore_give 0x20000c00 ok\n"
                 "0 Low queue_send 0x20001000 ok timeout=0 waiting=1\n");
}

static void notifications_and_event_groups_block_and_return(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, NOTIFY_TAKE, 0, 1, FOR_EVER);
    PACKET(&e, LIST_REMOVE, LOW + 1);
    RETURN(&e, NOTIFY_TAKE, 2);
    PACKET(&e, WAIT_BITS, QUEUE, 6, 0, 1, 0);
    RETURN(&e, WAIT_BITS, 2);
    PACKET(&e, WAIT_BITS, QUEUE, 6, 0, 0, 0);
    RETURN(&e, WAIT_BITS, 2);
    PACKET(&e, TASK_DELAY, 0);
    RETURN(&e, TASK_DELAY);
    assert_lines(&e, from,
                 "0 Low task_notify_take - blocked timeout=-1\n"
                 "0 Low task_notify_take - ok timeout=-1\n"
                 "0 Low event_group_wait 0x20000400 failed bits=0x6 all=1 timeout=0\n"
                 "0 Low event_group_wait 0x20000400 ok bits=0x6 all=0 timeout=0\n");
}

static void a_task_is_deleted_once_and_its_successor_has_its_own_name(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, TASK_DELETE, ENCODED_NULL);
    PACKET(&e, TASK_DELETE, LOW);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    PACKET(&e, SYSTEMVIEW_TASK_CREATE, LOW);
    PACKET(&e, SYSTEMVIEW_TASK_START_READY, LOW);
    assert_lines(&e, from,
                 "0 Low task_delete Low\n"
                 "0 High task_switch High\n"
                 "0 High task_create 0x20000100\n"
                 "0 High task_ready 0x20000100\n");
}

static void a_return_after_a_loss_closes_no_call(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, SEMAPHORE_TAKE, LOCK, 0);
    PACKET(&e, SYSTEMVIEW_OVERFLOW, 4);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, LOW);
    RETURN(&e, SEMAPHORE_TAKE, 1);
    assert_lines(&e, from, "0 - lost - count=5\n0 Low task_switch Low\n");
}

static void the_older_freertos_ports_give_calls_with_no_result(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("O=FreeRTOS");
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    size_t from = e.bytes.count;
    PACKET(&e, 115, 1, 0, 1);
    PACKET(&e, 90, LOCK, 0, 0, 0);
    PACKET(&e, 92, LOCK, ENCODED_NULL, 9, 1);
    PACKET(&e, 73, 0x20000100);
    PACKET(&e, 96, QUEUE, 0);
    PACKET(&e, 35, 10);
    PACKET(&e, SYSTEMVIEW_TASK_STOP_READY, HIGH, 4);
    PACKET(&e, SYSTEMVIEW_TASK_STOP_READY, LOW, 27);
    PACKET(&e, 400, 7);
    PACKET(&e, SYSTEMVIEW_TASK_STOP_READY, HIGH, 4);
    assert_lines(&e, from,
                 "0 High mutex_create -\n"
                 "0 High mutex_give 0x20000300\n"
                 "0 High mutex_take 0x20000300 timeout=9\n"
                 "0 High priority_inherit Low\n"
                 "0 High queue_send 0x20000400 from_isr\n"
                 "0 High task_delay - timeout=10\n"
                 "0 High unknown - code=400 word0=0x7\n"
                 "0 High task_wait - blocked\n");
}

static void a_task_that_blocks_unseen_is_not_taken_for_starved(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("O=FreeRTOS");
    NAMING(&e, SYSTEMVIEW_TASK_INFO, "Peer", 0x200, 3);
    e.delta = 500;
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    PACKET(&e, 35, 1);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, 0x200);
    PACKET(&e, SYSTEMVIEW_TASK_START_READY, HIGH);
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    for (unsigned i = 0; i < 2000; i++) {
        PACKET(&e, SYSTEMVIEW_ISR_ENTER, SYSTICK);
        EMPTY(&e, SYSTEMVIEW_ISR_EXIT);
    }
    struct outcome outcome = run_command("why -", e.bytes.items, e.bytes.count);
    assert_lacks(outcome.results, "Peer");
    assert_contains(outcome.results, "locks cannot be followed");
    outcome_free(&outcome);
    free(e.bytes.items);
}

static void esp_idf_has_its_own_ids_and_a_heap_module(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("D=esp32s3,C=xtensa,O=FreeRTOS");
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, HIGH);
    size_t from = e.bytes.count;
    PACKET(&e, 34, 10);
    PACKET(&e, 520, 0x3FFB0000, 24);
    NAMING(&e, SYSTEMVIEW_MODULE, "M=ESP32 SystemView Heap Tracing Module", 0, 520);
    PACKET(&e, 520, 0x3FFB0000, 24, 0x40081000, 0);
    PACKET(&e, 521, 0x3FFB0000, 0x40081000, 0);
    assert_lines(&e, from,
                 "0 High task_delay - timeout=10\n"
                 "0 High unknown - code=520 word0=0x3ffb0000 word1=0x18\n"
                 "0 High malloc - ok address=0x3ffb0000 size=24\n"
                 "0 High free - address=0x3ffb0000\n");
}

static void zephyr_returns_zero_for_success(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("O=Zephyr");
    PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, LOW);
    size_t from = e.bytes.count;
    PACKET(&e, 39, 0x20000300, 50);
    PACKET(&e, 98, HIGH, 1);
    PACKET(&e, SYSTEMVIEW_TASK_STOP_READY, LOW, 24);
    PACKET(&e, 98, HIGH, 3);
    RETURN(&e, 39, (uint32_t)-11);
    PACKET(&e, 38, 0x20000300);
    RETURN(&e, 38, (uint32_t)-1);
    PACKET(&e, 42, 0x20000400, 0);
    RETURN(&e, 42, 0);
    PACKET(&e, 41, 0x20000400);
    PACKET(&e, SYSTEMVIEW_TASK_START_READY, HIGH);
    PACKET(&e, SYSTEMVIEW_TASK_CREATE, 0x200);
    NAMING(&e, SYSTEMVIEW_TASK_INFO, "T0x20000800E0x20000860", 0x200, (uint32_t)-2);
    assert_lines(&e, from,
                 "0 Low mutex_take 0x20000300 blocked timeout=50\n"
                 "0 Low priority_inherit High priority=1\n"
                 "0 Low priority_disinherit High priority=3\n"
                 "0 Low mutex_take 0x20000300 failed timeout=50\n"
                 "0 Low mutex_give 0x20000300 failed\n"
                 "0 Low semaphore_take 0x20000400 ok timeout=0\n"
                 "0 Low semaphore_give 0x20000400 ok\n"
                 "0 Low task_ready High\n"
                 "0 Low task_create 0x20000800 priority=-2\n");
}

static void the_first_timer_is_created_around_the_queue_of_all_timers(void **state)
{
    (void)state;
    enum { TIMER_CREATE = 265, TIMER = 0x180 };
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, TIMER_CREATE, 0x10, 250, 1, 0, 0x20);
    PACKET(&e, QUEUE_CREATE, 10, 16, 0);
    RETURN(&e, QUEUE_CREATE, QUEUE);
    RETURN(&e, TIMER_CREATE, TIMER);
    RETURN(&e, TIMER_CREATE, TIMER);
    assert_lines(&e, from,
                 "0 Low queue_create 0x20000400 length=10 item_size=16\n"
                 "0 Low timer_create 0x20000600 period=250\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contended_mutex_is_reported_at_each_first_proof),
        cmocka_unit_test(a_recursive_mutex_gives_one_event_a_call),
        cmocka_unit_test(a_waiter_woken_on_behalf_of_an_interrupt_proves_no_success),
        cmocka_unit_test(objects_whose_creation_is_not_seen_are_known_by_their_use),
        cmocka_unit_test(notifications_and_event_groups_block_and_return),
        cmocka_unit_test(a_task_is_deleted_once_and_its_successor_has_its_own_name),
        cmocka_unit_test(a_return_after_a_loss_closes_no_call),
        cmocka_unit_test(the_older_freertos_ports_give_calls_with_no_result),
        cmocka_unit_test(a_task_that_blocks_unseen_is_not_taken_for_starved),
        cmocka_unit_test(esp_idf_has_its_own_ids_and_a_heap_module),
        cmocka_unit_test(zephyr_returns_zero_for_success),
        cmocka_unit_test(the_first_timer_is_created_around_the_queue_of_all_timers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The packets that every port shares. */
#include <stdlib.h>
#include <string.h>

#include "decode/systemview/systemview_encoder.h"

static void an_interrupt_returns_to_what_it_interrupted(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("N=Bare");
    size_t from = e.bytes.count;
    e.delta = 0x90000000;
    EMPTY(&e, SYSTEMVIEW_ISR_EXIT);
    PACKET(&e, SYSTEMVIEW_ISR_ENTER, 40);
    e.delta = 1;
    EMPTY(&e, SYSTEMVIEW_ISR_EXIT);
    EMPTY(&e, SYSTEMVIEW_IDLE);
    PACKET(&e, SYSTEMVIEW_ISR_ENTER, SYSTICK);
    PACKET(&e, SYSTEMVIEW_ISR_ENTER, 16);
    EMPTY(&e, SYSTEMVIEW_ISR_EXIT);
    EMPTY(&e, SYSTEMVIEW_ISR_EXIT);
    assert_lines(&e, from,
                 "4831838208 ISR #40 isr_begin ISR #40\n"
                 "4831838209 - isr_end ISR #40\n"
                 "4831838210 IDLE task_switch IDLE\n"
                 "4831838211 SysTick isr_begin SysTick\n"
                 "4831838212 Uart isr_begin Uart\n"
                 "4831838213 SysTick isr_resume SysTick\n"
                 "4831838214 IDLE task_switch IDLE\n");
}

static void losses_are_the_growth_of_the_total_and_one(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, SYSTEMVIEW_OVERFLOW, 0);
    PACKET(&e, SYSTEMVIEW_OVERFLOW, 10);
    PACKET(&e, SYSTEMVIEW_OVERFLOW, 10);
    PACKET(&e, SYSTEMVIEW_OVERFLOW, 3);
    assert_lines(&e, from,
                 "0 - lost - count=1\n0 - lost - count=11\n0 - lost - count=1\n0 - lost -\n");
}

static void logs_are_formatted_by_the_host(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PRINT(&e, "100%d as it stands\n", 0, 0);
    PRINT(&e, "%d%% of %s, %04X, %f", 1, 5, (uint32_t)-5, 0x20000300, 0xBE, 1, 2);
    PRINT(&e, "%s", 2, 1, 0x1234);
    assert_lines(&e, from,
                 "0 Low log -: 100%d as it stands\n"
                 "0 Low log warning: -5% of Lock, 00BE, %f\n"
                 "0 Low log error: 0x00001234\n");
}

static void the_length_of_a_long_text_is_read_in_either_order(void **state)
{
    (void)state;
    char text[301] = "";
    memset(text, 'x', sizeof text - 1);
    struct systemview_encoder e = freertos_v11_started();
    size_t length_at = e.bytes.count + 4;
    PRINT(&e, text, 0, 0);
    char *high_first = systemview_lines(e.bytes.items, e.bytes.count);
    assert_contains(high_first, text);
    assert_memory_equal(e.bytes.items + length_at, "\x01\x2C", 2);
    memcpy(e.bytes.items + length_at, "\x2C\x01", 2);
    char *low_first = systemview_lines(e.bytes.items, e.bytes.count);
    assert_string_equal(low_first, high_first);
    free(high_first);
    free(low_first);
    free(e.bytes.items);
}

static void markers_samples_and_heaps_have_their_kinds(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    PACKET(&e, SYSTEMVIEW_MARK_START, 1);
    NAMING(&e, SYSTEMVIEW_EXTENDED, "Filter", SYSTEMVIEW_NAME_MARKER, 1);
    PACKET(&e, SYSTEMVIEW_MARK_STOP, 1);
    PACKET(&e, SYSTEMVIEW_EXTENDED, SYSTEMVIEW_MARK, 1);
    systemview_encode(&e, SYSTEMVIEW_EXTENDED, NUMBERS(SYSTEMVIEW_REGISTER_DATA, 1, 2), "Volts", 2);
    PACKET(&e, SYSTEMVIEW_DATA_SAMPLE, 1, 0x40200000);
    PACKET(&e, SYSTEMVIEW_EXTENDED, SYSTEMVIEW_HEAP_ALLOC, 0x500, 0x600, 8);
    PACKET(&e, SYSTEMVIEW_EXTENDED, SYSTEMVIEW_HEAP_ALLOC_TAGGED, 0x500, ENCODED_NULL, 100, 7);
    PACKET(&e, SYSTEMVIEW_EXTENDED, SYSTEMVIEW_HEAP_FREE, 0x500, 0x600);
    assert_lines(&e, from,
                 "0 Low interval_start marker #1\n"
                 "0 Low interval_stop Filter\n"
                 "0 Low mark Filter\n"
                 "0 Low counter Volts value=2.5\n"
                 "0 Low malloc - ok address=0x20001800 size=32\n"
                 "0 Low malloc - failed address=0x0 size=400\n"
                 "0 Low free - address=0x20001800\n");
}

static void a_repeated_start_is_a_restart_only_if_the_target_was_reset(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    size_t from = e.bytes.count;
    systemview_encode_start(&e, "O=FreeRTOS", 5000);
    systemview_encode_tasks(&e);
    PACKET(&e, SEMAPHORE_TAKE, LOCK, 0);
    RETURN(&e, SEMAPHORE_TAKE, 1);
    EMPTY(&e, SYSTEMVIEW_TRACE_STOP);
    systemview_encode_start(&e, "O=FreeRTOS", 9000);
    systemview_encode_start(&e, "O=FreeRTOS", 0);
    systemview_encode_tasks(&e);
    PACKET(&e, SYSTEMVIEW_MODULE_COUNT, 0);
    /* The kernel's time is 0 at each boot, but its tasks are gone. */
    systemview_encode_start(&e, "O=FreeRTOS", 0);
    PACKET(&e, SYSTEMVIEW_MODULE_COUNT, 0);
    assert_lines(&e, from,
                 "0 Low mutex_take Lock ok timeout=0\n"
                 "0 Low trace_stop -\n"
                 "0 - lost -: recording was stopped, and started again\n"
                 "0 - restart -: the target restarted\n"
                 "0 - restart -: the target restarted\n");
}

static void zephyr_was_reset_if_its_cycle_count_parts_from_the_packets(void **state)
{
    (void)state;
    struct systemview_encoder e = systemview_encoder_started("O=Zephyr");
    size_t from = e.bytes.count;
    for (uint32_t lap = 1; lap <= 3; lap++) {
        e.delta = 0x70000000;
        EMPTY(&e, SYSTEMVIEW_TASK_STOP_EXEC);
        e.delta = 0;
        systemview_encode_start(&e, "O=Zephyr", (uint32_t)e.ticks);
    }
    systemview_encode_start(&e, "O=Zephyr", 300);
    assert_lines(&e, from, "5637144576 - restart -: the target restarted\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_returns_to_what_it_interrupted),
        cmocka_unit_test(losses_are_the_growth_of_the_total_and_one),
        cmocka_unit_test(logs_are_formatted_by_the_host),
        cmocka_unit_test(the_length_of_a_long_text_is_read_in_either_order),
        cmocka_unit_test(markers_samples_and_heaps_have_their_kinds),
        cmocka_unit_test(a_repeated_start_is_a_restart_only_if_the_target_was_reset),
        cmocka_unit_test(zephyr_was_reset_if_its_cycle_count_parts_from_the_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What Zephyr's records mean, in the order in which its kernel writes them. */
#include <stdlib.h>

#include "decode/ctf/ctf_encoder.h"

enum { LOW = 0x100, HIGH = 0x200, LOCK = 0x300, QUEUE = 0x400, FOREVER = -100 };

#define NEVER "18446744073709551615"

static struct ctf_encoder zephyr;

static int begin(void **state)
{
    (void)state;
    ctf_encoder_init(&zephyr, ctf_new_dialect, "");
    ctf_put(&zephyr, "thread_switched_in", LOW, "low");
    return 0;
}

static int end(void **state)
{
    (void)state;
    ctf_encoder_free(&zephyr);
    return 0;
}

static void expect(const char *events)
{
    static const char first[] = "1 low: task_switch low\n";
    char *text = ctf_transcribe(&zephyr, zephyr.bytes.count);
    assert_memory_equal(text, first, sizeof first - 1);
    assert_string_equal(text + sizeof first - 1, events);
    free(text);
}

static void a_mutex_lends_its_priority_and_takes_it_back(void **state)
{
    (void)state;
    ctf_put(&zephyr, "mutex_lock_enter", LOCK, 0);
    ctf_put(&zephyr, "mutex_lock_exit", LOCK, 0, 0);
    ctf_put(&zephyr, "thread_switched_in", HIGH, "high");
    ctf_put(&zephyr, "mutex_lock_blocking", LOCK, FOREVER);
    ctf_put(&zephyr, "thread_sched_priority_set", LOW, -2, "low");
    ctf_put(&zephyr, "thread_sched_pend", HIGH, "high");
    ctf_put(&zephyr, "thread_switched_in", LOW, "low");
    ctf_put(&zephyr, "mutex_unlock_enter", LOCK);
    ctf_put(&zephyr, "thread_sched_priority_set", LOW, 7, "low");
    ctf_put(&zephyr, "thread_sched_ready", HIGH, "high");
    ctf_put(&zephyr, "mutex_unlock_exit", LOCK, 0);
    ctf_put(&zephyr, "thread_sched_priority_set", LOW, 8, "low");
    expect("3 low: mutex_take 0x00000300 ok timeout=0\n"
           "4 high: task_switch high\n"
           "5 high: mutex_take 0x00000300 blocked timeout=" NEVER "\n"
           "6 high: priority_inherit low priority=18446744073709551614\n"
           "8 low: task_switch low\n"
           "9 low: mutex_give 0x00000300 ok\n"
           "10 low: priority_disinherit low priority=7\n"
           "11 low: task_ready high\n"
           "13 low: priority_set low priority=8\n");
}

static void an_unlock_by_another_thread_fails(void **state)
{
    (void)state;
    ctf_put(&zephyr, "mutex_unlock_enter", LOCK);
    ctf_put(&zephyr, "mutex_unlock_exit", LOCK, -1);
    expect("2 low: mutex_give 0x00000300 failed status=" NEVER "\n");
}

static void a_call_that_only_says_blocking_does_not_block(void **state)
{
    (void)state;
    ctf_put(&zephyr, "msgq_get_blocking", QUEUE, 5);
    ctf_put(&zephyr, "thread_sched_ready", HIGH, "high");
    ctf_put(&zephyr, "msgq_get_exit", QUEUE, 5, 0);
    ctf_put(&zephyr, "queue_get_blocking", QUEUE, 0);
    ctf_put(&zephyr, "queue_get_exit", QUEUE, 0, 0);
    ctf_put(&zephyr, "msgq_get_blocking", QUEUE, 5);
    ctf_put(&zephyr, "thread_sched_pend", LOW, "low");
    expect("3 low: task_ready high\n"
           "4 low: queue_receive 0x00000400 ok timeout=5\n"
           "6 low: queue_receive 0x00000400 failed timeout=0\n"
           "7 low: queue_receive 0x00000400 blocked timeout=5\n");
}

static void a_wait_in_an_untraced_call_and_a_sleep_are_waits(void **state)
{
    (void)state;
    ctf_put(&zephyr, "k_sleep_enter", 0);
    ctf_put(&zephyr, "k_sleep_enter", 2000);
    ctf_put(&zephyr, "thread_sched_pend", LOW, "low");
    expect("3 low: task_delay timeout=2000\n4 low: task_wait blocked\n");
}

static void for_ever_is_known_at_any_tick_rate(void **state)
{
    (void)state;
    ctf_put(&zephyr, "k_sleep_enter", -10000);
    ctf_put(&zephyr, "k_sleep_enter", (int)2222981089U); /* at 32768 Hz */
    ctf_put(&zephyr, "k_sleep_enter", (int)3600000000U);
    expect("2 low: task_delay timeout=" NEVER "\n3 low: task_delay timeout=" NEVER "\n"
           "4 low: task_delay timeout=3600000000\n");
}

static void interrupts_nest_and_return_to_the_thread(void **state)
{
    (void)state;
    ctf_put(&zephyr, "isr_enter");
    ctf_put(&zephyr, "isr_enter");
    ctf_put(&zephyr, "semaphore_give_enter", LOCK);
    ctf_put(&zephyr, "isr_exit");
    ctf_put(&zephyr, "isr_exit");
    ctf_put(&zephyr, "isr_exit");
    expect("2 interrupt: isr_begin interrupt\n"
           "3 nested interrupt 1: isr_begin nested interrupt 1\n"
           "4 nested interrupt 1: semaphore_give 0x00000300 ok\n"
           "5 interrupt: isr_resume interrupt\n"
           "6 low: task_switch low\n");
}

static void a_thread_has_the_name_of_the_moment_and_ends_once(void **state)
{
    (void)state;
    ctf_put(&zephyr, "thread_create", HIGH, "unknown");
    ctf_put(&zephyr, "thread_name_set", HIGH, "worker");
    ctf_put(&zephyr, "thread_abort", HIGH, "worker");
    ctf_put(&zephyr, "thread_sched_abort", HIGH, "worker");
    ctf_put(&zephyr, "thread_create", HIGH, "unknown");
    expect("2 low: task_create 0x00000200\n3 low: task_name worker\n4 low: thread_abort worker\n"
           "5 low: task_delete worker\n6 low: task_create 0x00000200\n");
}

static void other_records_keep_their_names_and_fields(void **state)
{
    (void)state;
    ctf_put(&zephyr, "socket_init", 3, 1);
    ctf_put(&zephyr, "named_event", "speed", 12, 34);
    ctf_put(&zephyr, "work_poll_submit_to_queue_blocking", QUEUE);
    expect("2 low: socket_init id=3 type=1\n3 low: log speed arg0=12 arg1=34 '12 34'\n"
           "4 low: work_poll_submit_to_queue_blocking 0x00000400\n");

    struct outcome packets =
        run_command(ctf_command(&zephyr, "packets -"), zephyr.bytes.items, zephyr.bytes.count);
    assert_contains(packets.results, " work_poll_submit_to_queue_blocking ");
    assert_contains(packets.results, "timestamp=2 id=3 ctf_type=1\n");
    outcome_free(&packets);
}

static void an_unnamed_thread_that_idles_is_the_idle_task(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        ctf_put(&zephyr, "thread_switched_in", HIGH, "unknown");
        ctf_put(&zephyr, "idle");
        zephyr.now += 1000000;
        ctf_put(&zephyr, "thread_switched_in", LOW, "low");
    }
    struct outcome check = run_command(ctf_command(&zephyr, "check - --max-cpu 50"),
                                       zephyr.bytes.items, zephyr.bytes.count);
    assert_int_equal(check.exit, TRC_EXIT_DONE);
    outcome_free(&check);
}

static void firmware_on_several_cores_is_warned_of(void **state)
{
    (void)state;
    ctf_put(&zephyr, "thread_switched_in", HIGH, "idle 01");
    struct outcome why =
        run_command(ctf_command(&zephyr, "why -"), zephyr.bytes.items, zephyr.bytes.count);
    assert_contains(why.messages, "several cores");
    outcome_free(&why);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_mutex_lends_its_priority_and_takes_it_back),
        TEST(an_unlock_by_another_thread_fails),
        TEST(a_call_that_only_says_blocking_does_not_block),
        TEST(a_wait_in_an_untraced_call_and_a_sleep_are_waits),
        TEST(for_ever_is_known_at_any_tick_rate),
        TEST(interrupts_nest_and_return_to_the_thread),
        TEST(a_thread_has_the_name_of_the_moment_and_ends_once),
        TEST(other_records_keep_their_names_and_fields),
        TEST(an_unnamed_thread_that_idles_is_the_idle_task),
        TEST(firmware_on_several_cores_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

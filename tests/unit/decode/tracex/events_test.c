/* The switches and results that are worked out from ThreadX's records. */
#include <stdlib.h>

#include "decode/classic/transcript.h"
#include "decode/tracex/tracex_encoder.h"

enum { RESUME = 1, SUSPEND, ISR_ENTER, ISR_EXIT, ALLOCATE = 20, RELEASE = 27, FLAGS_GET = 32 };
enum { FLAGS_SET = 36, MUTEX_GET = 52, MUTEX_PUT = 57, RECEIVE = 68, SEND = 69, USER = 4096 };
enum { ON_QUEUE = 5, ON_FLAGS = 7, ON_BYTES = 9, ON_NETWORK = 12, ON_MUTEX = 13, CHANGING = 14 };

static struct tracex_encoder tx;

static int begin(void **state)
{
    (void)state;
    tracex_encoder_init(&tx, 40, false);
    return 0;
}

static int end(void **state)
{
    (void)state;
    free(tx.bytes.items);
    return 0;
}

static void expect(const char *events)
{
    struct transcript *transcript = transcript_new(true);
    assert_string_equal(transcript_decode(transcript, tracex_image(&tx)), events);
    transcript_free(transcript);
}

static void expect_part(const char *part)
{
    struct transcript *transcript = transcript_new(true);
    assert_contains(transcript_decode(transcript, tracex_image(&tx)), part);
    transcript_free(transcript);
}

static void inheritance_switches_to_no_thread_that_did_not_run(void **state)
{
    (void)state;
    tracex_run(&tx, HIGH);
    tracex_put(&tx, MUTEX_GET, LOCK, 7, LOW, 1);
    tracex_put(&tx, SUSPEND, LOW, CHANGING, 0, TIMER);
    tracex_put(&tx, RESUME, LOW, CHANGING, 0, TIMER);
    tracex_put(&tx, SUSPEND, HIGH, ON_MUTEX, 0, LOW);
    tx.thread = LOW;
    tracex_put(&tx, MUTEX_PUT, LOCK, LOW, 1, 0);
    tracex_put(&tx, SUSPEND, LOW, CHANGING, 0, 0);
    tracex_run(&tx, LOW);
    tracex_put(&tx, RESUME, LOW, CHANGING, 0, LOW);
    tracex_put(&tx, RESUME, HIGH, ON_MUTEX, 0, HIGH);
    expect("10 high: task_switch high priority=5\n"
           "10 high: mutex_take lock blocked timeout=7\n"
           "10 high: priority_inherit low priority=5\n"
           "30 high: task_ready low\n"
           "40 low: task_switch low priority=5\n"
           "50 low: mutex_give lock ok depth=1\n"
           "70 low: priority_disinherit low priority=9\n"
           "70 low: task_ready low\n"
           "80 low: task_ready high\n"
           "80 high: task_switch high priority=5\n"
           "80 high: mutex_take lock ok timeout=7\n");
}

static void a_mutex_is_its_owners_alone(void **state)
{
    (void)state;
    tracex_put(&tx, MUTEX_GET, LOCK, 0, LOW, 1);
    tracex_put(&tx, MUTEX_GET, LOCK, 0, HIGH, 1);
    tracex_put(&tx, MUTEX_PUT, LOCK, HIGH, 1, 0);
    tracex_put(&tx, 115, HIGH, 0, 0, 0);
    tracex_put(&tx, MUTEX_PUT, LOCK, HIGH, 1, 0);
    expect_part("10 low: mutex_take lock ok timeout=0\n20 low: mutex_take lock failed timeout=0\n"
                "30 low: mutex_give lock failed depth=1\n40 low: task_terminate high\n"
                "50 low: mutex_give lock ok depth=1\n");
}

static void a_full_queue_blocks_its_sender_and_stays_full(void **state)
{
    (void)state;
    tracex_run(&tx, HIGH);
    tracex_put(&tx, SEND, QUEUE, 0, 0, 1);
    tracex_put(&tx, SEND, QUEUE, 0, 0, 2);
    tracex_put(&tx, SEND, QUEUE, 0, 3, 2);
    tracex_put(&tx, SUSPEND, HIGH, ON_QUEUE, 0, LOW);
    tracex_run(&tx, LOW);
    tracex_put(&tx, RECEIVE, QUEUE, 0, 0, 2);
    tracex_put(&tx, RESUME, HIGH, ON_QUEUE, 0, HIGH);
    expect("10 high: task_switch high priority=5\n"
           "10 high: queue_send queue ok timeout=0 waiting=2\n"
           "20 high: queue_send queue failed timeout=0\n"
           "30 high: queue_send queue blocked timeout=3\n"
           "40 low: task_switch low priority=9\n"
           "50 low: queue_receive queue ok timeout=0 waiting=2\n"
           "60 low: task_ready high\n"
           "60 high: task_switch high priority=5\n"
           "60 high: queue_send queue ok timeout=3 waiting=2\n");
}

static void a_queue_of_unknown_size_has_a_result_only_where_one_shows(void **state)
{
    (void)state;
    tracex_put(&tx, SEND, 0x900, 0, 0, 4);
    tracex_put(&tx, SEND, 0x900, 0, 1, 4);
    tracex_put(&tx, SEND, 0x900, 0, 1, 5);
    tracex_put(&tx, SUSPEND, LOW, ON_QUEUE, 0, 0);
    expect_part("10 low: queue_send 0x00000900 timeout=0\n"
                "20 low: queue_send 0x00000900 ok timeout=1 waiting=5\n"
                "30 low: queue_send 0x00000900 blocked timeout=1\n40 IDLE: task_switch IDLE\n");
}

static void a_wait_times_out_though_a_timer_has_just_set_other_flags(void **state)
{
    (void)state;
    for (uint32_t flags = 2; flags <= 3; flags++) {
        tracex_run(&tx, LOW);
        tracex_put(&tx, FLAGS_GET, OTHER, 1, 0, 0);
        tracex_put(&tx, SUSPEND, LOW, ON_FLAGS, 0, TIMER);
        tracex_run(&tx, TIMER);
        tracex_put(&tx, FLAGS_SET, OTHER, flags, 0, 1);
        tracex_put(&tx, RESUME, LOW, ON_FLAGS, 0, TIMER);
        tracex_put(&tx, SUSPEND, TIMER, 3, 0, LOW);
    }
    expect_part("50 low: event_group_wait other failed bits=1 option=0\n");
    expect_part("100 low: event_group_wait other ok bits=1 option=0\n");
}

static void an_allocation_that_waits_has_not_failed(void **state)
{
    (void)state;
    tracex_run(&tx, HIGH);
    tracex_put(&tx, ALLOCATE, OTHER, 64, 100, 9);
    tracex_put(&tx, SUSPEND, HIGH, ON_BYTES, 0, LOW);
    tracex_run(&tx, LOW);
    tracex_put(&tx, RELEASE, OTHER, 64, 1, 0);
    tracex_put(&tx, RESUME, HIGH, ON_BYTES, 0, HIGH);
    tracex_run(&tx, HIGH);
    tracex_put(&tx, ALLOCATE, OTHER, 0, 100, 0); /* the halt came in the middle of it */
    expect_part("10 high: malloc other blocked size=100 timeout=9\n");
    expect_part("40 high: malloc other ok address=64 size=100 timeout=9\n50 high: malloc_enter");
    struct outcome why = run_command("why --json -", tx.bytes.items, tx.bytes.count);
    assert_int_equal(why.exit, TRC_EXIT_DONE);
    assert_lacks(why.results, "malloc_failed");
    outcome_free(&why);
}

static void interrupts_nest_whether_or_not_they_are_marked(void **state)
{
    (void)state;
    tracex_interrupt(&tx, 0);
    tracex_put(&tx, ISR_ENTER, 0, 20, 0, 0);
    tracex_put(&tx, ISR_ENTER, 0, 21, 0, 0);
    tracex_put(&tx, ISR_EXIT, 0, 21, 0, 0);
    tracex_put(&tx, ISR_EXIT, 0, 20, 0, 0);
    tracex_put(&tx, SEND, QUEUE, 0, 0, 0);
    tracex_put(&tx, RESUME, LOW, 4, 0, LOW);
    tracex_run(&tx, LOW);
    tracex_put(&tx, SUSPEND, LOW, ON_NETWORK, 0, 0);
    expect_part("10 IDLE: task_switch IDLE\n10 ISR 20: isr_begin ISR 20 number=20\n"
                "20 ISR 21: isr_begin ISR 21 number=21\n30 ISR 20: isr_resume ISR 20\n"
                "40 IDLE: task_switch IDLE\n"
                "50 interrupt: queue_send queue ok from_isr timeout=0 waiting=1\n"
                "60 interrupt: task_ready low\n60 low: task_switch low priority=9\n"
                "70 low: task_wait blocked state=");
}

static void a_core_that_another_wakes_is_idle_until_its_next_record(void **state)
{
    (void)state;
    tx.core = 1;
    tracex_put(&tx, SUSPEND, LOW, 3, 0, 0);
    tx.core = 0;
    tracex_run(&tx, HIGH);
    tracex_put(&tx, RESUME, LOW, 3, 0, HIGH);
    tx.core = 1;
    tx.now -= 12; /* its timer is a little behind */
    tracex_run(&tx, LOW);
    tracex_put(&tx, 109, 0, LOW, 0, 0);
    expect("10 low: task_switch low priority=9\n10 low: task_suspend low\n"
           "10 IDLE: task_switch IDLE\n20 high: task_switch high priority=5\n"
           "20 high: task_ready low\n20 low: task_switch low priority=9\n20 low: task_yield\n");
}

static void an_earlier_thread_at_an_address_does_not_get_the_later_ones_name(void **state)
{
    (void)state;
    tracex_put(&tx, 101, HIGH, 0, 0, 0);
    tracex_put(&tx, 100, HIGH, 5, 0, 512);
    tracex_put(&tx, USER + 1, HIGH, 2, 3, 4);
    expect_part(
        "10 low: task_delete 0x00000200\n20 low: task_create high priority=5 stack_size=512\n"
        "30 low: user_event high code=4097 word0=512 word1=2 word2=3 word3=4\n");
}

static void a_lock_older_than_the_ring_is_known_by_who_waits_for_it(void **state)
{
    (void)state;
    tracex_put(&tx, MUTEX_GET, LOCK, TX_FOREVER, HIGH, 1);
    tracex_put(&tx, SUSPEND, LOW, ON_MUTEX, 0, HIGH);
    tracex_run(&tx, HIGH);
    tracex_put(&tx, MUTEX_GET, 0x900, TX_FOREVER, LOW, 1);
    tracex_put(&tx, SUSPEND, HIGH, ON_MUTEX, 0, 0);
    struct outcome why = run_command("why --json -", tx.bytes.items, tx.bytes.count);
    assert_contains(why.results, "\"kind\":\"deadlock\",\"severity\":\"problem\"");
    outcome_free(&why);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(inheritance_switches_to_no_thread_that_did_not_run),
        TEST(a_mutex_is_its_owners_alone),
        TEST(a_full_queue_blocks_its_sender_and_stays_full),
        TEST(a_queue_of_unknown_size_has_a_result_only_where_one_shows),
        TEST(a_wait_times_out_though_a_timer_has_just_set_other_flags),
        TEST(an_allocation_that_waits_has_not_failed),
        TEST(interrupts_nest_whether_or_not_they_are_marked),
        TEST(a_core_that_another_wakes_is_idle_until_its_next_record),
        TEST(an_earlier_thread_at_an_address_does_not_get_the_later_ones_name),
        TEST(a_lock_older_than_the_ring_is_known_by_who_waits_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The sorter, with limits so small that it must spill, and merge in several passes. */
#include "decode/order/sorter.h"

#include <string.h>

#include "support/allocation.h"
#include "support/testing.h"

/* Three of these make an event that is larger than what a merge reads at once. */
enum { LONG_TEXT = 30000 };

struct checker {
    struct sink sink;
    size_t count;
    uint64_t last_time, last_serial;
};

static size_t text_of(uint64_t serial, char *text)
{
    size_t length = serial % 997 == 500 ? LONG_TEXT : (size_t)(serial % 40);
    memset(text, 'a' + (int)(serial % 26), length);
    text[length] = '\0';
    return length;
}

/* Every event carries its place in the input, and texts that follow from that. */
static void check(struct sink *sink, const struct trc_event *events, size_t count)
{
    static char text[LONG_TEXT + 1];
    struct checker *checker = CONTAINER_OF(sink, struct checker, sink);
    for (const struct trc_event *event = events; event < events + count; event++) {
        uint64_t serial = event_number(event, TRC_KEY_NUMBER, 0);
        size_t length = text_of(serial, text);
        assert_string_equal(event_arg(event, TRC_KEY_FILE)->value.text, text);
        assert_int_equal(event->message != NULL, serial % 3 == 0);
        if (event->message) {
            assert_int_equal(event->message->length, MIN(length, 30));
            assert_memory_equal(event->message->text, text, event->message->length);
        }
        if (event->flags & TRC_HAS_TICKS) {
            assert_true(event->ticks > checker->last_time ||
                        (event->ticks == checker->last_time && serial > checker->last_serial));
            checker->last_time = event->ticks;
        } else {
            assert_int_equal(event->ticks, 0);
            assert_int_equal(serial, checker->last_serial + 1);
        }
        checker->last_serial = serial;
        checker->count++;
    }
}

static void add_events(struct trace *trace, size_t count)
{
    static char text[LONG_TEXT + 1];
    uint64_t seed = count;
    for (uint64_t serial = 1; serial <= count && job_ok(trace->job); serial++) {
        struct trc_event *event = trace_add_event(trace, TRC_FROM_FXT, TRC_INSTANT);
        if (serial % 50) {
            event_set_ticks(event, 1 + random_below(&seed, 300));
            event->ns = event->ticks / 3;
            event->flags |= TRC_HAS_NS;
        }
        size_t length = text_of(serial, text);
        event_add(trace, event, TRC_KEY_NUMBER, TRC_ARG_UNSIGNED, serial);
        event_add_text(trace, event, TRC_KEY_FUNCTION, text, length);
        event_add_text(trace, event, TRC_KEY_STATE, text, length);
        event_add_text(trace, event, TRC_KEY_FILE, text, length);
        if (serial % 3 == 0)
            event_set_message(trace, event, text, MIN(length, 30), 0, 0);
    }
}

static enum trc_status sort(struct sorter_limits limits, size_t count)
{
    struct trc_host host = {0};
    struct job job = {.host = &host};
    struct checker checker = {{.consume = check}};
    struct trace *trace = trace_new(&job);
    trace->sink = &checker.sink;
    allocation_failure_arm(true);
    struct sorter *sorter = sorter_open(trace, limits);
    if (sorter) {
        add_events(trace, count);
        assert_int_equal(checker.count, 0);
        sorter_release(sorter);
    }
    allocation_failure_arm(false);
    sorter_close(sorter);
    trace_free(trace);
    if (job_ok(&job))
        assert_int_equal(checker.count, count);
    return job.status;
}

static void sorts_stably_in_memory(void **state)
{
    (void)state;
    assert_int_equal(sort(SORTER_USUAL_LIMITS, 0), TRC_DONE);
    assert_int_equal(sort(SORTER_USUAL_LIMITS, 1), TRC_DONE);
    assert_int_equal(sort(SORTER_USUAL_LIMITS, 5000), TRC_DONE);
}

static void sorts_stably_through_many_runs_on_disk(void **state)
{
    (void)state;
    assert_int_equal(sort((struct sorter_limits){256 * KIB, 128}, 20000), TRC_DONE);
    assert_int_equal(sort((struct sorter_limits){2 * KIB, 7}, 5000), TRC_DONE);
    assert_int_equal(sort((struct sorter_limits){1, 2}, 600), TRC_DONE);
}

static void any_failed_allocation_is_an_error(void **state)
{
    (void)state;
    for (size_t index = 0;; index++) {
        allocation_failure_plan(index);
        enum trc_status status = sort((struct sorter_limits){KIB, 2}, 40);
        bool failed = allocation_failure_happened();
        allocation_failure_plan(SIZE_MAX);
        assert_int_equal(status != TRC_DONE, failed);
        if (!failed)
            return;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_stably_in_memory),
        cmocka_unit_test(sorts_stably_through_many_runs_on_disk),
        cmocka_unit_test(any_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

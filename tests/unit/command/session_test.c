/* The public API, as a host meets it. */
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define DUMP TEST_DATA "/classic/basic.bin"

static void never_answer(void *user, int channel, const char *text, size_t length,
                         int *status) /* NOLINT(readability-non-const-parameter) */
{
    (void)channel;
    (void)text;
    (void)length;
    assert_int_equal(*status, TRC_CANCELLED);
    ++*(int *)user;
}

static void a_callback_that_does_not_complete_cancels_the_command(void **state)
{
    (void)state;
    int calls = 0;
    struct trc_session *session = trc_session_new(
        &(struct trc_host){.size = sizeof(struct trc_host), .user = &calls, .write = never_answer});
    assert_int_equal(trc_run(session, 3, (const char *[]){"events", DUMP, "--json"}),
                     TRC_EXIT_ERROR);
    assert_int_equal(trc_session_status(session), TRC_CANCELLED);
    assert_int_equal(calls, 1);
    trc_session_free(session);
}

static void a_host_built_for_a_smaller_structure_is_read_no_further(void **state)
{
    (void)state;
    int calls = 0;
    struct trc_session *session = trc_session_new(&(struct trc_host){
        .size = offsetof(struct trc_host, write), .user = &calls, .write = never_answer});
    assert_int_equal(trc_run(session, 2, (const char *[]){"info", DUMP}), TRC_EXIT_DONE);
    assert_int_equal(calls, 0);
    trc_session_free(session);
}

static void check_logs(void *user, const struct trc_batch *batch, int *status)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct trc_event *event = trc_batch_event(batch, i);
        char cut[4];
        uint64_t ns = 0;
        assert_string_equal(trc_name_text(batch, event->kind), "log");
        assert_true(trc_event_message(batch, event, cut, sizeof cut) > strlen(cut));
        assert_true(trc_event_ns(batch, event, &ns) && ns == event->ticks * 40);
        assert_null(trc_event_arg(event, TRC_KEY_PORT));
    }
    assert_null(trc_batch_event(batch, batch->count));
    assert_null(trc_name_text(batch, UINT32_MAX));
    *(size_t *)user += batch->count;
    *status = TRC_DONE;
}

static void reading_gives_the_filtered_events_in_batches(void **state)
{
    (void)state;
    size_t count = 0;
    struct trc_session *session = trc_session_new(NULL);
    assert_int_equal(
        trc_read(session, 3, (const char *[]){DUMP, "--kind=log", "--last=5"}, check_logs, &count),
        TRC_DONE);
    assert_int_equal(count, 5);
    assert_int_equal(trc_read(session, 1, (const char *[]){"missing.bin"}, check_logs, &count),
                     TRC_IO_FAILED);
    assert_contains(trc_session_error(session), "missing.bin");
    trc_session_free(session);
}

static void live_input_is_refused_by_commands_that_cannot_take_it(void **state)
{
    (void)state;
    struct outcome outcome = run_in_pieces("path", "", 0, 1, 1);
    assert_contains(outcome.error, "does not read a stream");
    outcome_free(&outcome);
    outcome = run_in_pieces("events file.bin", "", 0, 1, 1);
    assert_contains(outcome.error, "leave out 'file.bin'");
    outcome_free(&outcome);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    struct bytes dump = read_test_data("classic/wrapped_cut_xps.bin");
    assert_survives_failed_allocations("events - --csv --kind task_* --since -1ms --last 3",
                                       dump.items, dump.count);
    assert_survives_failed_allocations("info -", dump.items, dump.count);
    assert_survives_failed_allocations("events --help", NULL, 0);
    free(dump.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callback_that_does_not_complete_cancels_the_command),
        cmocka_unit_test(a_host_built_for_a_smaller_structure_is_read_no_further),
        cmocka_unit_test(reading_gives_the_filtered_events_in_batches),
        cmocka_unit_test(live_input_is_refused_by_commands_that_cannot_take_it),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

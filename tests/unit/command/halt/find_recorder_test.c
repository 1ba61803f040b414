/* Finding the target's recorder, and the line that says why there is none. */
#include <stdlib.h>
#include <string.h>

#include "command/halt/mock_target.h"
#include "command/session.h"
#include "decode/classic/classic_encoder.h"
#include "support/allocation.h"

static int set_up(void **state)
{
    *state = mock_target_new();
    return 0;
}

static int tear_down(void **state)
{
    mock_target_free(*state);
    return 0;
}

/* Returns its size. */
static size_t load(struct mock_target *target, const char *path)
{
    struct bytes dump = read_test_data(path);
    struct job job;
    job_init(&job, &target->session->host);
    struct recorder_search search = {.job = &job};
    assert_true(recorder_search_feed(&search, dump.items, dump.count));
    mock_target_load(target, search.found.bytes);
    size_t size = search.found.bytes.count;
    recorder_search_free(&search);
    free(dump.items);
    return size;
}

static void assert_fails(struct mock_target *target, const char *line, int status,
                         const char *words)
{
    assert_contains(mock_target_run(target, line), words);
    assert_int_equal(trc_session_status(target->session), status);
}

static void the_pointer_leads_to_a_summary_and_the_last_events(void **state)
{
    struct mock_target *target = *state;
    target->big_endian = true;
    size_t size = load(target, "classic/big_endian.bin");
    const char *text = mock_target_run(target, "snapshot --last 3");
    assert_contains(text, "TraceRecorder classic snapshot v7 at 0x20007f00, FreeRTOS, ");
    assert_contains(text, " events over ");
    assert_contains(text, "\n\nNo problem found in ");
    assert_int_equal(count_occurrences(text, "\n"), 2 + 1 + 1 + 3 + 2);
    assert_int_equal(target->bytes_read, 4 + size);
    assert_int_equal(target->reads, 3);
}

static void the_recorders_error_comes_first(void **state)
{
    load(*state, "classic/error_task_handles.bin");
    const char *text = mock_target_run(*state, "snapshot");
    assert_ptr_equal(strstr(text, "The recorder reports an error: Not enough TASK"), text);
}

static void without_the_symbol_the_writable_sections_are_searched_once(void **state)
{
    struct mock_target *target = *state;
    target->symbol = NULL;
    size_t size = load(target, "series/ringbuffer/01.bin");
    mock_target_check_snapshot(target, size);
    mock_target_check_snapshot(target, size);
    assert_int_equal(target->bytes_read, size);
    assert_lacks(mock_target_run(target, "snapshot"), "earlier run");
}

static void a_recorder_may_lie_across_two_sections(void **state)
{
    struct mock_target *target = *state;
    target->symbol = NULL;
    target->sections[1] = target->sections[0];
    target->sections[1].length = MOCK_RECORDER + 6 - MOCK_RAM;
    target->sections[0].address = MOCK_RECORDER + 6;
    target->sections[0].length = 0x4000;
    mock_target_check_snapshot(target, load(target, "classic/basic.bin"));
}

static void a_range_is_taken_as_people_write_it(void **state)
{
    struct mock_target *target = *state;
    target->symbol = NULL;
    target->sections[0].length = 0;
    load(target, "classic/basic.bin");
    assert_fails(target, "snapshot", TRC_NOT_FOUND, "--range");
    assert_contains(mock_target_run(target, "snapshot --range 0x2000_0000,1M"), "at 0x20007f00");
    assert_contains(mock_target_run(target, "snapshot --range 0x20007000+0x5000"), "at 0x20007f00");
    assert_contains(mock_target_run(target, "snapshot --range 0x20007000..0x20010000"),
                    "at 0x20007f00");
    assert_fails(target, "snapshot --range 0x20000000", TRC_BAD_USAGE, "ADDRESS,SIZE");
    assert_fails(target, "snapshot --range 9..3", TRC_BAD_USAGE, "ADDRESS,SIZE");
    assert_fails(target, "snapshot --range 0xffffffffffffffff,2", TRC_BAD_USAGE, "ADDRESS,SIZE");
}

static void a_range_that_cuts_the_recorder_still_gives_all_of_it(void **state)
{
    struct mock_target *target = *state;
    target->symbol = NULL;
    load(target, "classic/basic.bin");
    const char *text = mock_target_run(target, "events --range 0x20007f00,2K --strict --kind log");
    assert_contains(text, "flush");
    assert_int_equal(trc_session_status(target->session), TRC_DONE);
}

static void a_ring_that_outlives_its_pointer_may_be_from_an_earlier_run(void **state)
{
    load(*state, "classic/basic.bin");
    mock_target_point_at(*state, 0);
    assert_contains(mock_target_run(*state, "snapshot"), "possibly from an earlier run");
    mock_target_point_at(*state, MOCK_RECORDER);
    assert_lacks(mock_target_run(*state, "snapshot"), "earlier run");
}

static void a_null_pointer_and_no_ring_is_not_yet_initialised(void **state)
{
    assert_fails(*state, "snapshot", TRC_BAD_INPUT,
                 "not yet initialised (RecorderDataPtr is null)");
}

static void peripherals_are_never_read(void **state)
{
    struct mock_target *target = *state;
    target->sections[1] = (struct trc_section){sizeof(struct trc_section), 0x40020000, 0x400, 1};
    mock_target_point_at(target, 0x40011004);
    assert_fails(target, "snapshot", TRC_BAD_INPUT, "RecorderDataPtr is 0x40011004");
    assert_int_equal(target->highest_read, MOCK_RAM + MOCK_RAM_SIZE);
}

static void firmware_that_streams_is_told_from_firmware_with_no_recorder(void **state)
{
    struct mock_target *target = *state;
    target->symbol = "pxTraceRecorderData";
    assert_fails(target, "snapshot", TRC_NOT_FOUND, "streams its trace");
    target->symbol = "main";
    assert_fails(target, "snapshot", TRC_NOT_FOUND, "no recorder in the target");
}

static void unreadable_memory_is_named_whether_it_fails_or_gives_zeros(void **state)
{
    struct mock_target *target = *state;
    mock_target_point_at(target, 0x30000000);
    assert_fails(target, "snapshot", TRC_IO_FAILED, "cannot read the recorder, at 0x30000000");
    target->gives_zeros = true;
    assert_fails(target, "snapshot", TRC_IO_FAILED, "at 0x30000000 reads as zeros");

    target->symbol = NULL;
    assert_fails(target, "snapshot --range 0x30000000,64K", TRC_IO_FAILED, "range reads as zeros");
    target->gives_zeros = false;
    assert_fails(target, "snapshot --range 0x30000000,64K", TRC_IO_FAILED, "range is unreadable");
}

static void a_damaged_size_is_refused_without_reading_it(void **state)
{
    struct mock_target *target = *state;
    target->gives_zeros = true;
    target->sections[0].length = 4;
    load(target, "classic/basic.bin");
    for (unsigned top_byte = 0x0C; top_byte <= 0xFF; top_byte += 0xF0) {
        target->ram[MOCK_RECORDER - MOCK_RAM + 19] = (uint8_t)top_byte;
        assert_fails(target, "snapshot", TRC_BAD_INPUT, "is damaged");
        assert_in_range(target->bytes_read, 1, 1000);
    }
}

static void a_search_ends_at_its_limit(void **state)
{
    struct mock_target *target = *state;
    target->symbol = NULL;
    target->gives_zeros = true;
    target->sections[0].length = UINT32_C(0x1F000000);
    assert_fails(target, "snapshot", TRC_NOT_FOUND, "the first 64 MiB were searched");
    assert_int_equal(target->bytes_read, 64 * MIB);
}

static void all_gives_every_event_that_the_session_has_seen(void **state)
{
    struct mock_target *target = *state;
    char path[] = "series/classic/0N.bin";
    for (int number = 1; number <= 8; number++) {
        path[strlen("series/classic/0")] = (char)('0' + number);
        mock_target_check_snapshot(target, load(target, path));
    }
    struct outcome folder = run_command("events --json " TEST_DATA "/series/classic", "", 0);
    assert_string_equal(mock_target_run(target, "events --json --all"), folder.results);
    outcome_free(&folder);

    load(target, "series/classic/01.bin");
    assert_int_equal(
        count_occurrences(mock_target_run(target, "events --all --json"), "\"restart\""), 1);
    load(target, "classic/deadlock.bin");
    assert_lacks(mock_target_run(target, "events --all"), "Sensor");
}

static void a_history_that_is_cut_says_so(void **state)
{
    struct mock_target *target = *state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 15000});
    for (size_t size = 0; size <= 64 * MIB; size += encoder.bytes.count) {
        encoder.now++;
        classic_call(&encoder, 0x02, 1);
        mock_target_load(target, encoder.bytes);
        mock_target_check_snapshot(target, encoder.bytes.count);
    }
    assert_contains(mock_target_run(target, "info --all"), "the history is limited to 64 MiB");
    free(encoder.bytes.items);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    bool has_failed = true;
    for (size_t index = 0; has_failed; index++) {
        struct mock_target *target = mock_target_new();
        target->symbol = NULL;
        allocation_failure_plan(index);
        for (int stop = 0; stop < 2; stop++) {
            load(target, stop ? "series/classic/02.bin" : "series/classic/01.bin");
            bool had_failed = allocation_failure_happened();
            allocation_failure_arm(true);
            mock_target_run(target, "info --all");
            allocation_failure_arm(false);
            has_failed = allocation_failure_happened();
            assert_int_equal(trc_session_status(target->session),
                             has_failed && !had_failed ? TRC_NO_MEMORY : TRC_DONE);
        }
        mock_target_free(target);
    }
    allocation_failure_plan(SIZE_MAX);
}

#define TARGET_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TARGET_TEST(the_pointer_leads_to_a_summary_and_the_last_events),
        TARGET_TEST(the_recorders_error_comes_first),
        TARGET_TEST(without_the_symbol_the_writable_sections_are_searched_once),
        TARGET_TEST(a_recorder_may_lie_across_two_sections),
        TARGET_TEST(a_range_is_taken_as_people_write_it),
        TARGET_TEST(a_range_that_cuts_the_recorder_still_gives_all_of_it),
        TARGET_TEST(a_ring_that_outlives_its_pointer_may_be_from_an_earlier_run),
        TARGET_TEST(a_null_pointer_and_no_ring_is_not_yet_initialised),
        TARGET_TEST(peripherals_are_never_read),
        TARGET_TEST(firmware_that_streams_is_told_from_firmware_with_no_recorder),
        TARGET_TEST(unreadable_memory_is_named_whether_it_fails_or_gives_zeros),
        TARGET_TEST(a_damaged_size_is_refused_without_reading_it),
        TARGET_TEST(a_search_ends_at_its_limit),
        TARGET_TEST(all_gives_every_event_that_the_session_has_seen),
        TARGET_TEST(a_history_that_is_cut_says_so),
        TARGET_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

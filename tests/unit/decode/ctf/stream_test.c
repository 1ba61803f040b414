/* Where records begin and end, and what their stamps mean. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/ctf/ctf_encoder.h"

enum { COUNT = 120 };

static const uint8_t zeros[2000];

static char *transcribe_workload(struct ctf_dialect dialect)
{
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, dialect, "");
    ctf_put_workload(&encoder, 1, COUNT * 4, NULL);
    char *text = ctf_transcribe(&encoder, encoder.bytes.count);
    ctf_encoder_free(&encoder);
    return text;
}

static void expect_part(const struct ctf_encoder *encoder, const char *part)
{
    char *text = ctf_transcribe(encoder, encoder->bytes.count);
    assert_contains(text, part);
    free(text);
}

static void headers_ids_and_byte_order_change_nothing(void **state)
{
    (void)state;
    char *wanted = transcribe_workload(ctf_new_dialect);
    assert_true(count_occurrences(wanted, "\n") > COUNT);
    const struct ctf_dialect others[] = {ctf_old_dialect, {4, 2, 0x300}, {4, 1, 0x41, true}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char *found = transcribe_workload(others[i]);
        assert_string_equal(found, wanted);
        free(found);
    }
    free(wanted);
}

static void cutting_the_input_anywhere_changes_nothing(void **state)
{
    (void)state;
    for (size_t seed = 1; seed <= 24; seed++) {
        struct ctf_encoder encoder;
        ctf_encoder_init(&encoder, seed % 2 ? ctf_old_dialect : ctf_new_dialect, "");
        ctf_put_workload(&encoder, seed, COUNT, NULL);
        put_bytes(&encoder.bytes, zeros, seed % 3 * 700);
        size_t skip = seed % 4 ? 0 : seed;
        const uint8_t *bytes = encoder.bytes.items + skip;
        size_t length = encoder.bytes.count - skip;
        struct outcome whole = run_command(ctf_command(&encoder, "events --json -"), bytes, length);
        struct outcome pieces = run_in_pieces(ctf_command(&encoder, "events --json"), bytes, length,
                                              seed, seed % 5 ? 3 * seed : 1);
        assert_true(count_occurrences(whole.results, "\n") > COUNT / 2);
        assert_string_equal(pieces.results, whole.results);
        outcome_free(&whole);
        outcome_free(&pieces);
        ctf_encoder_free(&encoder);
    }
}

static void a_stream_that_ends_anywhere_keeps_its_whole_records(void **state)
{
    (void)state;
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    for (int i = 0; i < 6; i++)
        ctf_put(&encoder, "named_event", "n", i, 1);
    size_t size = encoder.bytes.count / 6;
    for (size_t length = size; length <= encoder.bytes.count; length++) {
        char *text = ctf_transcribe(&encoder, length);
        assert_int_equal(count_occurrences(text, " log "), length / size);
        assert_int_equal(count_occurrences(text, "cut short"), length % size != 0);
        free(text);
    }
    ctf_encoder_free(&encoder);
}

static void a_stream_joined_at_any_byte_invents_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        struct ctf_encoder encoder;
        size_t ends[COUNT];
        ctf_encoder_init(&encoder, seed % 2 ? ctf_old_dialect : ctf_new_dialect, "");
        ctf_put_workload(&encoder, seed, COUNT, ends);
        for (size_t skip = 1, record = 0; skip < ends[12]; skip++) {
            record += skip > ends[record];
            struct outcome packets =
                run_command(ctf_command(&encoder, "packets --json -"), encoder.bytes.items + skip,
                            encoder.bytes.count - skip);
            char first[32];
            snprintf(first, sizeof first, "{\"offset\":%zu,", ends[record] - skip);
            assert_contains(packets.results, first);
            assert_int_equal(count_occurrences(packets.results, "\"code\""), COUNT - record - 1);
            outcome_free(&packets);
        }
        ctf_encoder_free(&encoder);
    }
}

static void zeros_are_the_end_whatever_follows_them(void **state)
{
    (void)state;
    struct ctf_encoder encoder;
    uint64_t seed = 5;
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    ctf_put_workload(&encoder, seed, COUNT, NULL);
    char *wanted = ctf_transcribe(&encoder, encoder.bytes.count);
    put_bytes(&encoder.bytes, zeros, 5);
    for (int i = 0; i < 500; i++)
        put_number(&encoder.bytes, random_next(&seed), 8, false);
    char *found = ctf_transcribe(&encoder, encoder.bytes.count);
    assert_string_equal(found, wanted);
    free(found);
    free(wanted);
    ctf_encoder_free(&encoder);
}

static void an_unknown_id_ends_a_file_and_not_a_live_stream(void **state)
{
    (void)state;
    for (uint8_t id = 0; id <= 1; id++) {
        struct ctf_encoder encoder;
        ctf_encoder_init(&encoder, ctf_old_dialect, "");
        for (int i = 0; i < 60; i++)
            ctf_put(&encoder, "named_event", "n", i, 1);
        encoder.bytes.items[20 * 33 + 4] = id;
        char *text = ctf_transcribe(&encoder, encoder.bytes.count);
        assert_int_equal(count_occurrences(text, " log "), 20);
        assert_contains(text, "damage offset=660 'unknown event id 0x0");
        free(text);

        struct outcome live = run_in_pieces(ctf_command(&encoder, "events --json"),
                                            encoder.bytes.items, encoder.bytes.count, 1, 9);
        assert_int_equal(count_occurrences(live.results, "\"log\""), 59);
        assert_int_equal(count_occurrences(live.results, "\"offset\":660"), 1);
        outcome_free(&live);

        struct outcome check =
            run_command(ctf_command(&encoder, "check -"), encoder.bytes.items, encoder.bytes.count);
        assert_int_equal(check.exit, TRC_EXIT_ERROR);
        outcome_free(&check);
        ctf_encoder_free(&encoder);
    }
}

static void metadata_with_another_header_is_refused(void **state)
{
    (void)state;
    const struct ctf_dialect dialects[] = {{4, 1, 0x10}, {4, 2, 0x10}, {8, 2, 0x10}};
    for (size_t i = 0; i < 9; i++) {
        struct ctf_encoder encoder;
        ctf_encoder_init(&encoder, dialects[i / 3], "");
        encoder.dialect = dialects[i % 3];
        ctf_put_workload(&encoder, 3, COUNT, NULL);
        expect_part(&encoder, i / 3 == i % 3 ? "task_switch" : "from another release of Zephyr");
        ctf_encoder_free(&encoder);
    }
}

static void records_with_no_stamp_have_no_time(void **state)
{
    (void)state;
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, (struct ctf_dialect){0, 1, 0x10}, "");
    for (int i = 0; i < 10; i++)
        ctf_put(&encoder, "thread_switched_in", 8, "main");
    expect_part(&encoder, "\nmain: task_switch main\n");
    ctf_encoder_free(&encoder);
}

static void expect_times(struct ctf_dialect dialect, const uint64_t *stamps, const char *wanted)
{
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, dialect, "");
    for (; *stamps; stamps++) {
        encoder.now = *stamps - 1;
        ctf_put(&encoder, "idle");
    }
    char *text = ctf_transcribe(&encoder, encoder.bytes.count);
    assert_string_equal(text, wanted);
    free(text);
    ctf_encoder_free(&encoder);
}

static void a_late_record_is_no_lap_and_a_long_silence_is(void **state)
{
    (void)state;
    expect_times(ctf_old_dialect, (uint64_t[]){900, 990, 950, 1000, 0},
                 "900 idle\n990 idle\n990 idle\n1000 idle\n");
    expect_times(ctf_old_dialect, (uint64_t[]){90000000, 90000001, 20000000, 90000002, 0},
                 "90000000 idle\n90000001 idle\n90000001 idle\n90000002 idle\n");
    expect_times(ctf_old_dialect, (uint64_t[]){90000000, 90000001, 20000000, 20000001, 0},
                 "90000000 idle\n90000001 idle\n4314967296 idle\n4314967297 idle\n");
    expect_times(ctf_new_dialect, (uint64_t[]){67000000000, 67000000001, 5, 6, 0},
                 "67000000000 idle\n67000000001 idle\n67000000006 idle\n67000000007 idle\n");
}

static void other_input_is_refused_and_an_empty_array_is_not(void **state)
{
    (void)state;
    struct ctf_encoder encoder;
    uint64_t seed = 9;
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    for (int i = 0; i < 8000; i++)
        put_number(&encoder.bytes, random_next(&seed), 8, false);
    expect_part(&encoder, "the input has no records that ");
    struct outcome empty = run_command(ctf_command(&encoder, "events -"), zeros, sizeof zeros);
    assert_int_equal(empty.exit, TRC_EXIT_DONE);
    assert_contains(empty.messages, "no records yet");
    outcome_free(&empty);
    ctf_encoder_free(&encoder);
}

static void it_survives_failed_allocations(void **state)
{
    (void)state;
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    ctf_put_workload(&encoder, 2, COUNT, NULL);
    assert_survives_failed_allocations(ctf_command(&encoder, "events -"), encoder.bytes.items,
                                       encoder.bytes.count);
    ctf_encoder_free(&encoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_ids_and_byte_order_change_nothing),
        cmocka_unit_test(cutting_the_input_anywhere_changes_nothing),
        cmocka_unit_test(a_stream_that_ends_anywhere_keeps_its_whole_records),
        cmocka_unit_test(a_stream_joined_at_any_byte_invents_nothing),
        cmocka_unit_test(zeros_are_the_end_whatever_follows_them),
        cmocka_unit_test(an_unknown_id_ends_a_file_and_not_a_live_stream),
        cmocka_unit_test(metadata_with_another_header_is_refused),
        cmocka_unit_test(records_with_no_stamp_have_no_time),
        cmocka_unit_test(a_late_record_is_no_lap_and_a_long_silence_is),
        cmocka_unit_test(other_input_is_refused_and_an_empty_array_is_not),
        cmocka_unit_test(it_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

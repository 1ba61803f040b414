/* Streams that are cut, damaged, or joined late. */
#include <stdlib.h>

#include "decode/psf/decoding.h"

/* The record that is hit, the one before it, and the few that it takes to be sure again. */
enum { NEAR_RECORDS = 4, RECORDS = 80 };

static struct psf_encoder busy_stream(uint64_t seed)
{
    struct psf_encoder encoder = psf_encoder_new();
    encoder.big_endian = seed % 4 == 1;
    encoder.word_size = seed % 4 == 2 ? 8 : 4;
    encoder.cores = seed % 4 == 3 ? 2 : 1;
    psf_name_activity(&encoder);
    psf_encode_start(&encoder);
    psf_encode_activity(&encoder, seed, RECORDS);
    return encoder;
}

/* The stream with `removed` bytes at `at` replaced by others. */
static struct decoding *decode_spliced(const struct bytes *bytes, size_t at, size_t removed,
                                       const uint8_t *added, size_t added_length)
{
    struct decoding *decoding = decoding_open();
    decoding_feed(decoding, bytes->items, at);
    if (added_length)
        decoding_feed(decoding, added, added_length);
    decoding_feed(decoding, bytes->items + at + removed, bytes->count - at - removed);
    psf_stream_finish(decoding->stream);
    return decoding;
}

static void a_stream_cut_anywhere_gives_its_whole_records(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct psf_encoder encoder = busy_stream(seed);
        struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
        size_t whole = 0, whole_end = encoder.records.items[0].offset;
        for (size_t length = 1; length < encoder.records.items[16].offset; length++) {
            if (length == encoder.records.items[whole + 1].offset)
                whole_end = encoder.records.items[++whole].offset;
            struct decoding *cut = decode_stream(encoder.bytes.items, length);
            const char *lines = decoding_lines(cut);
            assert_int_equal(count_missing_events(decoding_lines(sound), lines),
                             RECORDS + 1 - whole);
            if (length >= PSF_MAGIC_SIZE)
                assert_int_equal(count_occurrences(lines, " damage "), length != whole_end);
            decoding_free(cut);
        }
        decoding_free(sound);
        psf_encoder_free(&encoder);
    }
}

static void missing_or_added_bytes_lose_only_what_is_near(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct psf_encoder encoder = busy_stream(seed);
        uint64_t random = seed;
        uint8_t noise[200];
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (uint8_t)random_next(&random);
        size_t at = encoder.records.items[5 + random_below(&random, RECORDS - 20)].offset +
                    random_below(&random, 16);
        /* Whole words that go missing can leave a stream that is sound in every way. */
        size_t removed = seed % 3 ? 1 + 2 * random_below(&random, 6) : 0;
        size_t added = removed ? 0 : 1 + random_below(&random, sizeof noise);

        struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
        struct decoding *damaged = decode_spliced(&encoder.bytes, at, removed, noise, added);
        const char *lines = decoding_lines(damaged);
        assert_in_range(count_missing_events(decoding_lines(sound), lines), 0,
                        NEAR_RECORDS * encoder.cores);
        assert_contains(lines, " damage ");
        decoding_free(sound);
        decoding_free(damaged);
        psf_encoder_free(&encoder);
    }
}

static void a_damaged_stamp_does_not_shift_what_follows(void **state)
{
    (void)state;
    struct psf_encoder encoder = busy_stream(0);
    struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
    encoder.bytes.items[encoder.records.items[30].offset + 7] ^= 0x40;
    encoder.bytes.items[encoder.records.items[50].offset + 6] ^= 0x01;
    struct decoding *damaged = decode_stream(encoder.bytes.items, encoder.bytes.count);
    assert_int_equal(count_missing_events(decoding_lines(sound), decoding_lines(damaged)), 2);
    assert_contains(decoding_lines(damaged), "impossible time");
    assert_contains(decoding_lines(damaged), "lost - count=1\n");
    decoding_free(sound);
    decoding_free(damaged);
    psf_encoder_free(&encoder);
}

static void a_damaged_counter_is_not_taken_for_a_great_loss(void **state)
{
    (void)state;
    for (unsigned bit = 0; bit < 16; bit++) {
        struct psf_encoder encoder = busy_stream(0);
        encoder.bytes.items[encoder.records.items[30].offset + 2 + bit / 8] ^=
            (uint8_t)(1U << bit % 8);
        struct decoding *damaged = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_int_equal(count_occurrences(decoding_lines(damaged), " lost "), 1);
        assert_contains(decoding_lines(damaged), "lost - count=2\n");
        decoding_free(damaged);
        psf_encoder_free(&encoder);
    }
}

static void a_gap_costs_only_the_record_that_it_cuts(void **state)
{
    (void)state;
    struct psf_encoder encoder = busy_stream(0);
    struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
    for (size_t removed = 0; removed <= 4; removed += 4) {
        for (size_t at = encoder.records.items[20].offset; at < encoder.records.items[40].offset;
             at += 4) {
            struct decoding *decoding = decoding_open();
            decoding_feed(decoding, encoder.bytes.items, at);
            psf_stream_gap(decoding->stream);
            decoding_feed(decoding, encoder.bytes.items + at + removed,
                          encoder.bytes.count - at - removed);
            psf_stream_finish(decoding->stream);
            const char *lines = decoding_lines(decoding);
            assert_int_equal(count_missing_events(decoding_lines(sound), lines), removed / 4);
            assert_int_equal(count_occurrences(lines, " lost - count=1\n"), removed / 4);
            assert_lacks(lines, "damage");
            decoding_free(decoding);
        }
    }
    decoding_free(sound);
    psf_encoder_free(&encoder);
}

static void a_reset_at_any_byte_is_followed_by_the_whole_next_run(void **state)
{
    (void)state;
    struct psf_encoder encoder = busy_stream(0);
    for (size_t at = PSF_MAGIC_SIZE; at < encoder.records.items[20].offset; at++) {
        struct decoding *decoding = decoding_open();
        decoding_feed(decoding, encoder.bytes.items, at);
        decoding_feed(decoding, encoder.bytes.items, encoder.bytes.count);
        psf_stream_finish(decoding->stream);
        const char *run = decoding_lines(decoding);
        for (const char *later = run; (later = strstr(later, "trace_start")); later++)
            run = later;
        assert_int_equal(count_occurrences(run, "\n"), RECORDS + 1);
        assert_lacks(run, "damage");
        decoding_free(decoding);
    }
    psf_encoder_free(&encoder);
}

static void a_damaged_count_of_names_does_not_swallow_the_records(void **state)
{
    (void)state;
    enum { COUNT_AT = 60 };
    struct psf_encoder encoder = busy_stream(0);
    struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
    encoder.bytes.items[COUNT_AT + 1] = 0x40;
    struct decoding *damaged = decode_stream(encoder.bytes.items, encoder.bytes.count);
    assert_int_equal(count_missing_events(decoding_lines(sound), decoding_lines(damaged)), 0);
    assert_contains(decoding_lines(damaged), "the table of names is cut short");
    decoding_free(sound);
    decoding_free(damaged);
    psf_encoder_free(&encoder);
}

static void zeros_after_the_last_record_cost_no_event(void **state)
{
    (void)state;
    static const uint8_t zeros[1000];
    struct psf_encoder encoder = busy_stream(0);
    struct decoding *sound = decode_stream(encoder.bytes.items, encoder.bytes.count);
    struct decoding *padded =
        decode_spliced(&encoder.bytes, encoder.bytes.count, 0, zeros, sizeof zeros);
    assert_int_equal(count_missing_events(decoding_lines(sound), decoding_lines(padded)), 0);
    decoding_free(sound);
    decoding_free(padded);
    psf_encoder_free(&encoder);
}

static void a_stream_joined_late_says_how_to_get_a_header(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct psf_encoder encoder = busy_stream(seed);
        size_t joined = encoder.records.items[3].offset + 5;
        struct outcome outcome =
            run_command("events -", encoder.bytes.items + joined, encoder.bytes.count - joined);
        assert_contains(outcome.messages, "has no header");
        assert_contains(outcome.messages, "reset the target");
        assert_lacks(outcome.results, "task_switch");
        outcome_free(&outcome);

        psf_encode_start(&encoder);
        ENCODE(&encoder, 1, CODE_OS_TICK, 7);
        struct decoding *decoding =
            decode_stream(encoder.bytes.items + joined, encoder.bytes.count - joined);
        assert_contains(decoding_lines(decoding), "bytes before the first header");
        assert_contains(decoding_lines(decoding), "os_tick - count=7\n");
        assert_int_equal(decoding->trace->info.diagnosis, TRC_NO_NAME);
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

static void only_headers_and_runs_of_records_are_recognised(void **state)
{
    (void)state;
    struct psf_encoder encoder = busy_stream(0);
    struct bytes ring = psf_encode_ring(&encoder, 512, true), other = {0};
    assert_int_equal(psf_recognise(encoder.bytes.items, 2), MATCH_TOO_SHORT);
    assert_int_equal(psf_recognise(encoder.bytes.items, 4), MATCH_MAGIC);
    assert_int_equal(psf_recognise((const uint8_t *)"Hi", 2), MATCH_NO);
    assert_int_equal(psf_recognise(ring.items, ring.count), MATCH_NO);

    for (uint64_t i = 0; i < 100; i++)
        put_number(&other, i << 16 | 0x0B, 8, false);
    assert_int_equal(psf_recognise(other.items, other.count), MATCH_NO);
    put_bytes(&other, encoder.bytes.items, encoder.records.items[0].offset);
    assert_int_equal(psf_recognise(other.items, other.count), MATCH_STRUCTURE);
    free(ring.items);
    free(other.items);
    psf_encoder_free(&encoder);
}

static void a_header_that_cannot_be_used_is_explained(void **state)
{
    (void)state;
    static const struct {
        size_t at;
        uint8_t value;
        const char *says;
    } faults[] = {
        {4, 1, "version 1 of"},        {4, 15, "version 15 of"},      {5, 1, "header is damaged"},
        {12, 0, "header is damaged"},  {12, 17, "header is damaged"}, {32, 7, "header is damaged"},
        {63, 1, "header is damaged"},  {64, 0, "header is damaged"},  {66, 1, "header is damaged"},
        {68, 99, "header is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct psf_encoder encoder = busy_stream(0);
        encoder.bytes.items[faults[i].at] = faults[i].value;
        struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_contains(decoding_messages(decoding), faults[i].says);
        assert_lacks(decoding_lines(decoding), "task_switch");
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_cut_anywhere_gives_its_whole_records),
        cmocka_unit_test(missing_or_added_bytes_lose_only_what_is_near),
        cmocka_unit_test(a_damaged_stamp_does_not_shift_what_follows),
        cmocka_unit_test(a_damaged_counter_is_not_taken_for_a_great_loss),
        cmocka_unit_test(a_gap_costs_only_the_record_that_it_cuts),
        cmocka_unit_test(a_reset_at_any_byte_is_followed_by_the_whole_next_run),
        cmocka_unit_test(a_damaged_count_of_names_does_not_swallow_the_records),
        cmocka_unit_test(zeros_after_the_last_record_cost_no_event),
        cmocka_unit_test(a_stream_joined_late_says_how_to_get_a_header),
        cmocka_unit_test(only_headers_and_runs_of_records_are_recognised),
        cmocka_unit_test(a_header_that_cannot_be_used_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

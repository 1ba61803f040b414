/* The ring and its timer: wrapped, cut, damaged, and dumped again and again. */
#include <stdlib.h>
#include <string.h>

#include "decode/classic/transcript.h"
#include "decode/join/joiner.h"
#include "decode/tracex/tracex_encoder.h"

enum { ROUNDS = 60, LARGE = 600, SMALL = 50, RECORD = 32, CURRENT_AT = 32 };

static void put_rounds(struct tracex_encoder *encoder, uint64_t *seed, size_t rounds)
{
    while (rounds--)
        tracex_put_round(encoder, seed);
}

static struct tracex_encoder workload(size_t slots, bool big_endian, uint32_t mask, int step)
{
    struct tracex_encoder encoder;
    uint64_t seed = 1;
    tracex_encoder_init(&encoder, slots, big_endian);
    encoder.mask = mask;
    encoder.step = step;
    encoder.now = step < 0 ? UINT32_MAX : 0;
    put_rounds(&encoder, &seed, ROUNDS);
    return encoder;
}

static struct transcript *transcribe(struct tracex_encoder encoder)
{
    struct transcript *transcript = transcript_new(true);
    transcript_decode(transcript, tracex_image(&encoder));
    free(encoder.bytes.items);
    return transcript;
}

static struct outcome run(const char *line, const struct tracex_encoder *encoder)
{
    return run_command(line, encoder->bytes.items, encoder->bytes.count);
}

static uint8_t *slot_of(const struct tracex_encoder *encoder, size_t number)
{
    size_t from_end = encoder->slots - number % encoder->slots;
    return encoder->bytes.items + encoder->bytes.count - from_end * RECORD;
}

static void byte_order_and_the_timers_width_and_direction_change_nothing(void **state)
{
    (void)state;
    struct transcript *wanted = transcribe(workload(LARGE, false, UINT32_MAX, 10));
    assert_int_equal(count_occurrences(transcript_text(wanted), "queue_receive queue ok"), ROUNDS);
    for (unsigned i = 1; i < 8; i++) {
        struct transcript *found =
            transcribe(workload(LARGE, i & 1, i & 2 ? 0xFFFF : UINT32_MAX, i & 4 ? -10 : 10));
        assert_string_equal(transcript_text(found), transcript_text(wanted));
        transcript_free(found);
    }
    transcript_free(wanted);
}

static void a_wrapped_ring_holds_the_end_of_the_run(void **state)
{
    (void)state;
    struct transcript *whole = transcribe(workload(LARGE, false, UINT32_MAX, 10));
    for (size_t slots = 20; slots < 40; slots++) {
        struct transcript *end = transcribe(workload(slots, false, UINT32_MAX, 10));
        assert_true(end->trace->info.wrapped);
        const char *all = transcript_text(whole);
        const char *last = strstr(transcript_text(end), "queue_receive queue blocked");
        assert_string_equal(all + strlen(all) - strlen(last), last);
        transcript_free(end);
    }
    transcript_free(whole);
}

static void a_record_that_the_halt_caught_half_written_is_left_out(void **state)
{
    (void)state;
    for (size_t slots = SMALL; slots <= LARGE; slots += LARGE - SMALL) {
        struct tracex_encoder encoder = workload(slots, false, UINT32_MAX, 10);
        uint8_t current[4];
        memcpy(current, encoder.bytes.items + CURRENT_AT, sizeof current);
        tracex_put(&encoder, 4242, 0, 0, 0, 0);
        memcpy(encoder.bytes.items + CURRENT_AT, current, sizeof current);
        struct transcript *found = transcribe(encoder);
        assert_lacks(transcript_text(found), "4242");
        assert_lacks(transcript_text(found), "damage");
        assert_int_equal(found->trace->info.wrapped, slots == SMALL);
        transcript_free(found);
    }
}

static void nanoseconds_of_the_linux_port_wrap_at_a_second(void **state)
{
    (void)state;
    struct tracex_encoder encoder;
    tracex_encoder_init(&encoder, SMALL, false);
    for (uint32_t i = 0; i < 5; i++) {
        encoder.now = (999999960 + 10 * i) % 1000000000 - 10;
        tracex_put(&encoder, 109, 0, LOW, 0, 0);
    }
    struct transcript *found = transcribe(encoder);
    assert_contains(transcript_text(found), "\n1000000000 low: task_yield");
    transcript_free(found);
}

static void a_timer_that_is_none_is_named(void **state)
{
    (void)state;
    for (int step = 0; step <= 1; step++) {
        struct tracex_encoder encoder;
        tracex_encoder_init(&encoder, SMALL, false);
        encoder.step = step;
        for (uint32_t i = 0; i < 10; i++) {
            tracex_run(&encoder, i % 2 ? LOW : HIGH);
            tracex_put(&encoder, 109, 0, i % 2 ? HIGH : LOW, 0, 0);
        }
        struct outcome why = run("why -", &encoder);
        assert_contains(why.messages, "TX_TRACE_TIME_SOURCE");
        outcome_free(&why);
        free(encoder.bytes.items);
    }
}

static void cutting_the_input_anywhere_changes_nothing(void **state)
{
    (void)state;
    struct tracex_encoder encoder = workload(SMALL, true, 0xFFFF, 10);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        /* It lies in other RAM, which has a false signature. */
        struct bytes memory = {0};
        uint64_t dice = seed;
        put_bytes(&memory, "....BTXT", 8);
        for (uint32_t i = random_below(&dice, 90); i; i--)
            put_number(&memory, random_next(&dice), 1, false);
        put_bytes(&memory, encoder.bytes.items, encoder.bytes.count);
        struct transcript *found = transcript_new(true), *wanted = transcript_new(true);
        struct recorder_search search;
        recorder_search_init(&search, &found->job, NULL);
        for (size_t at = 0, piece; at < memory.count; at += piece) {
            piece = 1 + random_below(&dice, (uint32_t)(seed * seed));
            piece = MIN(piece, memory.count - at);
            recorder_search_feed(&search, memory.items + at, piece);
        }
        assert_true(recorder_search_finish(&search));
        assert_string_equal(transcript_decode(found, search.found),
                            transcript_decode(wanted, tracex_image(&encoder)));
        recorder_search_free(&search);
        transcript_free(found);
        transcript_free(wanted);
        free(memory.items);
    }
    free(encoder.bytes.items);
}

static void a_dump_that_ends_anywhere_says_so(void **state)
{
    (void)state;
    struct tracex_encoder encoder = workload(12, false, UINT32_MAX, 10);
    for (size_t length = 48; length < encoder.bytes.count; length += 5) {
        struct outcome events = run_command("events -", encoder.bytes.items, length);
        assert_contains(events.messages, "cut short");
        assert_int_equal(count_occurrences(events.results, "damage"), 1);
        outcome_free(&events);
    }
    free(encoder.bytes.items);
}

static void overwritten_records_are_damage_and_the_rest_is_read(void **state)
{
    (void)state;
    struct tracex_encoder encoder = workload(LARGE, false, UINT32_MAX, 10);
    memset(slot_of(&encoder, 10), 0xEE, 3 * RECORD);
    struct outcome events = run("events -", &encoder);
    assert_int_equal(count_occurrences(events.results, "offset=704"), 1);
    assert_in_range(count_occurrences(events.results, "queue_send"), ROUNDS - 1, ROUNDS);
    outcome_free(&events);

    encoder.bytes.items[CURRENT_AT] ^= 1;
    events = run("events -", &encoder);
    assert_contains(events.messages, "the pointer to the next record is overwritten");
    outcome_free(&events);
    free(encoder.bytes.items);
}

/* Dumps a ring after each seeded number of rounds below `most`, and joins the dumps. */
static struct transcript *join_dumps(uint32_t mask, uint32_t most, uint64_t dice)
{
    struct tracex_encoder encoder;
    struct transcript *joined = transcript_new(true);
    struct joiner *joiner = joiner_new(joined->trace);
    uint64_t seed = 1;
    tracex_encoder_init(&encoder, SMALL, false);
    encoder.mask = mask;
    for (size_t left = ROUNDS, rounds = 1; left; rounds = random_below(&dice, most)) {
        rounds = MIN(rounds, left);
        left -= rounds;
        put_rounds(&encoder, &seed, rounds);
        struct recorder_image image = tracex_image(&encoder);
        joiner_add(joiner, &image);
    }
    joiner_free(joiner);
    free(encoder.bytes.items);
    return joined;
}

static void dumps_join_into_the_whole_run_or_say_what_is_lost(void **state)
{
    (void)state;
    struct transcript *whole = transcribe(workload(LARGE, false, UINT32_MAX, 10));
    for (uint64_t seed = 1; seed <= 10; seed++) {
        struct transcript *joined = join_dumps(seed % 2 ? 0xFFFF : UINT32_MAX, 6, seed);
        assert_string_equal(transcript_text(joined), transcript_text(whole));
        transcript_free(joined);
    }
    struct transcript *joined = join_dumps(UINT32_MAX, 40, 1);
    assert_contains(transcript_text(joined), "overwritten between two dumps");
    assert_lacks(transcript_text(joined), "restart");
    assert_int_equal(joined->trace->last_ticks, whole->trace->last_ticks);
    transcript_free(joined);
    transcript_free(whole);
}

static void a_ring_that_begins_again_is_a_restart(void **state)
{
    (void)state;
    struct tracex_encoder first = workload(SMALL, false, UINT32_MAX, 10), second;
    uint64_t seed = 2;
    tracex_encoder_init(&second, SMALL, false);
    put_rounds(&second, &seed, 1);
    struct recorder_image earlier = tracex_image(&first), later = tracex_image(&second);
    struct transcript *news = transcript_new(true);
    recorder_image_decode_since(&earlier, &later, news->trace);
    assert_contains(transcript_text(news), " restart ");
    assert_int_equal(count_occurrences(transcript_text(news), "queue_send"), 1);
    transcript_free(news);
    free(first.bytes.items);
    free(second.bytes.items);
}

static void it_survives_failed_allocations(void **state)
{
    (void)state;
    struct tracex_encoder encoder = workload(SMALL, false, UINT32_MAX, 10);
    assert_survives_failed_allocations("events -", encoder.bytes.items, encoder.bytes.count);
    free(encoder.bytes.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(byte_order_and_the_timers_width_and_direction_change_nothing),
        cmocka_unit_test(a_wrapped_ring_holds_the_end_of_the_run),
        cmocka_unit_test(a_record_that_the_halt_caught_half_written_is_left_out),
        cmocka_unit_test(nanoseconds_of_the_linux_port_wrap_at_a_second),
        cmocka_unit_test(a_timer_that_is_none_is_named),
        cmocka_unit_test(cutting_the_input_anywhere_changes_nothing),
        cmocka_unit_test(a_dump_that_ends_anywhere_says_so),
        cmocka_unit_test(overwritten_records_are_damage_and_the_rest_is_read),
        cmocka_unit_test(dumps_join_into_the_whole_run_or_say_what_is_lost),
        cmocka_unit_test(a_ring_that_begins_again_is_a_restart),
        cmocka_unit_test(it_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

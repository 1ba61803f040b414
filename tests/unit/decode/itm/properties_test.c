/* What holds for any ITM stream, bare or framed, shown on seeded ones. */
#include <stdlib.h>
#include <string.h>

#include "decode/itm/encoder.h"
#include "decode/tpiu/formatter.h"

static const struct swo_decoding whole = {0};

static struct swo_stream typical(uint64_t seed, size_t count)
{
    struct swo_stream stream = {seed};
    swo_put_typical(&stream, count);
    return stream;
}

static void put_random(struct bytes *bytes, uint64_t *seed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(bytes, random_next(seed) >> 32, 1, false);
}

/* ITM on id 3, with padding, and with random bytes on id 2 if the seed is odd. */
static struct bytes framed(const struct bytes *itm, uint64_t seed)
{
    struct formatter formatter = {seed, seed % 3 == 1 ? 10 : 0, seed % 5 == 1 ? 5 : 0};
    bool has_other = seed % 2;
    for (size_t at = 0, part; at < itm->count; at += part) {
        part = 1 + random_below(&seed, 60);
        part = MIN(part, itm->count - at);
        formatter_add(&formatter, 3, itm->items + at, part);
        struct bytes other = {0};
        put_random(&other, &seed, has_other ? random_below(&seed, 40) : 0);
        formatter_add(&formatter, 2, other.items, other.count);
        free(other.items);
        formatter_add(&formatter, 0, (uint8_t[8]){0}, random_below(&seed, 8));
    }
    struct bytes frames = {0};
    formatter_write(&formatter, &frames);
    free(formatter.input.items);
    return frames;
}

static void assert_decodes_to(const struct bytes *bytes, struct swo_decoding decoding,
                              const struct swo_events *expected)
{
    struct swo_decoded decoded = swo_decode(bytes->items, bytes->count, decoding);
    assert_same_events(&decoded.events, expected);
    assert_int_equal(decoded.damage.count, 0);
    assert_false(decoded.has_diagnosis);
    swo_decoded_free(&decoded);
}

static void any_packets_come_back_in_any_pieces(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 120; seed++) {
        struct swo_stream stream = {seed};
        swo_put_anything(&stream, seed % 10 ? 2 * seed : 6000);
        struct swo_decoding forced = {{.format = "itm"}};
        assert_decodes_to(&stream.bytes, forced, &stream.events);
        forced.seed = seed;
        forced.most = seed % 4 ? seed : 1;
        assert_decodes_to(&stream.bytes, forced, &stream.events);
        swo_stream_free(&stream);
    }
}

static void frames_are_found_without_being_named(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 60; seed++) {
        struct swo_stream stream = typical(seed, 10 * seed);
        struct bytes frames = framed(&stream.bytes, seed);
        assert_decodes_to(&frames, whole, &stream.events);
        assert_decodes_to(&frames, (struct swo_decoding){.seed = seed, .most = seed},
                          &stream.events);
        free(frames.items);
        swo_stream_free(&stream);
    }
}

static void a_trickle_keeps_its_times_and_a_silence_its_events(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 30; seed++) {
        struct swo_stream stream = {seed};
        swo_put_timestamp(&stream, 1);
        swo_put_typical(&stream, 100);
        struct swo_decoding live = {.seed = seed, .most = seed, .is_hurried = true};
        live.options.format = "itm";
        assert_decodes_to(&stream.bytes, live, &stream.events);

        live.is_flushed = true;
        struct swo_decoded decoded = swo_decode(stream.bytes.items, stream.bytes.count, live);
        assert_int_equal(decoded.events.count, stream.events.count);
        assert_int_equal(swo_overlap(&decoded.events, &stream.events).front, stream.events.count);
        swo_decoded_free(&decoded);
        swo_stream_free(&stream);
    }
}

static void writes_that_are_only_tallied_leave_counts_and_times_as_they_were(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 20; seed++) {
        struct swo_stream stream = {seed};
        swo_put_anything(&stream, 500 * seed);
        struct outcome tallied =
            run_command("stats - --json", stream.bytes.items, stream.bytes.count);
        struct outcome built =
            run_command("stats - --json --slices", stream.bytes.items, stream.bytes.count);
        const char *rest = strstr(tallied.results, "\"tasks\"");
        assert_non_null(rest);
        assert_memory_equal(tallied.results, built.results, (size_t)(rest - tallied.results));
        outcome_free(&tallied);
        outcome_free(&built);
        swo_stream_free(&stream);
    }
}

static void a_capture_cut_anywhere_gives_its_whole_packets(void **state)
{
    (void)state;
    struct swo_stream stream = {7};
    swo_put_anything(&stream, 150);
    for (size_t length = 0, count = 0; length <= stream.bytes.count; length++) {
        while (count < stream.events.count && stream.events.items[count].end <= length)
            count++;
        struct swo_decoded decoded =
            swo_decode(stream.bytes.items, length, (struct swo_decoding){{.format = "itm"}});
        assert_int_equal(decoded.events.count, count);
        assert_int_equal(swo_overlap(&decoded.events, &stream.events).front, count);
        swo_decoded_free(&decoded);
    }
    swo_stream_free(&stream);
}

static void frames_joined_anywhere_find_their_step(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 96; seed++) {
        struct swo_stream stream = typical(seed, 200);
        struct bytes frames = framed(&stream.bytes, seed);
        size_t skip = 1 + seed / 6;
        struct swo_decoded decoded = swo_decode(frames.items + skip, frames.count - skip, whole);
        struct swo_overlap same = swo_overlap(&decoded.events, &stream.events);
        assert_in_range(stream.events.count - same.front - same.back, 0, 70);
        assert_in_range(decoded.events.count - same.front - same.back, 0, 4);
        swo_decoded_free(&decoded);
        free(frames.items);
        swo_stream_free(&stream);
    }
}

struct harm {
    size_t lost, invented;
    bool is_reported;
};

/* Also checks that the same harm is done however the input is cut. */
static struct harm harm_to(const struct bytes *bytes, const struct swo_events *expected,
                           uint64_t seed)
{
    struct swo_decoded decoded = swo_decode(bytes->items, bytes->count, whole);
    struct swo_decoded again =
        swo_decode(bytes->items, bytes->count,
                   (struct swo_decoding){.seed = seed, .most = (size_t)(1 + seed % 50)});
    assert_same_events(&again.events, &decoded.events);
    assert_same_events(&again.damage, &decoded.damage);
    struct swo_overlap same = swo_overlap(&decoded.events, expected);
    struct harm harm = {expected->count - same.front - same.back,
                        decoded.events.count - same.front - same.back, decoded.damage.count > 0};
    swo_decoded_free(&decoded);
    swo_decoded_free(&again);
    return harm;
}

static void remove_bytes(struct bytes *bytes, size_t at, size_t count)
{
    memmove(bytes->items + at, bytes->items + at + count, bytes->count - at - count);
    bytes->count -= count;
}

static void lost_bytes_cost_only_the_packets_near_them(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 200; seed++) {
        struct swo_stream stream = typical(seed, 150);
        remove_bytes(&stream.bytes, 600 + seed, 1 + seed % 5);
        struct harm harm = harm_to(&stream.bytes, &stream.events, seed);
        assert_in_range(harm.lost, 0, 24);
        assert_in_range(harm.invented, 0, 16);
        swo_stream_free(&stream);
    }
}

static void frames_that_lose_bytes_find_their_step_again(void **state)
{
    (void)state;
    size_t invented = 0;
    for (unsigned seed = 1; seed <= 120; seed++) {
        struct swo_stream stream = typical(seed, 400);
        struct bytes frames = framed(&stream.bytes, seed);
        remove_bytes(&frames, 1000 + 17 * seed, 1 + seed / 8 % 15);
        struct harm harm = harm_to(&frames, &stream.events, seed);
        assert_true(harm.is_reported);
        assert_in_range(harm.lost, 0, 256);
        assert_in_range(harm.invented, 0, 96);
        invented += harm.invented;
        free(frames.items);
        swo_stream_free(&stream);
    }
    assert_in_range(invented, 0, 4 * 120);
}

/* Percents of the right baud rate; 0 stands for random bytes. */
static const unsigned wrong_rates[] = {0, 10, 25, 50, 66, 80, 150, 200, 300, 400, 1050};

static void put_noise(struct bytes *bytes, uint64_t seed, size_t size)
{
    unsigned percent = wrong_rates[seed % COUNT_OF(wrong_rates)];
    size_t end = bytes->count + size;
    struct swo_stream sent = typical(seed, size * 20 / (percent ? percent : 100) + 10);
    if (percent)
        put_misread(bytes, &sent.bytes, percent);
    else
        put_random(bytes, &seed, size);
    bytes->count = MIN(bytes->count, end);
    swo_stream_free(&sent);
}

static void noise_is_diagnosed_and_gives_no_events(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 120; seed++) {
        struct bytes noise = {0};
        put_noise(&noise, seed, seed <= 24 ? 10000 : 300);
        struct swo_decoded decoded =
            swo_decode(noise.items, noise.count, (struct swo_decoding){{.format = "itm"}});
        assert_int_equal(decoded.events.count, 0);
        assert_true(decoded.has_diagnosis);
        swo_decoded_free(&decoded);
        free(noise.items);
    }
}

static void noise_before_between_or_after_packets_is_left_out(void **state)
{
    (void)state;
    size_t invented = 0;
    for (unsigned seed = 1; seed <= 180; seed++) {
        size_t place = seed / COUNT_OF(wrong_rates) % 3;
        struct swo_stream stream = typical(seed, place == 0 ? 0 : 60);
        put_noise(&stream.bytes, seed, seed % 5 ? 200 : 5000);
        swo_put_typical(&stream, place == 2 ? 0 : 60);
        struct harm harm = harm_to(&stream.bytes, &stream.events, seed);
        assert_true(harm.is_reported);
        assert_in_range(harm.lost, 0, 4);
        assert_in_range(harm.invented, 0, 24);
        invented += harm.invented;
        swo_stream_free(&stream);
    }
    assert_in_range(invented, 0, 90);
}

/* At this rate most bytes keep their place, so the packets are legal and their payloads wrong. */
static void a_baud_rate_that_is_a_quarter_off_is_diagnosed(void **state)
{
    (void)state;
    struct swo_stream sent = typical(1, 300);
    struct bytes noise = {0};
    put_misread(&noise, &sent.bytes, 125);
    struct swo_decoded decoded = swo_decode(noise.items, noise.count, whole);
    assert_true(decoded.has_diagnosis);
    swo_decoded_free(&decoded);
    free(noise.items);
    swo_stream_free(&sent);
}

static void a_formatter_may_be_switched_on_and_off(void **state)
{
    (void)state;
    struct swo_stream stream = typical(1, 2000), middle = typical(2, 2000);
    size_t first_count = stream.events.count;
    struct bytes frames = framed(&middle.bytes, 2);
    put_bytes(&stream.bytes, frames.items, frames.count);
    swo_put_typical(&stream, 2000);

    struct swo_decoded decoded = swo_decode(stream.bytes.items, stream.bytes.count, whole);
    struct swo_overlap same = swo_overlap(&decoded.events, &stream.events);
    assert_true(same.front >= first_count);
    assert_true(same.back > (stream.events.count - first_count) / 2);
    assert_true(decoded.events.count - same.front - same.back > middle.events.count / 2);
    swo_decoded_free(&decoded);
    free(frames.items);
    swo_stream_free(&middle);
    swo_stream_free(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_packets_come_back_in_any_pieces),
        cmocka_unit_test(frames_are_found_without_being_named),
        cmocka_unit_test(a_trickle_keeps_its_times_and_a_silence_its_events),
        cmocka_unit_test(writes_that_are_only_tallied_leave_counts_and_times_as_they_were),
        cmocka_unit_test(a_capture_cut_anywhere_gives_its_whole_packets),
        cmocka_unit_test(frames_joined_anywhere_find_their_step),
        cmocka_unit_test(lost_bytes_cost_only_the_packets_near_them),
        cmocka_unit_test(frames_that_lose_bytes_find_their_step_again),
        cmocka_unit_test(noise_is_diagnosed_and_gives_no_events),
        cmocka_unit_test(noise_before_between_or_after_packets_is_left_out),
        cmocka_unit_test(a_baud_rate_that_is_a_quarter_off_is_diagnosed),
        cmocka_unit_test(a_formatter_may_be_switched_on_and_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

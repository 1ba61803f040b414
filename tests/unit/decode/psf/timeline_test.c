/* Stamps of every type of timer, turned back into ticks. */
#include <stdlib.h>

#include "decode/psf/decoding.h"
#include "decode/psf/timeline.h"

enum { PERIOD = 1000 };

static void assert_ends_at(struct decoding *decoding, uint64_t ticks)
{
    assert_lacks(decoding_lines(decoding), "damage");
    assert_int_equal(decoding->trace->last_ticks, ticks);
    decoding_free(decoding);
}

static void every_timer_gives_the_ticks_since_it_started(void **state)
{
    (void)state;
    static const uint32_t longest_delay[] = {0, 4000000000, 4000000000, 250000, 250000, 999, 999};
    static const unsigned versions[] = {9, 12, 14};
    for (uint32_t type = PSF_TIMER_FREE_UP; type <= PSF_TIMER_CUSTOM_DOWN; type++) {
        for (size_t i = 0; i < COUNT_OF(versions); i++) {
            struct psf_encoder encoder = psf_encoder_new();
            uint64_t seed = type;
            encoder.version = versions[i];
            encoder.timer_type = type;
            encoder.period = PERIOD;
            encoder.ticks = encoder.version < 10 ? 7 : 5 * (uint64_t)longest_delay[type];
            psf_encode_start(&encoder);
            for (int record = 0; record < 200; record++)
                ENCODE(&encoder, random_below(&seed, longest_delay[type]), CODE_OS_TICK, 0);
            assert_ends_at(decode_stream(encoder.bytes.items, encoder.bytes.count), encoder.ticks);
            if (encoder.version >= 10) {
                struct bytes ring = psf_encode_ring(&encoder, 400, true);
                assert_ends_at(decode_ring(ring.items, ring.count), encoder.ticks);
                free(ring.items);
            }
            psf_encoder_free(&encoder);
        }
    }
}

static void a_stamp_overwritten_with_noise_adds_no_lap(void **state)
{
    (void)state;
    for (uint32_t type = PSF_TIMER_FREE_UP; type <= PSF_TIMER_CUSTOM_DOWN; type++) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.timer_type = type;
        encoder.period = PERIOD;
        psf_encode_start(&encoder);
        for (int record = 0; record < 60; record++)
            ENCODE(&encoder, 70, CODE_OS_TICK, 0);
        memset(encoder.bytes.items + encoder.records.items[20].offset + 4, 0x77, sizeof(uint32_t));
        struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_int_equal(count_occurrences(decoding_lines(decoding), "impossible time"), 1);
        assert_int_equal(decoding->trace->last_ticks, encoder.ticks);
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

static uint32_t systick(uint32_t tick, uint32_t phase)
{
    return tick << 24 | (PERIOD - 1 - phase);
}

static void a_reload_whose_tick_is_not_counted_yet_is_no_lap(void **state)
{
    (void)state;
    struct psf_clock clock = psf_clock_of(&(struct psf_timer){PSF_TIMER_OS_DOWN, PERIOD});
    struct psf_time time = psf_time_at(&clock, 5, systick(5, 990));
    assert_int_equal(psf_time_advance(&clock, &time, systick(5, 10)), 6010);
    assert_int_equal(psf_time_advance(&clock, &time, systick(5, 20)), 6020);
    assert_int_equal(psf_time_advance(&clock, &time, systick(6, 30)), 6030);
}

static void systick_before_the_scheduler_starts_is_time_zero(void **state)
{
    (void)state;
    struct psf_clock clock = psf_clock_of(&(struct psf_timer){PSF_TIMER_OS_DOWN, PERIOD});
    struct psf_time time = psf_time_at(&clock, 0, 0);
    assert_int_equal(psf_time_advance(&clock, &time, 0), 0);
    assert_int_equal(psf_time_advance(&clock, &time, systick(0, 40)), 40);
    assert_int_equal(psf_time_advance(&clock, &time, systick(0, 30)), 40);
    assert_int_equal(psf_time_advance(&clock, &time, systick(1, 5)), 1005);
}

static void systick_that_reaches_zero_later_is_the_end_of_its_period(void **state)
{
    (void)state;
    struct psf_clock clock = psf_clock_of(&(struct psf_timer){PSF_TIMER_OS_DOWN, PERIOD});
    struct psf_time time = psf_time_at(&clock, 255, systick(255, 0));
    assert_in_range(psf_time_advance(&clock, &time, systick(0, PERIOD - 1)), 256000, 256999);
    assert_int_equal(psf_time_advance(&clock, &time, systick(1, 5)), 257005);
}

static void a_period_read_before_systick_was_set_up_gives_way_to_the_tick_rate(void **state)
{
    (void)state;
    static const uint32_t stated[] = {0, 1, 2500, 1 << 24};
    for (size_t i = 0; i < COUNT_OF(stated); i++) {
        struct psf_timer timer = {PSF_TIMER_OS_DOWN, stated[i], 25000000, 1000};
        assert_int_equal(psf_clock_of(&timer).period, 25000);
    }
    assert_int_equal(psf_clock_of(&(struct psf_timer){PSF_TIMER_OS_DOWN, 33, 32768, 1000}).period,
                     33);
}

static void a_small_step_back_is_no_lap(void **state)
{
    (void)state;
    struct psf_clock clock = psf_clock_of(&(struct psf_timer){PSF_TIMER_FREE_UP});
    struct psf_time time = psf_time_at(&clock, 0, 500);
    assert_int_equal(psf_time_advance(&clock, &time, 490), 500);
    assert_int_equal(psf_time_advance(&clock, &time, 510), 510);
}

static void a_timer_that_states_no_period_takes_all_its_bits(void **state)
{
    (void)state;
    assert_int_equal(psf_clock_of(&(struct psf_timer){PSF_TIMER_CUSTOM_UP}).lap, UINT64_C(1) << 32);
    assert_int_equal(psf_clock_of(&(struct psf_timer){PSF_TIMER_OS_UP}).lap, UINT64_C(1) << 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_timer_gives_the_ticks_since_it_started),
        cmocka_unit_test(a_reload_whose_tick_is_not_counted_yet_is_no_lap),
        cmocka_unit_test(systick_before_the_scheduler_starts_is_time_zero),
        cmocka_unit_test(systick_that_reaches_zero_later_is_the_end_of_its_period),
        cmocka_unit_test(a_period_read_before_systick_was_set_up_gives_way_to_the_tick_rate),
        cmocka_unit_test(a_stamp_overwritten_with_noise_adds_no_lap),
        cmocka_unit_test(a_small_step_back_is_no_lap),
        cmocka_unit_test(a_timer_that_states_no_period_takes_all_its_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include "base/clock.h"

static void scaling_is_exact_where_the_product_overflows(void **state)
{
    (void)state;
    assert_true(ticks_to_ns(UINT64_C(3464529753073720), 2440000000) == UINT64_C(1419889243063000));
    assert_true(scale_exactly(UINT64_MAX - 1, UINT64_MAX - 2, UINT64_MAX) == UINT64_MAX - 3);
    assert_true(scale_exactly(UINT64_C(1) << 62, 3, (UINT64_C(1) << 63) + 1) == 1);
    assert_true(ticks_to_ns(UINT64_MAX, 1) == UINT64_MAX);
}

static void durations_have_three_figures_and_are_never_rounded_up(void **state)
{
    (void)state;
    assert_string_equal(duration_text(38299999, NS_PER_SECOND).text, "38.2 ms");
    assert_string_equal(duration_text(1005, NS_PER_SECOND).text, "1.00 us");
    assert_string_equal(duration_text(999, NS_PER_SECOND).text, "999 ns");
    assert_string_equal(duration_text(7200, 1).text, "7200 s");
    assert_string_equal(duration_text(12, 0).text, "12 ticks");
}

static void moments_count_from_their_origin_either_way(void **state)
{
    (void)state;
    assert_string_equal(moment_text(0, 1204, 1000000).text, "-1.204 ms");
    assert_string_equal(moment_text(12000346, 1, 1000000).text, "12.000345 s");
    assert_string_equal(moment_text(5, 5, 1000).text, "0.000 ms");
    assert_string_equal(moment_text(0, UINT64_MAX, 0).text, "-18446744073709551615 ticks");
}

static void frequencies_keep_every_digit(void **state)
{
    (void)state;
    assert_string_equal(frequency_text(25000000).text, "25 MHz");
    assert_string_equal(frequency_text(32768).text, "32.768 kHz");
    assert_string_equal(frequency_text(100).text, "100 Hz");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_is_exact_where_the_product_overflows),
        cmocka_unit_test(durations_have_three_figures_and_are_never_rounded_up),
        cmocka_unit_test(moments_count_from_their_origin_either_way),
        cmocka_unit_test(frequencies_keep_every_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

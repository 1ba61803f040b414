#include "support/testing.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/digits.h"

static void check_against_printf(uint64_t value)
{
    char ours[DIGITS_ROOM + 1];
    char theirs[DIGITS_ROOM];
    *digits_unsigned(ours, value) = '\0';
    snprintf(theirs, sizeof theirs, "%" PRIu64, value);
    assert_string_equal(ours, theirs);
    *digits_signed(ours, (int64_t)value) = '\0';
    snprintf(theirs, sizeof theirs, "%" PRId64, (int64_t)value);
    assert_string_equal(ours, theirs);
    unsigned least = 1 + (unsigned)(value % 16);
    *digits_hex(ours, value, least) = '\0';
    snprintf(theirs, sizeof theirs, "%0*" PRIx64, (int)least, value);
    assert_string_equal(ours, theirs);
}

static void integers_of_every_length_read_as_printf_writes_them(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned i = 0; i < 20000; i++)
        check_against_printf(random_next(&seed) >> i % 64);
    for (uint64_t power = 1; power < UINT64_MAX / 10; power *= 10) {
        check_against_printf(power - 1);
        check_against_printf(power * 10);
    }
    check_against_printf(UINT64_MAX);
    check_against_printf(UINT64_C(1) << 63);
}

static void reals_are_short_and_read_back_the_same(void **state)
{
    (void)state;
    char text[DIGITS_ROOM + 1];
    *digits_real(text, 0.1) = '\0';
    assert_string_equal(text, "0.1");
    *digits_real(text, -__builtin_inf()) = '\0';
    assert_string_equal(text, "-inf");
    *digits_real(text, 0.30000000000000004) = '\0';
    assert_string_equal(text, "0.30000000000000004");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_every_length_read_as_printf_writes_them),
        cmocka_unit_test(reals_are_short_and_read_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

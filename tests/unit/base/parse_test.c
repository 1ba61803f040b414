#include "support/testing.h"

#include "base/parse.h"
#include "base/pattern.h"

#define REFUSED UINT64_C(0xBAD)

struct example {
    const char *text;
    uint64_t value;
};

static void check(bool (*parse)(const char *, uint64_t *), const struct example *examples)
{
    for (; examples->text; examples++) {
        uint64_t value = 0;
        if ((parse(examples->text, &value) ? value : REFUSED) != examples->value)
            fail_msg("'%s' was misread", examples->text);
    }
}

static void numbers_are_taken_as_people_write_them(void **state)
{
    (void)state;
    check(parse_number, (const struct example[]){{"0", 0},
                                                 {"010", 10},
                                                 {"1_000", 1000},
                                                 {"1'000", 1000},
                                                 {"0x2000_0000", 0x20000000},
                                                 {"0XfE", 0xFE},
                                                 {"0b101", 5},
                                                 {"18446744073709551615", UINT64_MAX},
                                                 {"18446744073709551616", REFUSED},
                                                 {"", REFUSED},
                                                 {"-1", REFUSED},
                                                 {"0x", REFUSED},
                                                 {"1_", REFUSED},
                                                 {"1.000", REFUSED},
                                                 {"1,000", REFUSED},
                                                 {"1e3", REFUSED},
                                                 {"12abc", REFUSED},
                                                 {0}});
}

static void sizes_are_binary(void **state)
{
    (void)state;
    check(parse_size, (const struct example[]){{"4096", 4096},
                                               {"64K", 65536},
                                               {"1.5MiB", 1572864},
                                               {"2 GB", UINT64_C(2) << 30},
                                               {"0x1B", 0x1B},
                                               {"0B", 0},
                                               {"1.5", REFUSED},
                                               {"K", REFUSED},
                                               {0}});
}

static void frequencies_are_decimal_and_whole(void **state)
{
    (void)state;
    check(parse_frequency, (const struct example[]){{"168M", 168000000},
                                                    {"168MHz", 168000000},
                                                    {"168 mhz", 168000000},
                                                    {"32.768kHz", 32768},
                                                    {"2Mbaud", 2000000},
                                                    {"1.68e8", 168000000},
                                                    {"0", REFUSED},
                                                    {"1.5Hz", REFUSED},
                                                    {"168.000", REFUSED},
                                                    {"168ms", REFUSED},
                                                    {"99999999999G", REFUSED},
                                                    {0}});
}

static bool parse_nanoseconds(const char *text, uint64_t *ns)
{
    struct span span;
    return parse_span(text, &span) && span_to_ticks(&span, 1000000000, ns);
}

static void spans_need_a_unit_unless_they_are_zero(void **state)
{
    (void)state;
    check(parse_nanoseconds, (const struct example[]){{"1.5ms", 1500000},
                                                      {"-200us", 200000},
                                                      {"3\xC2\xB5s", 3000},
                                                      {".5s", 500000000},
                                                      {"1min", 60000000000},
                                                      {"300ticks", 300},
                                                      {"0", 0},
                                                      {"5", REFUSED},
                                                      {"0.5ns", REFUSED},
                                                      {"--1ms", REFUSED},
                                                      {0}});
    struct span span;
    uint64_t ticks = 0;
    assert_true(parse_span("-1ms", &span) && span.negative);
    assert_false(span_to_ticks(&span, 0, &ticks));
}

static void patterns_have_wildcards_and_lists(void **state)
{
    (void)state;
    assert_true(pattern_list_matches("mutex_*", "Mutex_take"));
    assert_true(pattern_list_matches("log, *_s?nd", "queue_send"));
    assert_true(pattern_list_matches("a,b", "a,b"));
    assert_false(pattern_list_matches("mutex", "mutex_take"));
    assert_false(pattern_list_matches("*x,", "xy"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_taken_as_people_write_them),
        cmocka_unit_test(sizes_are_binary),
        cmocka_unit_test(frequencies_are_decimal_and_whole),
        cmocka_unit_test(spans_need_a_unit_unless_they_are_zero),
        cmocka_unit_test(patterns_have_wildcards_and_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

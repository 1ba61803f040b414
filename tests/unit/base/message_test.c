#include "support/testing.h"

#include <string.h>

#include "base/message.h"

#define NUMBER(n)                                                                                  \
    {                                                                                              \
        0, TRC_ARG_UNSIGNED,                                                                       \
        {                                                                                          \
            .number = (n)                                                                          \
        }                                                                                          \
    }
#define REAL(r)                                                                                    \
    {                                                                                              \
        0, TRC_ARG_REAL,                                                                           \
        {                                                                                          \
            .real = (r)                                                                            \
        }                                                                                          \
    }
#define TEXT(t)                                                                                    \
    {                                                                                              \
        0, TRC_ARG_TEXT,                                                                           \
        {                                                                                          \
            .text = (t)                                                                            \
        }                                                                                          \
    }
#define FORMATTED(format, ...)                                                                     \
    formatted(format, (const struct trc_arg[]){__VA_ARGS__},                                       \
              COUNT_OF(((const struct trc_arg[]){__VA_ARGS__})))

static const char *formatted(const char *format, const struct trc_arg *values, size_t count)
{
    static char text[MESSAGE_MAX_LENGTH + 1];
    struct job job = {0};
    struct trc_names names;
    assert_true(names_init(&names, &job));
    struct trc_message message = {format, values, (uint32_t)strlen(format), (uint16_t)count, 32};
    text[message_format(&message, &names, text)] = '\0';
    names_free(&names);
    return text;
}

static void integers_follow_their_flags_and_the_word_size(void **state)
{
    (void)state;
    assert_string_equal(FORMATTED("%d %u", NUMBER(0xFFFFFFFE), NUMBER(0xFFFFFFFE)),
                        "-2 4294967294");
    assert_string_equal(FORMATTED("%hd %bd %bu", NUMBER(0xFFFF), NUMBER(0x80), NUMBER(0x1FF)),
                        "-1 -128 255");
    assert_string_equal(FORMATTED("[%05d|%-4u|%+.3d]", NUMBER(0xFFFFFFF9), NUMBER(7), NUMBER(7)),
                        "[-0007|7   |+007]");
    assert_string_equal(
        FORMATTED("%#x %08X %o %c", NUMBER(255), NUMBER(255), NUMBER(8), NUMBER('A')),
        "0xff 000000FF 10 A");
}

static void reals_print_as_in_c(void **state)
{
    (void)state;
    assert_string_equal(FORMATTED("%f %07.2lf %g", REAL(1.5), REAL(-2.345), REAL(0.25)),
                        "1.500000 -002.35 0.25");
}

static void a_string_is_text_or_a_name_or_else_its_handle(void **state)
{
    (void)state;
    struct trc_arg handle = {TRC_LOST, TRC_ARG_UNSIGNED, {.number = 0x2000}};
    assert_string_equal(
        FORMATTED("%5s|%.2s|%s|%s", TEXT("ab"), TEXT("xyz"), handle, NUMBER(0x2000)),
        "   ab|xy|lost|0x00002000");
}

static void a_directive_without_a_value_stays_as_written(void **state)
{
    (void)state;
    assert_string_equal(formatted("80% full, 100%% sure\r\n", NULL, 0), "80% full, 100%% sure");
    assert_string_equal(FORMATTED("%d%% of %d, %n%", NUMBER(5)), "5% of %d, %n%");
    assert_string_equal(FORMATTED("%c %d", {0, TRC_ARG_NULL, {0}}, NUMBER(5)), "%c 5");
}

static void a_huge_width_is_capped(void **state)
{
    (void)state;
    assert_int_equal(strlen(FORMATTED("%99999999999d", NUMBER(1))), MESSAGE_MAX_WIDTH);
    assert_int_equal(strlen(FORMATTED("%.999999f", REAL(1e308))), 310 + MESSAGE_MAX_WIDTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_follow_their_flags_and_the_word_size),
        cmocka_unit_test(reals_print_as_in_c),
        cmocka_unit_test(a_string_is_text_or_a_name_or_else_its_handle),
        cmocka_unit_test(a_directive_without_a_value_stays_as_written),
        cmocka_unit_test(a_huge_width_is_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

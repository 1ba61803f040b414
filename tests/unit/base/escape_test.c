#include "support/testing.h"

#include <stdlib.h>

#include "base/escape.h"

static void check(void (*write)(struct writer *, const char *, size_t), const char *text,
                  const char *expected)
{
    struct job job = {0};
    struct bytes bytes = {0};
    struct writer writer;
    assert_true(writer_open_memory(&writer, &job, &bytes));
    write(&writer, text, strlen(text));
    write_char(&writer, '\0');
    writer_close(&writer);
    assert_string_equal((const char *)bytes.items, expected);
    free(bytes.items);
}

static void control_codes_are_shown_and_not_obeyed(void **state)
{
    (void)state;
    check(write_visible, "a\033[2J\n\x7f", "a\\x1b[2J\\n\\x7f");
    check(write_visible, "\xC2\x9B \x9B \xC3\xA9", "\\u009b \\x9b \xC3\xA9");
    const char right_to_left_override[] = {'\xE2', '\x80', '\xAE', '\0'};
    check(write_visible, right_to_left_override, "\\u202e");
}

static void json_is_valid_whatever_the_bytes(void **state)
{
    (void)state;
    check(write_json_string, "\"\\\n\t", "\"\\\"\\\\\\n\\u0009\"");
    check(write_json_string, "\xFF \xC0\x80 \xED\xA0\x80 \xE2\x82",
          "\"\\ufffd \\ufffd\\ufffd \\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\"");
    check(write_json_string, "\xF0\x9F\x98\x80", "\"\xF0\x9F\x98\x80\"");
}

static void no_csv_field_is_a_formula_or_two_fields(void **state)
{
    (void)state;
    check(write_csv_field, "=1+1", "'=1+1");
    check(write_csv_field, " @SUM(A1,\"x\")", "\"' @SUM(A1,\"\"x\"\")\"");
    check(write_csv_field, "a;=b", "\"a;=b\"");
    check(write_csv_field, "\t=1\r\n", "\\t=1\\r\\n");
}

static void width_counts_columns_and_a_copy_is_cut_between_characters(void **state)
{
    (void)state;
    static const char text[] = "\xE6\x97\xA5"
                               "e\xCC\x81\033";
    char copy[6];
    assert_int_equal(visible_width(text, strlen(text)), 2 + 1 + 4);
    copy_visible(copy, sizeof copy, text, strlen(text));
    assert_string_equal(copy, "\xE6\x97\xA5"
                              "e");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_codes_are_shown_and_not_obeyed),
        cmocka_unit_test(json_is_valid_whatever_the_bytes),
        cmocka_unit_test(no_csv_field_is_a_formula_or_two_fields),
        cmocka_unit_test(width_counts_columns_and_a_copy_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `trc text`, `trc console` and `trc itmdump`. */
#include <stdlib.h>
#include <string.h>

#include "decode/itm/encoder.h"
#include "output/swo/target_text.h"

static void text_is_exact_but_for_nul_bytes(void **state)
{
    (void)state;
    const char *writes = "03 61 1b 00 00  09 78  02 ff 07  01 00  18 01 79 08  01 0a";
    assert_prints_for_hex("text - --format itm", writes, "a\033\xff\a\n");
    assert_prints_for_hex("text - --format itm --port 32", writes, "y");
    struct outcome raw = run_on_hex("text - --format itm --raw", writes);
    assert_int_equal(raw.results_length, 8);
    assert_memory_equal(raw.results, "a\033\0\0\xff\a\0\n", 8);
    struct outcome dumped = run_on_hex("itmdump -d 1", writes);
    assert_int_equal(dumped.results_length, 6);
    assert_memory_equal(dumped.results, "a\033\xff\a\0\n", 6);
    outcome_free(&raw);
    outcome_free(&dumped);
}

static void a_line_has_the_time_of_its_first_byte(void **state)
{
    (void)state;
    const char *lines = "01 61 c0 e8 07  03 0a 0d 62 0a 50  01 63";
    assert_prints_for_hex("text - --timestamps", lines,
                          "[        1000] a\n\r[        1005] b\n[           -] c");
    assert_prints_for_hex("console - --timestamps --itm-clock 400", lines,
                          "[    2.500000] a\n[    2.512500] b\n[           -] c\n");
}

static void what_text_cannot_show_is_said_beside_it(void **state)
{
    (void)state;
    static const struct {
        const char *line, *words;
    } cases[] = {
        {"text -", "overflowed 1 time,"},
        {"text - --port 3", "nothing was written to port 3"},
        {"text - --timestamps", "has no timestamps"},
        {"text - --port 256", "from 0 to 255"},
        {"itmdump -d 257", "from 1 to 256"},
        {"itmdump -f a b", "give the input once"},
        {"console - --last 3", "no --last"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_on_hex(cases[i].line, "01 61 70 01 62");
        assert_contains(outcome.exit ? outcome.error : outcome.messages, cases[i].words);
        outcome_free(&outcome);
    }
    struct bytes psf = read_test_data("psf/psf-v14.psf");
    struct outcome outcome = run_command("text -", psf.items, psf.count);
    assert_contains(outcome.error, "no ITM ports");
    outcome_free(&outcome);
    free(psf.items);
}

static void assert_shown_as(enum text_mode mode, const char *sent, const char *expected)
{
    struct trc_host host = {.size = sizeof host};
    struct job job;
    job_init(&job, &host);
    struct bytes shown = {0};
    struct writer out;
    assert_true(writer_open_memory(&out, &job, &shown));
    struct target_text text = {&out, mode};
    for (; *sent; sent++)
        target_text_put(&text, *sent);
    target_text_end(&text);
    write_char(&out, '\0');
    writer_close(&out);
    assert_string_equal((char *)shown.items, expected);
    free(shown.items);
}

static void a_terminal_obeys_only_line_ends_tabs_and_colours(void **state)
{
    (void)state;
    assert_shown_as(TEXT_IN_COLOUR, "a\tb\r\nc\n\rd\r\r\n", "a\tb\r\nc\n\rd\r\n");
    assert_shown_as(TEXT_IN_COLOUR, "\033[1;31mred", "\033[1;31mred\033[0m");
    assert_shown_as(TEXT_IN_BLACK, "\033[1;31mred", "red");
    assert_shown_as(TEXT_IN_COLOUR, "\033[2J\033]0;x\a\033[3", "\\x1b[2J\\x1b]0;x\\x07\\x1b[3");
    assert_shown_as(TEXT_IN_COLOUR, "bad\rgood", "bad\\rgood");
    assert_shown_as(TEXT_IN_COLOUR, "\xc2\xb5 \xe2\x82\xac \xf0\x9f\x90\x9b",
                    "\xc2\xb5 \xe2\x82\xac \xf0\x9f\x90\x9b");
    assert_shown_as(TEXT_IN_COLOUR, "\x9b \xe2\x82 \xc2\x9b", "\\x9b \\xe2\\x82 \\u009b");
}

static void the_console_keeps_lines_whole_among_events(void **state)
{
    (void)state;
    struct swo_stream stream = {0};
    swo_put_text(&stream, 0, "first ");
    swo_put_text(&stream, 2, "on another port\r\n");
    swo_put_write(&stream, 1, 4, 'A');
    swo_put_write(&stream, 1, 4, 3);
    put_hex(&stream.bytes, "0e 0f 10");
    swo_put_text(&stream, 0, "line\033[H\nprompt>");
    struct outcome outcome = run_command("console -", stream.bytes.items, stream.bytes.count);
    assert_string_equal(outcome.results,
                        "port 2: on another port\n"
                        "                             itm_write                       port=1 "
                        "size=4 value=0x00000041\n"
                        "                             itm_write                       port=1 "
                        "size=4 value=0x00000003\n"
                        "               SysTick       exception_enter   SysTick       number=15\n"
                        "first line\\x1b[H\n"
                        "prompt>\n");
    assert_survives_failed_allocations("console -", stream.bytes.items, stream.bytes.count);
    assert_survives_failed_allocations("text -", stream.bytes.items, stream.bytes.count);
    assert_survives_failed_allocations("itmdump", stream.bytes.items, stream.bytes.count);
    outcome_free(&outcome);
    swo_stream_free(&stream);
}

static void the_console_lists_only_the_first_samples_unless_asked(void **state)
{
    (void)state;
    struct bytes sleeps = {0};
    for (int i = 0; i < 30; i++)
        put_hex(&sleeps, "15 00");
    struct outcome usual = run_command("console -", sleeps.items, sleeps.count);
    assert_int_equal(count_occurrences(usual.results, "sleep"), 10);
    assert_int_equal(count_occurrences(usual.results, "--samples"), 1);
    struct outcome all = run_command("console - --samples", sleeps.items, sleeps.count);
    assert_int_equal(count_occurrences(all.results, "sleep"), 30);
    outcome_free(&usual);
    outcome_free(&all);
    free(sleeps.items);
}

static void plain_text_is_shown_as_it_is(void **state)
{
    (void)state;
    char text[3000] = "21\xc2\xb0"
                      "C\n";
    memset(text + strlen(text), 'x', 2500);
    text[strlen(text)] = '\n';
    static const char *const lines[] = {"text -", "console -"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct outcome outcome = run_command(lines[i], text, strlen(text));
        assert_string_equal(outcome.results, text);
        assert_string_equal(outcome.messages, "");
        outcome_free(&outcome);
    }
    assert_prints_for_hex("text - --port 4", "21 6f 21 6b 21 0a", "ok\n");
}

static void itmdump_has_the_lines_of_the_original(void **state)
{
    (void)state;
    assert_prints_for_hex(
        "itmdump",
        "00 00 00 00 00 80  01 41  fb 07 02 01 00  fb 07 02 09 00  18 02 00 00 08  70  20  d0 81 "
        "01  "
        "05 21  0e 0f 20  17 00 01 00 08  15 00  57 10 00 00 08  6e 04 02  55 01  be 07 00  85 07  "
        "15 ff  1d 03  94 05  1c  01 41 01 41 04 01 41 26 01 02 01 41 00 01 41  03 41",
        "SYNC\n"
        "SWIT 0 - 0x000041\n"
        "SWIT 31 - 0x010207, TASK 7, pri 2: block\n"
        "SWIT 31 - 0x090207, TASK 7, pri 2: code 9\n"
        "ITM EXT - 0x18\n"
        "SWIT 32 - 00000000\n"
        "ITM EXT - 0x8\n"
        "OVERFLOW ...\n"
        "TIMESTAMP - +2\n"
        "TIMESTAMP - +129, timestamp delayed\n"
        "DWT - 0x21overflow cyc cpi \n"
        "DWT - 0x200fexit from exception 15\n"
        "DWT - 0x8000100PC - 0x8000100\n"
        "DWT - 0PC - sleep\n"
        "DWT - 0x8000010Data trace 1, PC 0x8000010\n"
        "DWT - 0x204Data trace 2, address offset 0x204\n"
        "DWT - 0x1Data trace 1, match\n"
        "DWT - 0x7Data trace 3, halfword write, value 0x07\n"
        "DWT - 0x7Data trace 0, byte read, value 0x7\n"
        "DWT - 0xffPC - prohibited\n"
        "DWT - 0x3PMU overflow\n"
        "RESERVED - 0x94 0x5\n"
        "DWT EXT - 0x1c\n"
        "SWIT 0 - 0x000041\n"
        "SWIT 0 - 0x000041\n"
        "RESERVED - 0x4\n"
        "SWIT 0 - 0x000041\n"
        "DWT - 0x201UNDEFINED, rawtype: 4\n"
        "SWIT 0 - 0x000041\n"
        "BAD SYNC\n"
        "SWIT 0 - 0x000041\n");
}

/* No time passes and the input stays open, so the diagnosis waits for neither. */
static void a_live_stream_is_diagnosed_at_its_first_silence(void **state)
{
    (void)state;
    static const struct {
        const char *line, *hex;
        size_t repeats;
        const char *words;
    } cases[] = {
        {"text --format itm", "98 86 e6 80 e0 fe f8 9e", 20, "baud rate"},
        {"console", "05 84 f4 84 f4 84 f4 84 f4 84 f4 84 f4 84 f4 00", 64, "only trace id 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct bytes input = {0};
        for (size_t n = 0; n < cases[i].repeats; n++)
            put_hex(&input, cases[i].hex);
        char *told = messages_at_first_silence(cases[i].line, input.items, input.count);
        assert_contains(told, cases[i].words);
        free(told);
        free(input.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_exact_but_for_nul_bytes),
        cmocka_unit_test(a_line_has_the_time_of_its_first_byte),
        cmocka_unit_test(what_text_cannot_show_is_said_beside_it),
        cmocka_unit_test(a_terminal_obeys_only_line_ends_tabs_and_colours),
        cmocka_unit_test(the_console_keeps_lines_whole_among_events),
        cmocka_unit_test(the_console_lists_only_the_first_samples_unless_asked),
        cmocka_unit_test(a_live_stream_is_diagnosed_at_its_first_silence),
        cmocka_unit_test(plain_text_is_shown_as_it_is),
        cmocka_unit_test(itmdump_has_the_lines_of_the_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

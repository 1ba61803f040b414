/* A stream that gives no events says why, and the right trace id is found. */
#include <stdlib.h>
#include <string.h>

#include "decode/itm/encoder.h"
#include "decode/tpiu/formatter.h"

static void assert_says(const char *line, const struct bytes *input, int exit, const char *words)
{
    struct outcome outcome = run_command(line, input->items, input->count);
    assert_int_equal(outcome.exit, exit);
    assert_contains(exit ? outcome.error : outcome.messages, words);
    assert_lacks(outcome.results, "itm_write");
    outcome_free(&outcome);
}

static void each_kind_of_noise_has_its_own_words(void **state)
{
    (void)state;
    struct bytes input = {0};
    assert_says("events -", &input, 0, "nothing was received");

    put_bytes(&input, (uint8_t[5000]){0}, 5000);
    assert_says("events - --format itm", &input, 0, "nothing but zeros");
    assert_says("events -", &input, 2, "no recorder and no trace");
    memset(input.items, 0xFF, input.count);
    assert_says("events -", &input, 2, "nothing but 0xff");
    memset(input.items, 0xA5, input.count);
    assert_says("events -", &input, 2, "noise");

    struct swo_stream sent = {1};
    swo_put_typical(&sent, 100);
    input.count = 0;
    put_misread(&input, &sent.bytes, 200);
    assert_says("events - --format itm", &input, 0, "lower baud rate");
    input.count = 0;
    put_misread(&input, &sent.bytes, 50);
    assert_says("events - --format itm", &input, 0, "the baud rate or the trace clock is wrong");
    assert_says("events - --format itm --tpiu", &input, 0, "no TPIU frame");

    put_hex(&input, "00 00 00 00 00 80 08");
    assert_says("events -", &input, 2, "may be instruction trace");

    input.count = 0;
    put_bytes(&input, "Dear reader,\nthis is a letter.\n", 31);
    assert_says("events -", &input, 2, "plain text");
    swo_stream_free(&sent);
    free(input.items);
}

/* Random bytes on id 2, and if wanted, text on ids 9 and 5. */
static struct bytes several_sources(bool has_itm)
{
    struct formatter formatter = {0};
    uint64_t seed = 3;
    for (int i = 0; i < 300; i++) {
        for (int j = 0; j < 20; j++)
            formatter_add(&formatter, 2, &(uint8_t){(uint8_t)random_below(&seed, 256)}, 1);
        formatter_add(&formatter, 0, (uint8_t[4]){0}, 4);
        formatter_add(&formatter, 9, "\001n\001i\001n\001e", has_itm && i < 8 ? 8 : 0);
        formatter_add(&formatter, 5, "\003five", has_itm && i < 8 ? 5 : 0);
    }
    struct bytes frames = {0};
    formatter_write(&formatter, &frames);
    free(formatter.input.items);
    return frames;
}

static void frames_with_no_itm_name_their_ids(void **state)
{
    (void)state;
    struct bytes frames = several_sources(false);
    assert_says("events -", &frames, 0, "no ITM, only trace id 2, probably ETM");
    assert_says("events - --trace-id 1", &frames, 0, "nothing for trace id 1, only for id 2");
    assert_says("events - --trace-id 2", &frames, 0, "trace id 2 holds no ITM");
    free(frames.items);
}

static void the_lowest_id_with_itm_is_read_unless_one_is_named(void **state)
{
    (void)state;
    struct bytes frames = several_sources(true);
    struct outcome lowest = run_command("text -", frames.items, frames.count);
    assert_string_equal(lowest.results, "fivefivefivefivefivefivefivefive");
    struct outcome named = run_command("text - --trace-id 9", frames.items, frames.count);
    assert_string_equal(named.results, "ninenineninenineninenineninenine");
    struct outcome info = run_command("info - --json", frames.items, frames.count);
    assert_contains(info.results, "\"trace_id\":5,\"other_trace_ids\":\"2, 9\"");
    assert_says("events - --kind damage --format itm --tpiu", &(struct bytes){frames.items, 1000},
                0, "ends inside a TPIU frame");
    assert_survives_failed_allocations("events -", frames.items, 512);
    assert_survives_failed_allocations("packets - --csv", frames.items, 512);
    outcome_free(&lowest);
    outcome_free(&named);
    outcome_free(&info);
    free(frames.items);
}

static void rtt_text_is_shown_without_its_terminal_switches(void **state)
{
    (void)state;
    static const char input[] = "\377"
                                "0up\n\377"
                                "Flow battery\n\377"
                                "0back\n";
    for (size_t most = 1; most < sizeof input; most += 4) {
        struct outcome outcome = run_in_pieces("text", input, sizeof input - 1, most, most);
        assert_string_equal(outcome.results, "up\nlow battery\nback\n");
        outcome_free(&outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rtt_text_is_shown_without_its_terminal_switches),
        cmocka_unit_test(each_kind_of_noise_has_its_own_words),
        cmocka_unit_test(frames_with_no_itm_name_their_ids),
        cmocka_unit_test(the_lowest_id_with_itm_is_read_unless_one_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

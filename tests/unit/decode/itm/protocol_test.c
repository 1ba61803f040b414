/* Single packets, clocks and names, from bytes written out by hand. */
#include <stdlib.h>

#include "decode/itm/encoder.h"
#include "target/cortex_m/exceptions.h"

static void every_type_of_packet_is_listed_with_its_fields(void **state)
{
    (void)state;
    assert_prints_for_hex(
        "packets - --format itm",
        "00 00 00 00 00 00 80  01 41  28  1b 78 56 34 12  08  70  30  f0 81 01  "
        "0e ef 11  17 00 01 00 08  15 00  15 ff  05 21  1d 03  "
        "57 10 00 00 08  56 10 02  55 01  6e 04 02  bd 07  "
        "94 81 80 80 60  b4 82 80 80 00  94 05  8c 81 82 83 84",
        "       0  sync             size=7\n"
        "       7  itm_write        port=0 size=1 value=0x41\n"
        "       9  stimulus_page    page=2 bytes=\"28\"\n"
        "      10  itm_write        port=67 size=4 value=0x12345678\n"
        "      15  stimulus_page    page=0 bytes=\"08\"\n"
        "      16  overflow\n"
        "      17  local_timestamp  delta=3\n"
        "      18  local_timestamp  delta=129 timestamp_delayed=yes packet_delayed=yes\n"
        "      21  exception_enter  number=495\n"
        "      24  pc_sample        pc=0x08000100\n"
        "      29  sleep\n"
        "      31  pc_prohibited\n"
        "      33  counter_wrap     cpi=yes exc=no sleep=no lsu=no fold=no cyc=yes\n"
        "      35  pmu_overflow     counters=0x03\n"
        "      37  data_pc          comparator=1 pc=0x08000010\n"
        "      42  data_pc          comparator=1 pc=0x210 low_bits=16\n"
        "      45  data_match       comparator=1\n"
        "      47  data_address     comparator=2 address=0x204 low_bits=16\n"
        "      50  data_value       comparator=3 write=yes size=1 value=0x07\n"
        "      52  global_timestamp half=low wrapped=yes clock_changed=yes bytes=\"94 81 80 80 "
        "60\"\n"
        "      57  global_timestamp half=high time=134217729 bytes=\"b4 82 80 80 00\"\n"
        "      62  global_timestamp half=low time=134217733 bytes=\"94 05\"\n"
        "      64  extension        bytes=\"8c 81 82 83 84\"\n");
}

static void packets_are_listed_as_json_and_csv_too(void **state)
{
    (void)state;
    const char *frame = "03 01 68 04 70 00 01 00 00 00 00 00 00 00 00 00";
    assert_prints_for_hex(
        "packets - --tpiu --trace-id 1 --csv", frame,
        "offset,type,trace_id,fields,message\n"
        "1,itm_write,1,port=0 size=1 value=0x68,\n"
        "3,damage,1,\"size=1 cause=undefined bytes=\"\"04\"\"\",an undefined ITM packet (1 byte "
        "skipped)\n"
        "4,overflow,1,,\n"
        "5,damage,1,size=1 cause=zeros,zeros that end in no sync (1 byte skipped)\n");
    struct outcome json = run_on_hex("packets - --tpiu --trace-id 1 --json", frame);
    assert_contains(json.results, "{\"offset\":1,\"type\":\"itm_write\",\"trace_id\":1,\"port\":0,"
                                  "\"size\":1,\"value\":104}\n");
    assert_contains(json.results, "\"message\":\"an undefined ITM packet (1 byte skipped)\"}\n");
    outcome_free(&json);
}

static struct swo_decoded decode_hex(const char *hex)
{
    struct bytes bytes = {0};
    put_hex(&bytes, hex);
    struct swo_decoded decoded =
        swo_decode(bytes.items, bytes.count, (struct swo_decoding){{.format = "itm"}});
    free(bytes.items);
    return decoded;
}

static void an_undefined_packet_is_skipped_whole_and_resets_the_page(void **state)
{
    (void)state;
    static const char *const streams[] = {
        "18 09 01  04              09 02", /* reserved headers */
        "18 09 01  a0              09 02",
        "18 09 01  27 01 41 01 42  09 02", /* an unknown hardware source */
        "18 09 01  16 01 41        09 02", /* a PC sample of the wrong size */
        "18 09 01  0e 0f 00        09 02", /* an exception with no action */
        "18 09 01  15 07           09 02", /* a sleep with a payload */
        "18 09 01  c0 81 82 83 84  09 02", /* a timestamp that does not end */
        "18 09 01  00 00           09 02",
    };
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        struct swo_decoded decoded = decode_hex(streams[i]);
        assert_int_equal(decoded.events.count, 2);
        assert_int_equal(decoded.events.items[0].fields[0], 33);
        assert_int_equal(decoded.events.items[1].fields[0], 1);
        assert_int_equal(decoded.damage.count, 1);
        assert_int_equal(decoded.damage.items[0].fields[0], 3);
        swo_decoded_free(&decoded);
    }
}

static void a_packet_that_a_sync_cuts_short_is_dropped(void **state)
{
    (void)state;
    struct swo_stream stream = {0};
    for (int i = 0; i < 40; i++)
        swo_put_write(&stream, 1, 4, 0x11223344);
    put_hex(&stream.bytes, "0b 44 33");
    swo_put_sync(&stream);
    swo_put_write(&stream, 1, 4, 0);
    swo_put_sync(&stream);
    for (size_t most = 0; most < 12; most++) {
        struct swo_decoded decoded =
            swo_decode(stream.bytes.items, stream.bytes.count, (struct swo_decoding){.most = most});
        assert_same_events(&decoded.events, &stream.events);
        assert_int_equal(decoded.damage.count, 1);
        swo_decoded_free(&decoded);
    }
    swo_stream_free(&stream);
}

static void a_character_that_loses_its_header_is_no_change_of_page(void **state)
{
    (void)state;
    struct swo_stream stream = {0};
    for (int i = 0; i < 8; i++)
        swo_put_text(&stream, 0, "all is well\n");
    swo_put_text(&stream, 0, "and ");
    put_bytes(&stream.bytes, "H", 1);
    swo_put_text(&stream, 0, "ello\n");
    struct swo_decoded decoded =
        swo_decode(stream.bytes.items, stream.bytes.count, (struct swo_decoding){0});
    assert_same_events(&decoded.events, &stream.events);
    assert_int_equal(decoded.damage.count, 1);
    swo_decoded_free(&decoded);
    swo_stream_free(&stream);
}

static void a_real_change_of_page_after_long_text_is_obeyed(void **state)
{
    (void)state;
    for (int returns = 0; returns < 2; returns++) {
        struct swo_stream stream = {0};
        for (int i = 0; i < 40; i++)
            swo_put_text(&stream, i < 20 ? 0 : 128, returns ? "no line end " : "a line\n");
        if (returns) {
            stream.bytes.count = stream.events.items[250].end;
            stream.events.count = 251;
            swo_put_text(&stream, 0, "back");
        }
        struct swo_decoded decoded =
            swo_decode(stream.bytes.items, stream.bytes.count, (struct swo_decoding){0});
        assert_same_events(&decoded.events, &stream.events);
        swo_decoded_free(&decoded);
        swo_stream_free(&stream);
    }
}

/* A time of 0 stands for none. */
static void assert_times(const char *hex, const uint64_t *times, size_t count)
{
    struct swo_decoded decoded = decode_hex(hex);
    assert_int_equal(decoded.events.count, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(decoded.events.items[i].has_ticks, times[i] != 0);
        assert_int_equal(decoded.events.items[i].ticks, times[i]);
    }
    swo_decoded_free(&decoded);
}

static void global_timestamps_date_a_stream_that_has_no_local_ones(void **state)
{
    (void)state;
    const uint64_t high = UINT64_C(1) << 26;
    assert_times("01 61 94 85 80 80 00 b4 81 80 80 00   01 62 94 09   "
                 "01 63 94 82 80 80 40 b4 82 80 80 00   01 64",
                 (uint64_t[]){high + 5, high + 9, 2 * high + 2, 0}, 4);
    assert_times("01 61 94 09 01 62", (uint64_t[]){0, 0}, 2);
    assert_times("01 61 94 85 80 80 00 20 01 62 94 7f 30", (uint64_t[]){2, 5}, 2);
}

static void an_event_waits_long_for_its_timestamp_but_not_for_ever(void **state)
{
    (void)state;
    struct swo_stream stream = {1};
    swo_put_typical(&stream, 2000);
    for (size_t run = 3000; run <= 9000; run += 6000) {
        for (size_t i = 0; i < run; i++)
            swo_put_write(&stream, 0, 1, 'x');
        swo_put_timestamp(&stream, 9);
    }
    struct swo_decoded decoded =
        swo_decode(stream.bytes.items, stream.bytes.count, (struct swo_decoding){0});
    const struct swo_event *end = decoded.events.items + decoded.events.count;
    assert_int_equal(end[-12000].ticks, stream.ticks - 9);
    assert_false(end[-9000].has_ticks);
    assert_int_equal(end[-1].ticks, stream.ticks);
    swo_decoded_free(&decoded);
    swo_stream_free(&stream);
}

static void exceptions_are_named_and_are_the_context_of_what_they_do(void **state)
{
    (void)state;
    assert_string_equal(exception_text(3).text, "HardFault");
    assert_string_equal(exception_text(9).text, "Exception 9");
    struct outcome outcome = run_on_hex(
        "events - --json --format itm",
        "0e 0f 10  0e 35 10  09 01  0e 35 20  09 02  0e 0f 30  09 03  70  09 04  0e 00 30");
    assert_contains(outcome.results, "\"context\":\"IRQ 37\",\"kind\":\"exception_enter\","
                                     "\"object\":\"IRQ 37\"");
    assert_int_equal(
        count_occurrences(outcome.results, "\"context\":\"IRQ 37\",\"kind\":\"itm_write\""), 1);
    assert_int_equal(
        count_occurrences(outcome.results, "\"context\":\"SysTick\",\"kind\":\"itm_write\""), 1);
    assert_contains(outcome.results, "\"kind\":\"exception_return\",\"object\":\"Thread\"");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_of_packet_is_listed_with_its_fields),
        cmocka_unit_test(packets_are_listed_as_json_and_csv_too),
        cmocka_unit_test(an_undefined_packet_is_skipped_whole_and_resets_the_page),
        cmocka_unit_test(a_packet_that_a_sync_cuts_short_is_dropped),
        cmocka_unit_test(a_character_that_loses_its_header_is_no_change_of_page),
        cmocka_unit_test(a_real_change_of_page_after_long_text_is_obeyed),
        cmocka_unit_test(global_timestamps_date_a_stream_that_has_no_local_ones),
        cmocka_unit_test(an_event_waits_long_for_its_timestamp_but_not_for_ever),
        cmocka_unit_test(exceptions_are_named_and_are_the_context_of_what_they_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

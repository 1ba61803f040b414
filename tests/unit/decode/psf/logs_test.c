/* Log records of every shape. */
#include <string.h>

#include "decode/psf/decoding.h"

enum { CHANNEL = 0x20000100, WORD = 0x20000130, FORMAT = 0x20000160, WARNINGS = 0x20000190 };
enum { FLASH = 0x08000000, RAM = 0x20004000 };

static const char flash[] = "Radio\0sent %u bytes to %s\0base";

static struct psf_encoder started(unsigned version, unsigned word_size)
{
    struct psf_encoder encoder = psf_encoder_new();
    encoder.version = version;
    encoder.word_size = word_size;
    encoder.entries[0] = (struct encoded_entry){CHANNEL, "App"};
    encoder.entries[1] = (struct encoded_entry){WORD, "idle"};
    encoder.entries[2] = (struct encoded_entry){FORMAT, "%d of %u"};
    encoder.entries[3] = (struct encoded_entry){WARNINGS, "#WFR"};
    psf_encode_start(&encoder);
    return encoder;
}

static void values_are_formatted_as_the_recorder_means_them(void **state)
{
    (void)state;
    for (unsigned word_size = 4; word_size <= 8; word_size += 4) {
        struct psf_encoder encoder = started(14, word_size);
        ENCODE_TEXT(&encoder, 1, CODE_LOG + 4, "%d %04X %s", CHANNEL, 0xFFFFFFF9, 0xBEE, WORD);
        ENCODE_TEXT(&encoder, 1, CODE_LOG + 3, "%s %f", CHANNEL, 0x1234, 5);
        ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "80% full, %n", CHANNEL);
        ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "100%%\n", CHANNEL);
        ENCODE(&encoder, 1, CODE_LOG_BY_HANDLE + 2, CHANNEL, FORMAT, UINT64_MAX, 9);
        assert_stream_gives(&encoder, "1 (startup) log App: -7 0BEE idle\n"
                                      "2 (startup) log App: 0x00001234 %f\n"
                                      "3 (startup) log App: 80% full, %n\n"
                                      "4 (startup) log App: 100%\n"
                                      "5 (startup) log App: -1 of 9\n");
    }
}

static void text_that_fills_its_record_needs_no_end(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(10, 4);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 12, "%u%u%u%u%u%u and more", CHANNEL, 1, 2, 3, 4, 5, 6, 7,
                8, 9, 10, 11);
    assert_stream_gives(&encoder, "1 (startup) log App: 123456\n");
}

static void an_old_log_may_have_no_channel(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(9, 4);
    psf_encode(&encoder, 1, CODE_LOG, NULL, 0, "plain");
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "number %u", 7);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "now %s", WORD);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "80% full", CHANNEL);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 2, "number %u", CHANNEL, 7);
    assert_stream_gives(&encoder, "1 (startup) log -: plain\n"
                                  "2 (startup) log -: number 7\n"
                                  "3 (startup) log -: now idle\n"
                                  "4 (startup) log App: 80% full\n"
                                  "5 (startup) log App: number 7\n");
}

static void give_section(void *user, size_t index, struct trc_section *section, int *status)
{
    (void)user;
    *status = index < 2 ? TRC_DONE : TRC_NOT_FOUND;
    section->address = index ? RAM : FLASH;
    section->length = sizeof flash;
    section->writable = index > 0;
}

static void give_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    (void)user;
    assert_in_range(address, FLASH, FLASH + sizeof flash - length);
    memcpy(bytes, flash + (address - FLASH), length);
    *status = TRC_DONE;
}

static void give_no_symbol(void *user, uint64_t address, struct trc_symbol *symbol, int *status)
{
    (void)user, (void)address, (void)symbol;
    *status = TRC_NOT_FOUND;
}

static struct decoding *decode_compact_logs(bool has_program)
{
    struct psf_encoder encoder = started(14, 4);
    ENCODE(&encoder, 1, CODE_LOG_BY_HANDLE + 2, FLASH, FLASH + 6, 12, FLASH + 26);
    ENCODE(&encoder, 1, CODE_LOG_BY_HANDLE + 2, FLASH, FLASH + 6, 13, RAM);
    struct decoding *decoding = decoding_open();
    if (has_program) {
        decoding->host.section = give_section;
        decoding->host.read_memory = give_memory;
        decoding->host.symbol_at = give_no_symbol;
        decoding->trace->target = target_open(&decoding->job, &decoding->trace->names, NULL);
    }
    decoding_feed(decoding, encoder.bytes.items, encoder.bytes.count);
    psf_stream_finish(decoding->stream);
    psf_encoder_free(&encoder);
    return decoding;
}

static void compact_logs_are_read_from_the_constants_of_the_program(void **state)
{
    (void)state;
    struct decoding *decoding = decode_compact_logs(true);
    assert_contains(decoding_lines(decoding), "log Radio: sent 12 bytes to base\n");
    assert_contains(decoding_lines(decoding), "log Radio: sent 13 bytes to 0x20004000\n");
    assert_string_equal(decoding_messages(decoding), "");
    decoding_free(decoding);
}

static void compact_logs_without_the_program_show_their_words_and_ask_for_it(void **state)
{
    (void)state;
    struct decoding *decoding = decode_compact_logs(false);
    assert_contains(decoding_lines(decoding), ": (format at 0x8000006) 0xc 0x800001a\n");
    assert_int_equal(count_occurrences(decoding_messages(decoding), "--elf"), 1);
    decoding_free(decoding);
}

static void the_recorders_own_error_is_kept_even_when_logs_are_not_wanted(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(14, 4);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "all is well", CHANNEL);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 3, "ASSERT: %s (%d)", WARNINGS, WORD, 42);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "Recorder stopped in xTraceError(...)!", WARNINGS);
    struct decoding *decoding = decoding_open();
    struct trace *trace = decoding->trace;
    trace->needs = NEEDS_OF_SCHEDULE;
    decoding_feed(decoding, encoder.bytes.items, encoder.bytes.count);
    psf_stream_finish(decoding->stream);
    assert_string_equal(names_label(&trace->names, trace->info.recorder_error),
                        "ASSERT: idle (42)");
    assert_contains(decoding_lines(decoding), "log App\n");
    decoding_free(decoding);
    psf_encoder_free(&encoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_formatted_as_the_recorder_means_them),
        cmocka_unit_test(text_that_fills_its_record_needs_no_end),
        cmocka_unit_test(an_old_log_may_have_no_channel),
        cmocka_unit_test(compact_logs_are_read_from_the_constants_of_the_program),
        cmocka_unit_test(compact_logs_without_the_program_show_their_words_and_ask_for_it),
        cmocka_unit_test(the_recorders_own_error_is_kept_even_when_logs_are_not_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

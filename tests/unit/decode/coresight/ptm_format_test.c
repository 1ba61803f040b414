/* What the commands make of raw PTM, which takes neither OpenCSD nor a program image. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/coresight/ptm_encoder.h"
#include "support/testing.h"

#define A_SYNC 0, 0, 0, 0, 0, 0x80
#define PLAIN "--format ptm --etmcr 0"
#define CORTEX_A9 "--format ptm --etmcr 0x10000000 --etmidr 0x411CF301 --etmccer 0"
#define FULLEST "--format ptm --etmcr 0x5000D000 --etmccer 0x34400000"

static void assert_prints(const char *line, const uint8_t *bytes, size_t length,
                          const char *const *parts)
{
    struct outcome outcome = run_command(line, bytes, length);
    assert_int_equal(outcome.exit, 0);
    const char *rest = outcome.results;
    for (; *parts; parts++) {
        assert_contains(rest, *parts);
        rest = strstr(rest, *parts) + strlen(*parts);
    }
    outcome_free(&outcome);
}

#define PRINTS(line, bytes, ...)                                                                   \
    assert_prints(line, bytes, sizeof(bytes), (const char *const[]){__VA_ARGS__, NULL})

// clang-format off
static const uint8_t one_of_each[] = {
    0x55, A_SYNC, /* before the first A-sync */
    0x08, 0x01, 0x10, 0x00, 0x80, 0x2B, 0x14, 0x78, 0x56, 0x34, 0x12, /* I-sync */
    0x8A, /* atom */
    0x81, 0x80, 0x80, 0x80, 0x48, 0x9C, 0x00, 0x04, /* branch to an IRQ */
    0x3C, 0x07, /* VMID */
    0x42, 0x64, 0x08, /* timestamp */
    0x6E, 0x01, 0x00, 0x00, 0x00, /* context id */
    0x72, 0x05, /* waypoint update */
    0x76, 0x0C, 0x66, /* exception return, trigger, ignore */
    0x08, 0x00, 0x20, 0x00, 0x00, 0x41, 0x00, 0x01, 0x00, 0x00, 0x00, /* I-sync after an overflow */
};
// clang-format on

static void packets_show_every_field(void **state)
{
    (void)state;
    PRINTS("packets - --json --trace-id 19 " FULLEST, one_of_each,
           "\"type\":\"NOTSYNC\",\"trace_id\":19,\"size\":1}", "\"offset\":1,\"type\":\"ASYNC\"",
           "\"reason\":\"enabled\",\"address\":2147487744,\"address_bits\":32,\"isa\":\"thumb\",",
           "\"non_secure\":true,\"hyp\":true,\"context_id\":305419896,\"cycles\":5}",
           "\"atoms\":\"N\",\"cycles\":2}",
           "\"address\":0,\"address_bits\":32,\"isa\":\"arm\",\"non_secure\":false,\"hyp\":false,",
           "\"cycles\":1,\"exception\":14,\"exception_name\":\"IRQ\"}", "\"vmid\":7}",
           "\"timestamp\":100,\"timestamp_bits\":7,\"cycles\":2}", "\"context_id\":1}",
           "\"WP_UPDATE\",\"trace_id\":19,\"address\":8,\"address_bits\":8", "ERET", "TRIGGER",
           "IGNORE");
}

static void events_tell_what_needs_no_image(void **state)
{
    (void)state;
    PRINTS(
        "events - --json " FULLEST, one_of_each, "\"unsynced\",\"args\":{\"offset\":0,\"size\":1}",
        "\"trace_on\"", "\"context\":\"0x12345678\",\"kind\":\"context_switch\"",
        "\"kind\":\"exception\",\"object\":\"IRQ\"", "\"non_secure\":false",
        "\"branch\",\"args\":{\"address\":0}", "\"vmid\":7", "\"ticks\":100", "\"context\":\"0x1\"",
        "exception_end", "trigger", "\"lost\"", "\"reason\":\"overflow\"");
}

static void gray_coded_timestamps_are_converted(void **state)
{
    (void)state;
    const uint8_t bytes[] = {A_SYNC, 0x42, 0xC0, 0x01, 0x0C, 0x42, 0x41, 0x0C};
    PRINTS("packets - " CORTEX_A9, bytes, "timestamp=128 gray_code=0xc0",
           "timestamp=129 gray_code=0xc1");
    PRINTS("events - --json " CORTEX_A9, bytes, "\"ticks\":128", "\"ticks\":129");
}

static void time_keeps_rising_through_a_wrap_and_a_reset(void **state)
{
    (void)state;
    const uint8_t bytes[] = {A_SYNC, 0x42, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                             0x3F,   0x0C, 0x42, 0x89, 0x80, 0x80, 0x80, 0x80,
                             0x80,   0x00, 0x0C, 0x42, 0x02, 0x42, 0x03, 0x0C};
    PRINTS("events - --json --format ptm --etmcr 0x10000000 --etmccer 0x10000000", bytes,
           "\"ticks\":281474976710655", "\"ticks\":281474976710665", "\"restart\"",
           "\"ticks\":281474976710666");
}

static void stats_count_the_packets_of_each_type(void **state)
{
    (void)state;
    uint64_t seed = 3;
    struct ptm_encoder encoder = {ptm_mode(PTM_MODE_COUNT - 1)};
    ptm_write_random(&encoder, &seed, 20000);
    struct outcome outcome =
        run_command("stats - --json " FULLEST, encoder.bytes.items, encoder.bytes.count);
    for (enum ptm_type type = PTM_A_SYNC; type < PTM_TYPE_COUNT; type++) {
        unsigned count = 0;
        for (size_t i = 0; i < encoder.count; i++)
            count += encoder.packets[i].type == type;
        char key[32];
        snprintf(key, sizeof key, "\"%s\":", ptm_types[type].name);
        assert_contains(outcome.results, key);
        assert_int_equal(strtoul(strstr(outcome.results, key) + strlen(key), NULL, 10), count);
    }
    outcome_free(&outcome);
    ptm_encoder_free(&encoder);
}

static void feeding_in_pieces_changes_nothing(void **state)
{
    (void)state;
    uint64_t seed = 4;
    struct ptm_encoder encoder = {ptm_mode(PTM_MODE_COUNT - 1)};
    for (int period = 0; period < 40; period++) {
        ptm_write_random(&encoder, &seed, 200);
        put_number(&encoder.bytes, random_next(&seed), 8, false);
    }
    const struct bytes *bytes = &encoder.bytes;
    struct outcome whole = run_command("packets - " FULLEST, bytes->items, bytes->count);
    struct outcome cut = run_in_pieces("packets " FULLEST, bytes->items, bytes->count, seed, 23);
    assert_contains(whole.results, "RESERVED");
    assert_string_equal(cut.results, whole.results);
    outcome_free(&whole);
    outcome_free(&cut);
    ptm_encoder_free(&encoder);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const struct {
        const char *line, *error;
    } cases[] = {
        {"packets - --format ptm", "pass --etmcr VALUE"},
        {"packets - --format etm3 --etmidr 1", "pass --etmcr VALUE"},
        {"packets - --format etm4 --register trcidr0=1",
         "pass --register TRCCONFIGR=VALUE --register TRCIDR2=VALUE"},
        {"packets - --format ptm --register ETMCR", "not a register and a 32-bit value"},
        {"packets - --format ptm --etmcr 0x100000000", "not a register and a 32-bit value"},
        {"packets - --strict " PLAIN, "damaged in 1 place"},
    };
    const uint8_t bytes[] = {A_SYNC, 0x02};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_command(cases[i].line, bytes, sizeof bytes);
        assert_int_equal(outcome.exit, TRC_EXIT_ERROR);
        assert_contains(outcome.error, cases[i].error);
        outcome_free(&outcome);
    }
}

static void a_stream_with_no_a_sync_says_so(void **state)
{
    (void)state;
    struct outcome outcome = run_command("events - --register ETMFFLR=1 " PLAIN, "\x84\x84\x84", 3);
    assert_contains(outcome.messages, "no source sent an A-sync");
    assert_contains(outcome.messages, "ETMFFLR=1 is ignored");
    outcome_free(&outcome);
}

static void failed_allocations_are_survived(void **state)
{
    (void)state;
    assert_survives_failed_allocations("events - " FULLEST, one_of_each, sizeof one_of_each);
    const uint8_t frame[] = {0x05, A_SYNC, 0x0C, 0x0C, 0x0C, 0x0C, 0x0C, 0x0C, 0x0C, 0x0C, 0};
    assert_survives_failed_allocations("packets - --tpiu " PLAIN, frame, sizeof frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_show_every_field),
        cmocka_unit_test(events_tell_what_needs_no_image),
        cmocka_unit_test(gray_coded_timestamps_are_converted),
        cmocka_unit_test(time_keeps_rising_through_a_wrap_and_a_reset),
        cmocka_unit_test(stats_count_the_packets_of_each_type),
        cmocka_unit_test(feeding_in_pieces_changes_nothing),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_stream_with_no_a_sync_says_so),
        cmocka_unit_test(failed_allocations_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

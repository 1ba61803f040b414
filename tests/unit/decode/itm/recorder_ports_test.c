/* TraceRecorder streams on stimulus ports. */
#include <stdlib.h>

#include "base/cursor.h"
#include "decode/itm/encoder.h"
#include "support/psf_encoder.h"

static struct psf_encoder recording(void)
{
    struct psf_encoder encoder = psf_encoder_new();
    psf_name_activity(&encoder);
    psf_encode_start(&encoder);
    psf_encode_activity(&encoder, 1, 600);
    return encoder;
}

static void put_on_port(struct swo_stream *stream, unsigned port, unsigned size,
                        const struct bytes *psf, size_t from, size_t to)
{
    for (size_t at = from; at < to; at += size) {
        swo_put_write(stream, port, size, (uint32_t)load_number(psf->items + at, size, false));
        if (at % 64 == 0)
            swo_put_timestamp(stream, 100000);
    }
}

static struct outcome run_on(const char *line, const struct bytes *bytes)
{
    struct outcome outcome = run_command(line, bytes->items, bytes->count);
    assert_int_equal(outcome.exit, 0);
    return outcome;
}

static void psf_is_found_on_any_port_in_writes_of_any_size(void **state)
{
    (void)state;
    struct psf_encoder psf = recording();
    struct outcome plain = run_on("events - --json", &psf.bytes);
    for (unsigned size = 1; size <= 4; size *= 2) {
        struct swo_stream stream = {0};
        put_on_port(&stream, 7 * size, size, &psf.bytes, 0, psf.bytes.count);
        struct outcome carried = run_on("events - --json --itm-clock 3M", &stream.bytes);
        assert_string_equal(carried.results, plain.results);
        struct outcome raw = run_on("events - --json --format itm", &stream.bytes);
        assert_int_equal(count_occurrences(raw.results, "itm_write"), psf.bytes.count / size);
        outcome_free(&raw);
        outcome_free(&carried);
        swo_stream_free(&stream);
    }
    outcome_free(&plain);
    psf_encoder_free(&psf);
}

static void other_ports_stay_and_take_no_time_from_another_clock(void **state)
{
    (void)state;
    struct psf_encoder psf = recording();
    struct swo_stream stream = {0};
    swo_put_text(&stream, 0, "boot\n");
    swo_put_timestamp(&stream, 5000000);
    put_on_port(&stream, 1, 4, &psf.bytes, 0, psf.bytes.count);
    swo_put_text(&stream, 0, "done\n");
    swo_put_timestamp(&stream, 5);

    struct swo_decoded decoded =
        swo_decode(stream.bytes.items, stream.bytes.count, (struct swo_decoding){0});
    size_t writes = 0;
    for (size_t i = 0; i < decoded.events.count; i++) {
        writes += decoded.events.items[i].kind == TRC_ITM_WRITE;
        assert_int_equal(decoded.events.items[i].has_ticks,
                         decoded.events.items[i].kind != TRC_ITM_WRITE);
    }
    assert_int_equal(writes, 10);
    struct outcome text = run_on("text -", &stream.bytes);
    assert_string_equal(text.results, "boot\ndone\n");
    assert_survives_failed_allocations("console -", stream.bytes.items, 1000);
    outcome_free(&text);
    swo_decoded_free(&decoded);
    swo_stream_free(&stream);
    psf_encoder_free(&psf);
}

static void an_overflow_loses_only_the_records_that_it_hits(void **state)
{
    (void)state;
    struct psf_encoder psf = recording();
    struct swo_stream stream = {0};
    put_on_port(&stream, 1, 4, &psf.bytes, 0, psf.records.items[300].offset + 4);
    put_hex(&stream.bytes, "70");
    put_on_port(&stream, 1, 4, &psf.bytes, psf.records.items[304].offset + 4, psf.bytes.count);

    struct outcome whole = run_on("events - --json", &psf.bytes);
    struct outcome holed = run_on("events - --json", &stream.bytes);
    assert_contains(holed.results, "\"kind\":\"overflow\"");
    assert_contains(holed.results, "\"count\":5");
    assert_string_equal(holed.results + holed.results_length - 5000,
                        whole.results + whole.results_length - 5000);
    outcome_free(&whole);
    outcome_free(&holed);
    swo_stream_free(&stream);
    psf_encoder_free(&psf);
}

static void a_stream_joined_after_its_header_says_so_and_takes_the_next(void **state)
{
    (void)state;
    struct psf_encoder psf = recording();
    struct swo_stream stream = {0};
    put_on_port(&stream, 1, 4, &psf.bytes, psf.records.items[100].offset + 4, psf.bytes.count);
    struct outcome joined = run_command("events -", stream.bytes.items, stream.bytes.count);
    assert_contains(joined.exit ? joined.error : joined.messages, "header");

    put_on_port(&stream, 1, 4, &psf.bytes, 0, psf.bytes.count);
    struct outcome restarted = run_on("events -", &stream.bytes);
    assert_contains(restarted.results, "queue_send");
    outcome_free(&joined);
    outcome_free(&restarted);
    swo_stream_free(&stream);
    psf_encoder_free(&psf);
}

static void each_core_may_have_its_own_port(void **state)
{
    (void)state;
    struct psf_encoder psf = psf_encoder_new();
    psf.cores = 2;
    psf.has_stream_per_core = true;
    psf_encode_start(&psf);
    struct swo_stream stream = {0};
    put_on_port(&stream, 4, 4, &psf.bytes, 0, psf.bytes.count);
    for (unsigned i = 0; i < 20; i++) {
        size_t start = psf.bytes.count;
        psf.core = i % 2;
        ENCODE(&psf, 10, CODE_OS_TICK, i);
        put_on_port(&stream, 4 + psf.core, 4, &psf.bytes, start, psf.bytes.count);
    }
    struct outcome outcome = run_on("events - --json --kind os_tick,itm_write", &stream.bytes);
    assert_int_equal(count_occurrences(outcome.results, "\"core\":0"), 10);
    assert_int_equal(count_occurrences(outcome.results, "\"core\":1"), 10);
    assert_lacks(outcome.results, "itm_write");
    outcome_free(&outcome);
    swo_stream_free(&stream);
    psf_encoder_free(&psf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(psf_is_found_on_any_port_in_writes_of_any_size),
        cmocka_unit_test(other_ports_stay_and_take_no_time_from_another_clock),
        cmocka_unit_test(an_overflow_loses_only_the_records_that_it_hits),
        cmocka_unit_test(a_stream_joined_after_its_header_says_so_and_takes_the_next),
        cmocka_unit_test(each_core_may_have_its_own_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

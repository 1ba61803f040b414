/* Streams: their layouts, losses, restarts and cores, and input that comes in pieces. */
#include <stdlib.h>

#include "decode/psf/decoding.h"

enum { TASK = 0x20000100, OTHER_TASK = 0x20000200, QUEUE = 0x20000300 };

static const struct layout {
    unsigned version, word_size;
    bool big_endian;
} layouts[] = {{2, 4},  {4, 4},        {4, 4, true}, {5, 4},       {6, 4},  {7, 4},
               {8, 4},  {9, 4},        {9, 4, true}, {10, 4},      {12, 4}, {13, 4},
               {14, 4}, {14, 4, true}, {14, 8},      {13, 8, true}};

static struct psf_encoder started(struct layout layout, unsigned cores)
{
    struct psf_encoder encoder = psf_encoder_new();
    encoder.version = layout.version;
    encoder.word_size = layout.word_size;
    encoder.big_endian = layout.big_endian;
    encoder.cores = cores;
    psf_name_activity(&encoder);
    psf_encode_start(&encoder);
    return encoder;
}

static struct psf_encoder started_as_usual(unsigned cores)
{
    return started((struct layout){14, 4}, cores);
}

static void every_layout_gives_the_same_events(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct psf_encoder encoder = started(layouts[i], 1);
        ENCODE(&encoder, 10, CODE_MALLOC, 0x20004000, 88);
        ENCODE(&encoder, 10, CODE_SWITCH, TASK, 1);
        ENCODE(&encoder, 10, CODE_QUEUE_RECEIVE, QUEUE, UINT64_MAX, 3);
        ENCODE(&encoder, 10, CODE_FREE, 0x20004000,
               layouts[i].version < 10 ? 0 - UINT64_C(88) : 88);
        assert_stream_gives(&encoder, "10 (startup) malloc - ok address=0x20004000 size=88\n"
                                      "20 Producer task_switch Producer priority=1\n"
                                      "30 Producer queue_receive Mail ok timeout=-1 waiting=3\n"
                                      "40 Producer free - address=0x20004000 size=88\n");
    }
}

static void the_header_is_described(void **state)
{
    (void)state;
    struct psf_encoder encoder = started((struct layout){13, 8, true}, 2);
    ENCODE(&encoder, 1, CODE_READY, OTHER_TASK);
    struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
    const struct trace_info *info = &decoding->trace->info;
    assert_int_equal(info->version, 13);
    assert_int_equal(info->word_bits, 64);
    assert_int_equal(info->cores, 2);
    assert_int_equal(info->frequency, 1000000);
    assert_true(info->big_endian);
    assert_string_equal(names_label(&decoding->trace->names, info->kernel), "FreeRTOS");
    assert_int_equal(info->objects.count, 1);
    assert_int_equal(info->objects.items[0].type, OBJECT_TASK);
    assert_int_equal(info->objects.items[0].priority, 2);
    decoding_free(decoding);
    psf_encoder_free(&encoder);
}

static void lost_records_are_counted_where_they_were_lost(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(1);
    ENCODE(&encoder, 1, CODE_SWITCH, TASK);
    encoder.counters[0] += 40000;
    ENCODE(&encoder, 1, CODE_READY, TASK);
    encoder.counters[0] += 30000;
    ENCODE(&encoder, 1, CODE_READY, TASK);
    encoder.counters[0] += 1;
    ENCODE(&encoder, 1, CODE_SWITCH, TASK);
    assert_stream_gives(&encoder, "1 Producer task_switch Producer\n"
                                  "2 - lost - count=40000\n"
                                  "2 - task_ready Producer\n"
                                  "3 - lost - count=30000\n"
                                  "3 - task_ready Producer\n"
                                  "4 - lost - count=1\n"
                                  "4 Producer task_switch Producer\n");
}

static void a_counter_that_looks_like_the_magic_number_is_no_header(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.counters[0] = 0x5051;
    psf_encode_start(&encoder);
    ENCODE(&encoder, 0, 0x600, 1, 2, 3, 4);
    ENCODE(&encoder, 1, CODE_OS_TICK, 5);
    assert_stream_gives(&encoder,
                        "0 (startup) unknown - code=1536 word0=0x1 word1=0x2 word2=0x3 word3=0x4\n"
                        "1 (startup) os_tick - count=5\n");
}

static void a_header_is_found_where_its_magic_number_is_the_next_counter(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.counters[0] = 0x5053 - 23;
    psf_encode_start(&encoder);
    psf_encode_activity(&encoder, 1, 20);
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "the last words", TASK);
    size_t restart = encoder.bytes.count;
    psf_encode_start(&encoder);
    for (size_t cut = restart; cut <= encoder.bytes.count; cut++) {
        struct decoding *decoding = decoding_open();
        decoding_feed(decoding, encoder.bytes.items, cut);
        decoding_feed(decoding, encoder.bytes.items + cut, encoder.bytes.count - cut);
        psf_stream_finish(decoding->stream);
        assert_int_equal(count_occurrences(decoding_lines(decoding), "trace_start"), 2);
        assert_lacks(decoding_lines(decoding), "damage");
        decoding_free(decoding);
    }
    psf_encoder_free(&encoder);
}

static void a_record_of_a_core_that_the_new_header_lacks_is_damage(void **state)
{
    (void)state;
    struct psf_encoder before = started_as_usual(3), after = started_as_usual(2);
    size_t record = before.bytes.count;
    before.core = 2;
    for (int i = 0; i < 5; i++)
        ENCODE(&before, 1, CODE_READY, TASK);
    size_t cut = before.bytes.count - 2;
    struct decoding *decoding = decoding_open();
    psf_stream_feed(decoding->stream, 0, before.bytes.items, record, 0);
    psf_stream_feed(decoding->stream, 2, before.bytes.items + record, cut - record, 0);
    psf_stream_feed(decoding->stream, 0, after.bytes.items, after.bytes.count, 0);
    psf_stream_feed(decoding->stream, 2, before.bytes.items + cut, 2, 0);
    psf_stream_finish(decoding->stream);
    assert_int_equal(count_occurrences(decoding_lines(decoding), "task_ready"), 4);
    assert_contains(decoding_lines(decoding), "damage");
    decoding_free(decoding);
    psf_encoder_free(&before);
    psf_encoder_free(&after);
}

static void time_goes_on_through_a_restart(void **state)
{
    (void)state;
    for (unsigned version = 9; version <= 10; version++) {
        struct psf_encoder encoder = started((struct layout){version, 4}, 1);
        ENCODE(&encoder, 0xF0000000, CODE_READY, TASK);
        encoder.entries[0].name = "Renamed";
        encoder.counters[0] += 77;
        encoder.ticks += 0x20000000;
        psf_encode_start(&encoder);
        ENCODE(&encoder, 1, CODE_READY, TASK);
        struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_contains(decoding_lines(decoding), "4026531840 - restart - reset=0: recording was");
        assert_contains(decoding_lines(decoding), "4563402753 (startup) task_ready Renamed\n");
        assert_lacks(decoding_lines(decoding), "lost");
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

static void time_does_not_fall_at_a_reset_and_keeps_its_unit(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(1);
    ENCODE(&encoder, 500, CODE_READY, TASK);
    for (uint32_t megahertz = 1; megahertz <= 2; megahertz++) {
        encoder.ticks = 0;
        encoder.frequency = megahertz * 1000000;
        psf_encode_start(&encoder);
        ENCODE(&encoder, 100, CODE_READY, TASK);
    }
    assert_stream_gives(
        &encoder, "500 (startup) task_ready Producer\n"
                  "500 - restart - reset=1: the target was reset; how long that took is unknown\n"
                  "500 (startup) trace_start -\n"
                  "600 (startup) task_ready Producer\n"
                  "600 - restart - reset=1: the target was reset; how long that took is unknown\n"
                  "600 (startup) trace_start -\n"
                  "650 (startup) task_ready Producer\n");
}

static void pieces_of_any_size_change_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4 * COUNT_OF(layouts); seed++) {
        struct layout layout = layouts[seed % COUNT_OF(layouts)];
        struct psf_encoder encoder = started(layout, layout.version > 8 && seed % 3 == 0 ? 2 : 1);
        uint64_t random = seed;
        psf_encode_activity(&encoder, seed, 60);
        encoder.counters[0] += 9;
        psf_encode_activity(&encoder, seed + 1, 60);
        psf_encode_start(&encoder);
        psf_encode_activity(&encoder, seed + 2, 60);
        for (uint64_t i = 0; i < seed % 4 * 5; i++)
            encoder.bytes.items[random_below(&random, (uint32_t)encoder.bytes.count)] ^= 0x55;

        struct decoding *whole = decode_stream(encoder.bytes.items, encoder.bytes.count);
        struct decoding *pieces = decoding_open();
        for (size_t at = 0, size; at < encoder.bytes.count; at += size) {
            size = 1 + random_below(&random, seed % 2 ? 4 : 1500);
            size = MIN(size, encoder.bytes.count - at);
            decoding_feed(pieces, encoder.bytes.items + at, size);
        }
        psf_stream_finish(pieces->stream);
        assert_string_equal(decoding_lines(pieces), decoding_lines(whole));
        decoding_free(whole);
        decoding_free(pieces);
        psf_encoder_free(&encoder);
    }
}

static void a_pause_shows_every_whole_record(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(2);
    psf_encode_activity(&encoder, 1, 20);
    encoder.counters[0] += 500;
    psf_encode_activity(&encoder, 2, 20);
    struct decoding *decoding = decoding_open();
    size_t whole = 0;
    for (size_t at = 0; at < encoder.bytes.count; at++) {
        const struct encoded_record *record = &encoder.records.items[whole];
        whole += record->offset + record->size == at + 1;
        decoding_feed(decoding, encoder.bytes.items + at, 1);
        psf_stream_flush(decoding->stream);
        const char *lines = decoding_lines(decoding);
        assert_int_equal(count_occurrences(lines, "\n") - count_occurrences(lines, " lost "),
                         whole);
    }
    decoding_free(decoding);
    psf_encoder_free(&encoder);
}

/* Feeds all of one core's records and then the next's, as the recorder's own buffer sends them. */
static void feed_by_core(struct decoding *decoding, const struct psf_encoder *encoder,
                         unsigned first_lane, bool on_own_lanes)
{
    const struct encoded_record *records = encoder->records.items;
    unsigned starter = records[0].core;
    psf_stream_feed(decoding->stream, first_lane + (on_own_lanes ? starter : 0),
                    encoder->bytes.items, records[0].offset, 0);
    for (unsigned turn = 0; turn < encoder->cores; turn++) {
        unsigned core = (starter + turn) % encoder->cores;
        for (size_t i = 0; i < encoder->records.count; i++) {
            if (records[i].core == core)
                psf_stream_feed(decoding->stream, first_lane + (on_own_lanes ? core : 0),
                                encoder->bytes.items + records[i].offset, records[i].size, 0);
        }
    }
    psf_stream_finish(decoding->stream);
}

static void cores_that_come_in_bursts_are_merged_by_time(void **state)
{
    (void)state;
    for (int on_own_lanes = 0; on_own_lanes <= 1; on_own_lanes++) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.cores = 3;
        encoder.core = 1;
        encoder.has_stream_per_core = on_own_lanes;
        encoder.ticks = UINT32_MAX - 5000;
        psf_encode_start(&encoder);
        psf_encode_activity(&encoder, 7, 300);
        struct decoding *in_order = decode_stream(encoder.bytes.items, encoder.bytes.count);
        struct decoding *in_bursts = decoding_open();
        feed_by_core(in_bursts, &encoder, 4, on_own_lanes);
        assert_string_equal(decoding_lines(in_bursts), decoding_lines(in_order));
        assert_int_equal(count_occurrences(decoding_lines(in_order), "\n"), 301);
        decoding_free(in_order);
        decoding_free(in_bursts);
        psf_encoder_free(&encoder);
    }
}

static void the_first_record_tells_the_lanes_of_the_other_cores(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.cores = 3;
    encoder.core = 1;
    encoder.has_stream_per_core = true;
    psf_encode_start(&encoder);
    struct decoding *decoding = decoding_open();
    psf_stream_feed(decoding->stream, 5, encoder.bytes.items, encoder.bytes.count, 0);
    assert_int_equal(psf_stream_lanes(decoding->stream), 7 << 4);
    decoding_free(decoding);
    psf_encoder_free(&encoder);
}

static void a_core_that_was_silent_for_laps_keeps_the_time(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(2);
    encoder.core = 1;
    ENCODE(&encoder, 1, CODE_READY, TASK);
    encoder.core = 0;
    for (int i = 0; i < 3; i++)
        ENCODE(&encoder, 3000000000, CODE_OS_TICK, 1);
    encoder.core = 1;
    encoder.counters[1] += 4000;
    ENCODE(&encoder, 1, CODE_READY, TASK);
    assert_stream_gives(&encoder, "1@1 (startup) task_ready Producer\n"
                                  "3000000001@0 (startup) os_tick - count=1\n"
                                  "6000000001@0 (startup) os_tick - count=1\n"
                                  "9000000001@0 (startup) os_tick - count=1\n"
                                  "9000000002@1 - lost - count=4000\n"
                                  "9000000002@1 - task_ready Producer\n");
}

static void a_live_source_does_not_wait_long_for_a_silent_core(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(2);
    for (uint64_t tick = 1; tick <= 200; tick++)
        ENCODE(&encoder, 1000, CODE_OS_TICK, tick);
    encoder.core = 1;
    encoder.ticks = 5;
    ENCODE(&encoder, 0, CODE_READY, TASK);
    struct decoding *decoding = decoding_open();
    decoding->trace->is_endless = true;
    decoding_feed(decoding, encoder.bytes.items, encoder.bytes.count);
    assert_contains(decoding_lines(decoding), "count=140\n");
    assert_lacks(decoding_lines(decoding), "count=160\n");

    psf_stream_finish(decoding->stream);
    assert_contains(decoding_lines(decoding), "149000@1 (startup) task_ready");
    decoding_free(decoding);
    psf_encoder_free(&encoder);
}

static void an_address_that_is_used_again_does_not_keep_its_name(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(1);
    ENCODE(&encoder, 1, CODE_QUEUE_DELETE, QUEUE, 0);
    ENCODE(&encoder, 1, CODE_QUEUE_CREATE, QUEUE, 4);
    ENCODE_TEXT(&encoder, 1, CODE_NAME, "Replies", QUEUE);
    ENCODE(&encoder, 1, CODE_TASK_DELETE, TASK, 1);
    ENCODE(&encoder, 1, CODE_SWITCH, TASK);
    ENCODE(&encoder, 1, CODE_QUEUE_CREATE, TASK, 4);
    encoder.counters[0]++;
    ENCODE(&encoder, 1, CODE_QUEUE_CREATE, QUEUE, 2);
    assert_stream_gives(&encoder, "1 (startup) queue_delete Mail waiting=0\n"
                                  "2 (startup) queue_create 0x20000300 length=4\n"
                                  "3 (startup) object_name Replies\n"
                                  "4 (startup) task_delete Producer priority=1\n"
                                  "5 Producer task_switch Producer\n"
                                  "6 Producer queue_create 0x20000100 length=4\n"
                                  "7 - lost - count=1\n"
                                  "7 - queue_create 0x20000300 length=2\n");
}

static void failed_allocations_end_in_an_error(void **state)
{
    (void)state;
    struct psf_encoder encoder = started_as_usual(2);
    psf_encode_activity(&encoder, 1, 30);
    ENCODE(&encoder, 1, CODE_QUEUE_DELETE, QUEUE, 0);
    psf_encode_start(&encoder);
    assert_survives_failed_allocations("events -", encoder.bytes.items, encoder.bytes.count);
    psf_encoder_free(&encoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_events),
        cmocka_unit_test(the_header_is_described),
        cmocka_unit_test(lost_records_are_counted_where_they_were_lost),
        cmocka_unit_test(a_counter_that_looks_like_the_magic_number_is_no_header),
        cmocka_unit_test(a_header_is_found_where_its_magic_number_is_the_next_counter),
        cmocka_unit_test(a_record_of_a_core_that_the_new_header_lacks_is_damage),
        cmocka_unit_test(time_goes_on_through_a_restart),
        cmocka_unit_test(time_does_not_fall_at_a_reset_and_keeps_its_unit),
        cmocka_unit_test(pieces_of_any_size_change_nothing),
        cmocka_unit_test(a_pause_shows_every_whole_record),
        cmocka_unit_test(cores_that_come_in_bursts_are_merged_by_time),
        cmocka_unit_test(the_first_record_tells_the_lanes_of_the_other_cores),
        cmocka_unit_test(a_core_that_was_silent_for_laps_keeps_the_time),
        cmocka_unit_test(a_live_source_does_not_wait_long_for_a_silent_core),
        cmocka_unit_test(an_address_that_is_used_again_does_not_keep_its_name),
        cmocka_unit_test(failed_allocations_end_in_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A later snapshot reads only what changed, and is still equal to a full read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command/halt/mock_target.h"
#include "decode/classic/classic_workload.h"
#include "support/psf_encoder.h"

enum { ALLOWANCE = 512, DUMPS = 8 };

static void check_snapshot_of(struct mock_target *target, struct bytes recorder)
{
    target->reads_changes = true;
    mock_target_load(target, recorder);
    mock_target_check_snapshot(target, recorder.count);
}

static struct bytes read_dump(const char *series, int number)
{
    char path[60];
    snprintf(path, sizeof path, "series/%s/%02d.bin", series, number);
    return read_test_data(path);
}

/* From the first to the last changed byte of a ring, leaving out its longest unchanged stretch. */
static size_t changed_part(const uint8_t *before, const uint8_t *after, size_t size)
{
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < 2 * size; i++) {
        run = before[i % size] == after[i % size] ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return size - MIN(longest, size);
}

static void a_recorded_series_costs_its_new_events_and_its_tables(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        size_t ring_size, after_ring;
    } series[] = {{"classic", 4000, 16}, {"ringbuffer", 10196, 16}};
    for (size_t i = 0; i < COUNT_OF(series); i++) {
        struct mock_target *target = mock_target_new();
        struct bytes before = read_dump(series[i].name, 1);
        size_t ring_at = before.count - series[i].after_ring - series[i].ring_size;
        check_snapshot_of(target, before);
        assert_in_range(target->reads, 2, 5);
        for (int number = 2; number <= DUMPS; number++) {
            struct bytes after = read_dump(series[i].name, number);
            check_snapshot_of(target, after);
            size_t news =
                changed_part(before.items + ring_at, after.items + ring_at, series[i].ring_size);
            assert_in_range(target->bytes_read, news, MIN(ring_at + news + 160, after.count - 1));
            assert_in_range(target->reads, 2, 5);
            free(before.items);
            before = after;
        }
        free(before.items);
        mock_target_free(target);
    }
}

/* This has laps, resets to an earlier point, and reloads with other firmware. */
static void any_recorded_dump_may_follow_any_other(void **state)
{
    (void)state;
    struct bytes dumps[2 * DUMPS];
    for (int i = 0; i < 2 * DUMPS; i++)
        dumps[i] = read_dump(i < DUMPS ? "classic" : "ringbuffer", i % DUMPS + 1);
    struct mock_target *target = mock_target_new();
    for (size_t i = 0; i < COUNT_OF(dumps) * COUNT_OF(dumps); i++) {
        check_snapshot_of(target, dumps[i / COUNT_OF(dumps)]);
        check_snapshot_of(target, dumps[i % COUNT_OF(dumps)]);
    }
    mock_target_free(target);
    for (size_t i = 0; i < COUNT_OF(dumps); i++)
        free(dumps[i].items);
}

static void short_steps_of_a_seeded_run_stay_within_the_allowance(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        struct classic_workload workload =
            classic_workload_start(seed, (struct classic_config){.handles = 4});
        const struct classic_encoder *encoder = &workload.encoder;
        size_t tables = encoder->status_at - encoder->objects_at;
        struct mock_target *target = mock_target_new();
        check_snapshot_of(target, encoder->bytes);
        for (int stop = 0; stop < 60; stop++) {
            uint32_t written = encoder->written;
            classic_workload_run(&workload, random_below(&workload.random, 10));
            check_snapshot_of(target, encoder->bytes);
            assert_in_range(target->bytes_read, 1,
                            (encoder->written - written) * 4 + tables + ALLOWANCE);
        }
        mock_target_free(target);
        classic_workload_free(&workload);
    }
}

static void laps_resets_and_cleared_traces_are_noticed(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct classic_config config = {.version = 7,
                                        .ring_slots = 120,
                                        .handles = 4,
                                        .log_slots = seed % 2 ? 60 : 0,
                                        .stops_when_full = seed % 5 == 0};
        struct classic_workload workload = classic_workload_start(seed, config);
        struct mock_target *target = mock_target_new();
        uint64_t random = seed;
        for (int stop = 0; stop < 100; stop++) {
            uint32_t choice = random_below(&random, 12);
            if (choice == 0) {
                classic_workload_free(&workload);
                workload = classic_workload_start(seed, config);
                workload.random += random_below(&random, 2);
            } else if (choice == 1) {
                classic_clear(&workload.encoder);
            }
            classic_workload_run(&workload, random_below(&random, choice % 2 ? 10 : 120));
            check_snapshot_of(target, workload.encoder.bytes);
        }
        mock_target_free(target);
        classic_workload_free(&workload);
    }
}

static void another_run_with_the_same_newest_slots_is_noticed(void **state)
{
    (void)state;
    struct mock_target *target = mock_target_new();
    for (unsigned run = 1; run <= 2; run++) {
        struct classic_encoder encoder = encode_classic((struct classic_config){0});
        encoder.now = run;
        for (unsigned i = 0; i < 20 + run; i++) {
            encoder.now += 10;
            classic_call(&encoder, 0x20, 1);
        }
        check_snapshot_of(target, encoder.bytes);
        free(encoder.bytes.items);
    }
    mock_target_free(target);
}

static void every_byte_is_read_unless_the_user_asks_for_less(void **state)
{
    (void)state;
    struct mock_target *target = mock_target_new();
    struct bytes dump = read_dump("classic", 8);
    mock_target_load(target, dump);
    mock_target_check_snapshot(target, dump.count);
    /* As a second run does that differs only in its older events. */
    dump.items[dump.count - 100] ^= 1;
    dump.items[dump.count - 2100] ^= 1;
    mock_target_load(target, dump);
    mock_target_check_snapshot(target, dump.count);
    assert_int_equal(target->bytes_read, 4 + dump.count);
    assert_contains(mock_target_run(target, "snapshot --read some"), "all or changes");
    free(dump.items);
    mock_target_free(target);
}

static void the_debugger_or_the_user_can_ask_for_a_full_read(void **state)
{
    (void)state;
    struct mock_target *target = mock_target_new();
    struct bytes dump = read_dump("classic", 8);
    check_snapshot_of(target, dump);
    mock_target_run(target, "snapshot --read changes --reread");
    assert_int_equal(target->bytes_read, 4 + dump.count);
    assert_string_equal(mock_target_run(target, "reloaded"), "");
    check_snapshot_of(target, dump);
    assert_int_equal(target->bytes_read, 4 + dump.count);
    check_snapshot_of(target, dump);
    assert_in_range(target->bytes_read, 1, dump.count / 2);
    free(dump.items);
    mock_target_free(target);
}

static struct psf_encoder start_ring_buffer(uint64_t seed)
{
    static const unsigned versions[] = {10, 12, 13, 14};
    struct psf_encoder encoder = psf_encoder_new();
    encoder.version = versions[seed % 4];
    encoder.word_size = seed % 8 == 7 ? 8 : 4;
    encoder.cores = seed % 3 ? 1 : 2;
    encoder.big_endian = seed % 5 == 0;
    psf_name_activity(&encoder);
    psf_encode_start(&encoder);
    psf_encode_activity(&encoder, seed, 30);
    return encoder;
}

static void a_ring_buffer_is_right_after_laps_and_resets_and_cheap_between_them(void **state)
{
    (void)state;
    enum { CAPACITY = 2000 };
    for (uint64_t seed = 1; seed <= 24; seed++) {
        struct psf_encoder encoder = start_ring_buffer(seed);
        struct mock_target *target = mock_target_new();
        uint64_t random = seed;
        for (int stop = 0; stop < 80; stop++) {
            uint32_t choice = stop ? random_below(&random, 20) : 0;
            if (!choice) {
                psf_encoder_free(&encoder);
                encoder = start_ring_buffer(seed);
            }
            size_t written = encoder.bytes.count;
            bool is_short = choice >= 5;
            psf_encode_activity(&encoder, random_next(&random),
                                random_below(&random, is_short ? 20 : 300));
            struct bytes ring = psf_encode_ring(&encoder, CAPACITY, seed != 1);
            check_snapshot_of(target, ring);
            size_t tables = ring.count - (size_t)encoder.cores * CAPACITY;
            if (is_short)
                assert_in_range(target->bytes_read, 1,
                                encoder.bytes.count - written + tables + ALLOWANCE);
            free(ring.items);
        }
        mock_target_free(target);
        psf_encoder_free(&encoder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recorded_series_costs_its_new_events_and_its_tables),
        cmocka_unit_test(any_recorded_dump_may_follow_any_other),
        cmocka_unit_test(short_steps_of_a_seeded_run_stay_within_the_allowance),
        cmocka_unit_test(laps_resets_and_cleared_traces_are_noticed),
        cmocka_unit_test(another_run_with_the_same_newest_slots_is_noticed),
        cmocka_unit_test(every_byte_is_read_unless_the_user_asks_for_less),
        cmocka_unit_test(the_debugger_or_the_user_can_ask_for_a_full_read),
        cmocka_unit_test(a_ring_buffer_is_right_after_laps_and_resets_and_cheap_between_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

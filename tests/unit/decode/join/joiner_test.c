/* Joining dumps of seeded runs, and of the recorded RingBuffer series. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command/source/source.h"
#include "decode/classic/classic_workload.h"
#include "decode/classic/transcript.h"
#include "decode/join/joiner.h"
#include "support/psf_encoder.h"

enum { SEEDS = 100 };

struct join {
    struct transcript *transcript;
    struct joiner *joiner;
};

static struct join join_start(bool has_contexts)
{
    struct join join = {transcript_new(has_contexts)};
    join.joiner = joiner_new(join.transcript->trace);
    return join;
}

static const char *join_add(struct join *join, const struct classic_encoder *encoder)
{
    struct recorder_image image = classic_image(encoder);
    joiner_add(join->joiner, &image);
    assert_true(job_ok(&join->transcript->job));
    return transcript_text(join->transcript);
}

static void join_end(struct join *join)
{
    joiner_free(join->joiner);
    transcript_free(join->transcript);
}

static void tick(struct classic_encoder *encoder, unsigned first, unsigned last, uint64_t period)
{
    for (unsigned count = first; count <= last; count++) {
        encoder->now += period;
        classic_number(encoder, 0x03, count);
    }
}

static void overlapping_dumps_give_each_event_once_under_the_name_it_had(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct classic_config config = {.log_slots = seed % 3 == 1 ? 140 : 0,
                                        .lacks_frequency = seed % 3 == 2};
        struct classic_workload workload = classic_workload_start(seed, config);
        /* So that the 32-bit timer goes round. */
        workload.encoder.now += UINT32_MAX - 400000000;
        struct join join = join_start(false);
        for (int dump = 0; dump < 60; dump++) {
            join_add(&join, &workload.encoder);
            classic_workload_run(&workload, random_below(&workload.random, 14));
        }
        assert_string_equal(join_add(&join, &workload.encoder), (char *)workload.truth.items);
        assert_false(join.transcript->trace->info.wrapped);
        join_end(&join);
        classic_workload_free(&workload);
    }
}

static void events_at_the_same_time_are_neither_dropped_nor_repeated(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){0});
    struct join join = join_start(false);
    for (size_t count = 1; count <= 80; count++) {
        classic_call(&encoder, 0x20, 1);
        assert_int_equal(count_occurrences(join_add(&join, &encoder), "queue_send"), count);
    }
    join_end(&join);
    free(encoder.bytes.items);
}

static void a_gap_in_a_periodic_system_is_lost_and_not_taken_for_an_overlap(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 10});
    struct join join = join_start(false);
    tick(&encoder, 1, 12, 100);
    join_add(&join, &encoder);
    tick(&encoder, 13, 23, 100);
    const char *text = join_add(&join, &encoder);
    assert_contains(text, "1200 os_tick count=12\n"
                          "1200 lost 'events were overwritten between two dumps'\n"
                          "1400 os_tick count=14\n");
    assert_int_equal(count_occurrences(text, "os_tick"), 20);
    join_end(&join);
    free(encoder.bytes.items);
}

static void a_gap_over_a_timer_lap_with_no_frequency_is_no_restart(void **state)
{
    (void)state;
    struct classic_encoder encoder =
        encode_classic((struct classic_config){.ring_slots = 4, .lacks_frequency = true});
    struct join join = join_start(false);
    tick(&encoder, 1, 2, 2000000000);
    join_add(&join, &encoder);
    tick(&encoder, 3, 3, 300000000);
    tick(&encoder, 4, 9, 1);
    assert_contains(join_add(&join, &encoder), "dumps'\n4300000003 os_tick count=6\n");
    join_end(&join);
    free(encoder.bytes.items);
}

static void a_gap_in_the_ring_shows_although_the_user_events_overlap(void **state)
{
    (void)state;
    struct classic_encoder encoder =
        encode_classic((struct classic_config){.ring_slots = 4, .log_slots = 20});
    struct join join = join_start(false);
    tick(&encoder, 1, 2, 10);
    classic_log(&encoder, "App", "once", NULL);
    join_add(&join, &encoder);
    tick(&encoder, 3, 9, 10);
    const char *text = join_add(&join, &encoder);
    assert_int_equal(count_occurrences(text, "once"), 1);
    assert_int_equal(count_occurrences(text, "lost"), 1);
    join_end(&join);
    free(encoder.bytes.items);
}

static void a_halt_in_the_middle_of_an_event_does_not_break_the_seam(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 20});
    struct join join = join_start(false);
    for (unsigned count = 1; count <= 40; count++) {
        tick(&encoder, count, count, 10 + count);
        /* The recorder has moved its clock on, and has yet to store the event. */
        uint8_t *clock = encoder.bytes.items + 40, ahead = count == 25 ? 5 : 0;
        *clock = (uint8_t)(*clock + ahead);
        if (count % 5 == 0)
            join_add(&join, &encoder);
    }
    const char *text = transcript_text(join.transcript);
    assert_int_equal(count_occurrences(text, "\n"), 40);
    assert_contains(text, "575 os_tick count=25\n611 os_tick count=26\n");
    join_end(&join);
    free(encoder.bytes.items);
}

static void a_restart_is_shown_and_time_goes_on(void **state)
{
    (void)state;
    /* The second run is shorter; is as long but different; has passed the first's end. */
    static const unsigned second_runs[][2] = {{2, 100}, {6, 70}, {6, 5000}};
    for (size_t i = 0; i < COUNT_OF(second_runs); i++) {
        struct classic_encoder encoder = encode_classic((struct classic_config){0});
        struct join join = join_start(false);
        tick(&encoder, 1, 4, 100);
        join_add(&join, &encoder);
        classic_clear(&encoder);
        tick(&encoder, 1, second_runs[i][0], second_runs[i][1]);
        assert_contains(join_add(&join, &encoder),
                        "400 os_tick count=4\n"
                        "400 restart 'the target restarted, or its trace was cleared'\n"
                        "400 os_tick count=1\n");
        tick(&encoder, 9, 9, 1);
        const char *text = join_add(&join, &encoder);
        assert_int_equal(count_occurrences(text, "\n"), 4 + 1 + second_runs[i][0] + 1);
        join_end(&join);
        free(encoder.bytes.items);
    }
}

static void a_second_run_with_the_same_timing_is_told_by_its_older_events(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){0});
    struct join join = join_start(false);
    tick(&encoder, 1, 60, 10);
    join_add(&join, &encoder);
    encoder.bytes.items[encoder.ring_at + 2 * 4] = 0x89;
    assert_contains(join_add(&join, &encoder), "600 restart");
    join_end(&join);
    free(encoder.bytes.items);
}

static void the_running_task_is_known_from_the_dump_before(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 4});
    struct join join = join_start(true);
    classic_name(&encoder, CLASS_TASK, 1, "Main", 1);
    classic_call(&encoder, 0x06, 1);
    tick(&encoder, 1, 2, 10);
    join_add(&join, &encoder);
    tick(&encoder, 3, 4, 10);
    assert_contains(join_add(&join, &encoder), "40 Main: os_tick count=4\n");
    tick(&encoder, 5, 12, 10);
    assert_contains(join_add(&join, &encoder), "\n120 os_tick count=12\n");
    join_end(&join);
    free(encoder.bytes.items);
}

static void damage_in_the_overlap_does_not_break_the_seam(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){0});
    struct join join = join_start(false);
    tick(&encoder, 1, 20, 10);
    join_add(&join, &encoder);
    encoder.bytes.items[encoder.ring_at + 10 * 4] = 0x89;
    tick(&encoder, 21, 30, 10);
    const char *text = join_add(&join, &encoder);
    assert_int_equal(count_occurrences(text, "os_tick"), 30);
    assert_int_equal(count_occurrences(text, "\n"), 30);
    join_end(&join);
    free(encoder.bytes.items);
}

static const char *join_add_ring(struct join *join, const struct psf_encoder *encoder,
                                 size_t capacity)
{
    struct bytes ring = psf_encode_ring(encoder, capacity, true);
    struct recorder_search search = {.job = &join->transcript->job};
    assert_true(recorder_search_feed(&search, ring.items, ring.count));
    joiner_add(join->joiner, &search.found);
    recorder_search_free(&search);
    free(ring.items);
    return transcript_text(join->transcript);
}

static void small_ring_buffers_joined_are_one_large_one(void **state)
{
    (void)state;
    static const unsigned versions[] = {10, 12, 13, 14};
    for (uint64_t seed = 1; seed <= 24; seed++) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.version = versions[seed % 4];
        encoder.cores = 1 + (unsigned)(seed % 3);
        encoder.ticks = UINT32_MAX - 5000;
        psf_name_activity(&encoder);
        psf_encode_start(&encoder);
        struct join small = join_start(true), large = join_start(true);
        uint64_t random = seed;
        for (int dump = 0; dump < 40; dump++) {
            psf_encode_activity(&encoder, random_next(&random), random_below(&random, 15));
            join_add_ring(&small, &encoder, 800);
        }
        assert_string_equal(transcript_text(small.transcript),
                            join_add_ring(&large, &encoder, 32000));
        join_end(&small);
        join_end(&large);
        psf_encoder_free(&encoder);
    }
}

static void a_name_that_the_recorder_forgets_is_recalled_until_its_address_is_reused(void **state)
{
    (void)state;
    enum { QUEUE = 0x20001000 };
    struct psf_encoder encoder = psf_encoder_new();
    encoder.version = 10;
    encoder.entries[0] = (struct encoded_entry){QUEUE, "Jobs"};
    psf_encode_start(&encoder);
    struct join join = join_start(false);
    join_add_ring(&join, &encoder, 800);

    ENCODE(&encoder, 10, CODE_QUEUE_DELETE, QUEUE, 0);
    ENCODE(&encoder, 10, CODE_QUEUE_CREATE, QUEUE, 4);
    encoder.entries[0] = (struct encoded_entry){QUEUE + 0x100, "Other"};
    const char *text = join_add_ring(&join, &encoder, 800);
    assert_contains(text, "queue_delete Jobs");
    assert_contains(text, "queue_create 0x20001000");
    join_end(&join);
    psf_encoder_free(&encoder);
}

static void dumps_whose_clock_never_ran_are_one_run(void **state)
{
    (void)state;
    /* The ring holds ten rounds. Only a count of ticks, or an address, tells them apart. */
    static const struct {
        unsigned rounds_between, losses;
        bool allocates;
    } cases[] = {{0, 0}, {3, 0}, {30, 4}, {50, 4, true}};
    enum { TASK = 0x20000100, ROUND_RECORDS = 5 };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct psf_encoder encoder = psf_encoder_new();
        psf_encode_start(&encoder);
        struct join join = join_start(false);
        unsigned rounds = 0;
        for (unsigned dump = 0; dump < 5; dump++) {
            for (; rounds < 40 + dump * cases[i].rounds_between; rounds++) {
                if (cases[i].allocates)
                    ENCODE(&encoder, 0, CODE_MALLOC, 0x20001000 + 8 * rounds, 8);
                else
                    ENCODE(&encoder, 0, CODE_OS_TICK, rounds);
                for (unsigned record = 1; record < ROUND_RECORDS; record++)
                    ENCODE(&encoder, 0, CODE_READY, TASK + 0x100 * record);
            }
            join_add_ring(&join, &encoder, 600);
        }
        const char *text = transcript_text(join.transcript);
        assert_int_equal(count_occurrences(text, "restart"), 0);
        assert_int_equal(count_occurrences(text, "lost"), cases[i].losses);
        for (unsigned count = 35; count < rounds && !cases[i].losses; count++) {
            char line[32];
            snprintf(line, sizeof line, "os_tick count=%u\n", count);
            assert_int_equal(count_occurrences(text, line), 1);
        }
        join_end(&join);
        psf_encoder_free(&encoder);
    }
}

static struct recorder_image load_ring_buffer(struct job *job, int number)
{
    char path[sizeof TEST_DATA + 40];
    snprintf(path, sizeof path, TEST_DATA "/series/ringbuffer/%02d.bin", number);
    struct recorder_image image = {0};
    struct trace *trace = trace_new(job);
    assert_true(source_load_recorder(trace, path, &image));
    trace_free(trace);
    return image;
}

static void what_is_new_in_each_dump_adds_up_to_the_joined_trace(void **state)
{
    (void)state;
    struct join join = join_start(false);
    struct recorder_image earlier = {0};
    for (int number = 1; number <= 8; number++) {
        size_t known = strlen(transcript_text(join.transcript));
        struct recorder_image later = load_ring_buffer(&join.transcript->job, number);
        joiner_add(join.joiner, &later);

        struct transcript *news = transcript_new(false);
        recorder_image_decode_since(number > 1 ? &earlier : NULL, &later, news->trace);
        assert_string_equal(transcript_text(news), transcript_text(join.transcript) + known);
        assert_true(news->trace->event_count > 0);
        transcript_free(news);
        free(earlier.bytes.items);
        earlier = later;
    }
    free(earlier.bytes.items);
    join_end(&join);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    assert_survives_failed_allocations("events --last 1 " TEST_DATA
                                       "/series/classic/01.bin " TEST_DATA "/series/classic/02.bin",
                                       "", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_dumps_give_each_event_once_under_the_name_it_had),
        cmocka_unit_test(events_at_the_same_time_are_neither_dropped_nor_repeated),
        cmocka_unit_test(a_gap_in_a_periodic_system_is_lost_and_not_taken_for_an_overlap),
        cmocka_unit_test(a_gap_over_a_timer_lap_with_no_frequency_is_no_restart),
        cmocka_unit_test(a_gap_in_the_ring_shows_although_the_user_events_overlap),
        cmocka_unit_test(a_halt_in_the_middle_of_an_event_does_not_break_the_seam),
        cmocka_unit_test(a_restart_is_shown_and_time_goes_on),
        cmocka_unit_test(a_second_run_with_the_same_timing_is_told_by_its_older_events),
        cmocka_unit_test(the_running_task_is_known_from_the_dump_before),
        cmocka_unit_test(damage_in_the_overlap_does_not_break_the_seam),
        cmocka_unit_test(small_ring_buffers_joined_are_one_large_one),
        cmocka_unit_test(a_name_that_the_recorder_forgets_is_recalled_until_its_address_is_reused),
        cmocka_unit_test(what_is_new_in_each_dump_adds_up_to_the_joined_trace),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(dumps_whose_clock_never_ran_are_one_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

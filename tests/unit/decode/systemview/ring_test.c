/* SystemView's buffer in dumps of RAM, and series of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/join/joiner.h"
#include "decode/memory/search.h"
#include "decode/psf/decoding.h"
#include "decode/systemview/systemview_encoder.h"

enum { ROUNDS = 200, ROUNDS_FOR_A_START = 12 };

static const struct ram_layout usual = {0x4000, .block_at = 0x3000, .buffer_at = 0x6D8, 0x1000};

struct post_mortem_run {
    struct systemview_encoder encoder;
    size_t ends[ROUNDS];
};

/* Each round ends with a log of its number, and the start recurs. */
static struct post_mortem_run post_mortem_run(uint64_t seed)
{
    struct post_mortem_run run = {freertos_v11_started()};
    struct systemview_encoder *e = &run.encoder;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        if (i % ROUNDS_FOR_A_START == ROUNDS_FOR_A_START - 1) {
            systemview_encode_start(e, "O=FreeRTOS", (uint32_t)(e->ticks / 1000 * 1000));
            systemview_encode_tasks(e);
        }
        systemview_encode_activity(e, &seed, 1);
        PRINT(e, "end of %u.", 0, 1, i);
        run.ends[i] = e->bytes.count;
    }
    return run;
}

static void assert_has_rounds(const char *listing, unsigned first, unsigned last)
{
    for (unsigned i = first; i <= last; i++) {
        char text[20];
        sprintf(text, "end of %u.", i);
        assert_int_equal(count_occurrences(listing, text), 1);
    }
}

static void the_buffer_is_found_in_a_dump_that_has_no_addresses(void **state)
{
    (void)state;
    struct post_mortem_run run = post_mortem_run(1);
    uint64_t seed = 2;
    unsigned refused = 0;
    for (unsigned trial = 0; trial < 24; trial++) {
        unsigned last = trial < 4 ? trial * 9 : 60 + random_below(&seed, ROUNDS - 60);
        struct ram_layout layout = usual;
        layout.block_at = trial % 2 ? 0x500 : layout.block_at;
        layout.big_endian = trial % 3 == 2;
        struct bytes ram = systemview_encode_ram(&run.encoder, run.ends[last], layout);
        size_t skipped = trial % 4 == 3 ? 4 * random_below(&seed, 200) : 0;
        struct outcome outcome = run_command("events -", ram.items + skipped, ram.count - skipped);
        if (skipped && outcome.exit) {
            assert_contains(outcome.error, "exactly where is unclear");
            refused++;
            outcome_free(&outcome);
            free(ram.items);
            continue;
        }
        assert_string_equal(outcome.messages, "");
        assert_has_rounds(outcome.results, last - MIN(last, 30), last);
        assert_lacks(outcome.results, "unknown");
        assert_lacks(outcome.results, "restart");
        outcome_free(&outcome);
        outcome = run_command("info - --json", ram.items + skipped, ram.count - skipped);
        assert_contains(outcome.results, trial < 4 ? "\"wrapped\":false" : "\"wrapped\":true");
        outcome_free(&outcome);
        free(ram.items);
    }
    assert_in_range(refused, 0, 2);
    free(run.encoder.bytes.items);
}

static void a_buffer_is_found_far_before_its_control_block_anywhere_in_a_large_dump(void **state)
{
    (void)state;
    struct post_mortem_run run = post_mortem_run(1);
    /* The search lets go of its past a MiB at a time. A decoy is a signature on the way. */
    static const struct {
        size_t buffer_at, decoy_at;
    } places[] = {{MIB - 0x800}, {2 * MIB - 900 * KIB}, {2 * MIB - 0x800, MIB + 0x800}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t block_at = places[i].buffer_at + 1000 * KIB;
        struct ram_layout layout = {block_at + 0x1000, .block_at = block_at,
                                    .buffer_at = places[i].buffer_at, 0x1000};
        struct bytes ram = systemview_encode_ram(&run.encoder, run.ends[9], layout);
        if (places[i].decoy_at)
            memcpy(ram.items + places[i].decoy_at, "TXTB", 4);
        struct recorder_search search;
        struct job job;
        job_init(&job, &(struct trc_host){0});
        recorder_search_init(&search, &job, NULL);
        for (size_t at = 0; at < ram.count; at += 100 * KIB)
            recorder_search_feed(&search, ram.items + at, MIN(ram.count - at, 100 * KIB));
        assert_true(recorder_search_finish(&search));
        assert_string_equal(search.found.format->name, "systemview");
        assert_int_equal(search.found.offset, block_at);
        recorder_search_free(&search);
        free(ram.items);
    }
    free(run.encoder.bytes.items);
}

static void a_console_alone_is_no_recorder(void **state)
{
    (void)state;
    struct systemview_encoder text = {0};
    while (text.bytes.count < 5000)
        put_bytes(&text.bytes, "the motor runs\n", 15);
    struct bytes ram = systemview_encode_ram(&text, text.bytes.count, usual);
    struct outcome outcome = run_command("info -", ram.items, ram.count);
    assert_lacks(outcome.results, "SystemView");
    outcome_free(&outcome);
    free(ram.items);
    free(text.bytes.items);
}

static void a_streaming_buffer_that_nobody_reads_has_stopped(void **state)
{
    (void)state;
    struct post_mortem_run run = post_mortem_run(3);
    struct ram_layout layout = usual;
    layout.streams = true;
    layout.unread = run.ends[20];
    layout.buffer_size = run.ends[20] + 5;
    struct bytes ram = systemview_encode_ram(&run.encoder, run.ends[20], layout);
    struct outcome outcome = run_command("why -", ram.items, ram.count);
    assert_contains(outcome.results, "recording stopped");
    outcome_free(&outcome);
    free(ram.items);

    layout.unread = 0;
    ram = systemview_encode_ram(&run.encoder, run.ends[90], layout);
    outcome = run_command("events -", ram.items, ram.count);
    assert_has_rounds(outcome.results, 75, 90);
    outcome_free(&outcome);
    outcome = run_command("why -", ram.items, ram.count);
    assert_lacks(outcome.results, "recording stopped");
    outcome_free(&outcome);
    assert_survives_failed_allocations("events -", ram.items, ram.count);
    free(ram.items);
    free(run.encoder.bytes.items);
}

/* What the joined dumps after these rounds give. */
static struct decoding *join_dumps(const struct post_mortem_run *run, const uint32_t *rounds,
                                   size_t count)
{
    struct decoding *decoding = decoding_new();
    struct joiner *joiner = joiner_new(decoding->trace);
    for (size_t i = 0; i < count; i++) {
        struct bytes ram = systemview_encode_ram(&run->encoder, run->ends[rounds[i]], usual);
        struct recorder_search search;
        recorder_search_init(&search, &decoding->job, NULL);
        recorder_search_feed(&search, ram.items, ram.count);
        assert_true(recorder_search_finish(&search));
        joiner_add(joiner, &search.found);
        recorder_search_free(&search);
        free(ram.items);
    }
    joiner_free(joiner);
    trace_deliver(decoding->trace);
    return decoding;
}

static void dumps_that_overlap_join_into_the_stream_itself(void **state)
{
    (void)state;
    struct post_mortem_run run = post_mortem_run(4);
    struct decoding *joined = join_dumps(&run, NUMBERS(3, 20, 20, 45, 70, 71, 100));
    char *whole = systemview_lines(run.encoder.bytes.items, run.ends[100]);
    assert_string_equal(decoding_lines(joined), whole);
    free(whole);
    decoding_free(joined);
    free(run.encoder.bytes.items);
}

static void no_overlap_is_a_loss_and_an_earlier_time_is_a_restart(void **state)
{
    (void)state;
    struct post_mortem_run run = post_mortem_run(5);
    for (uint32_t later = 85; later < 105; later++) {
        struct decoding *joined = join_dumps(&run, NUMBERS(60, later));
        const char *lines = decoding_lines(joined);
        assert_lacks(lines, "restart");
        assert_has_rounds(lines, 30, 60);
        assert_has_rounds(lines, strstr(lines, " lost ") ? later - 30 : 61, later);
        decoding_free(joined);
    }
    struct decoding *joined = join_dumps(&run, NUMBERS(60, 199, 100, 5));
    const char *lines = decoding_lines(joined);
    assert_int_equal(count_occurrences(lines, " lost "), 1);
    assert_int_equal(count_occurrences(lines, " restart "), 2);
    /* Across the gap, time is known to a tick of the kernel. */
    const char *last = strstr(lines, "end of 199.");
    while (last[-1] != '\n')
        last--;
    assert_in_range(strtoull(last, NULL, 10), run.encoder.ticks - 2000, run.encoder.ticks + 2000);
    decoding_free(joined);
    free(run.encoder.bytes.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_buffer_is_found_in_a_dump_that_has_no_addresses),
        cmocka_unit_test(a_buffer_is_found_far_before_its_control_block_anywhere_in_a_large_dump),
        cmocka_unit_test(a_console_alone_is_no_recorder),
        cmocka_unit_test(a_streaming_buffer_that_nobody_reads_has_stopped),
        cmocka_unit_test(dumps_that_overlap_join_into_the_stream_itself),
        cmocka_unit_test(no_overlap_is_a_loss_and_an_earlier_time_is_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

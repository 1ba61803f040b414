/* Whole snapshots: what their tables say, and seeded runs that are intact, cut or damaged. */
#include <stdlib.h>
#include <string.h>

#include "decode/classic/classic_workload.h"
#include "decode/classic/layout.h"
#include "decode/classic/transcript.h"

enum { SEEDS = 200 };

static const char *truth_of(const struct classic_workload *workload)
{
    return (const char *)workload->truth.items;
}

static const char *next_line(const char *text)
{
    return strchr(text, '\n') + 1;
}

static void a_ring_that_has_not_wrapped_gives_every_event(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct classic_config config = {.ring_slots = 2000, .log_slots = seed % 2 ? 900 : 0};
        struct classic_workload workload = classic_workload_start(seed, config);
        classic_workload_run(&workload, 200);
        struct transcript *transcript = transcript_new(false);
        assert_string_equal(transcript_decode(transcript, classic_image(&workload.encoder)),
                            truth_of(&workload));
        transcript_free(transcript);
        classic_workload_free(&workload);
    }
}

static void a_wrapped_ring_gives_the_newest_events_at_their_true_times(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct classic_workload workload = classic_workload_start(seed, (struct classic_config){0});
        classic_workload_run(&workload, 300 + (size_t)seed * 10);
        struct transcript *transcript = transcript_new(false);
        const char *text = transcript_decode(transcript, classic_image(&workload.encoder));
        assert_true(transcript->trace->info.wrapped);
        assert_in_range(count_occurrences(text, "\n"), workload.encoder.config.ring_slots / 5,
                        workload.event_count - 1);
        assert_string_equal(text, strchr(truth_of(&workload), '\0') - strlen(text));
        transcript_free(transcript);
        classic_workload_free(&workload);
    }
}

static void a_wrapped_buffer_of_user_events_keeps_its_times_over_timer_laps(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.log_slots = 3});
    for (int i = 0; i < 5; i++) {
        encoder.now += 3000000000;
        classic_log(&encoder, "App", "tick", NULL);
    }
    struct transcript *transcript = transcript_new(false);
    assert_string_equal(transcript_decode(transcript, classic_image(&encoder)),
                        "9000000000 log App 'tick'\n12000000000 log App 'tick'\n"
                        "15000000000 log App 'tick'\n");
    transcript_free(transcript);
    free(encoder.bytes.items);
}

static void a_ring_that_stops_when_full_says_so(void **state)
{
    (void)state;
    struct classic_encoder encoder =
        encode_classic((struct classic_config){.ring_slots = 2, .stops_when_full = true});
    classic_call(&encoder, 0x02, 1);
    classic_heap(&encoder, 0x94, 0x1000, 8);
    struct transcript *transcript = transcript_new(false);
    assert_string_equal(transcript_decode(transcript, classic_image(&encoder)),
                        "0 task_ready task #1\n");
    assert_true(transcript->trace->info.stopped_when_full);
    assert_int_equal(transcript->trace->info.buffer_used, 8);
    transcript_free(transcript);
    free(encoder.bytes.items);
}

static void the_table_gives_priorities_counts_and_owners_of_live_objects(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){0});
    classic_name(&encoder, CLASS_QUEUE, 1, "Gone", 0);
    classic_delete(&encoder, CLASS_QUEUE, 1);
    classic_name(&encoder, CLASS_QUEUE, 3, "Rx", 0);
    classic_entry(&encoder, CLASS_QUEUE, 3)[CLASSIC_NAME_SIZE] = 5;
    classic_name(&encoder, CLASS_MUTEX, 1, "Free", 0);
    classic_name(&encoder, CLASS_MUTEX, 2, "Bus", 0);
    classic_entry(&encoder, CLASS_MUTEX, 2)[CLASSIC_NAME_SIZE] = 2;
    classic_name(&encoder, CLASS_TASK, 2, "Radio", 3);
    classic_fail(&encoder, "Not enough TASK handles");

    struct transcript *transcript = transcript_new(false);
    transcript_decode(transcript, classic_image(&encoder));
    const struct trace_info *info = &transcript->trace->info;
    const struct trc_names *names = &transcript->trace->names;
    const struct object_info *objects = info->objects.items;
    assert_string_equal(names_label(names, info->recorder_error), "Not enough TASK handles");
    assert_int_equal(info->objects.count, 4);
    assert_string_equal(names_label(names, objects[0].name), "Rx");
    assert_true(objects[0].has_count && objects[0].count == 5);
    assert_true(objects[1].has_owner && !objects[1].owner);
    assert_int_equal(objects[2].owner, objects[3].name);
    assert_true(objects[3].type == OBJECT_TASK && objects[3].priority == 3);
    transcript_free(transcript);
    free(encoder.bytes.items);
}

static void an_owner_is_unknown_when_its_low_byte_fits_two_tasks(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.handles = 300});
    classic_name(&encoder, CLASS_MUTEX, 1, "Bus", 0);
    classic_entry(&encoder, CLASS_MUTEX, 1)[CLASSIC_NAME_SIZE] = 2;
    classic_name(&encoder, CLASS_TASK, 2, "One", 1);
    classic_name(&encoder, CLASS_TASK, 258, "Other", 1);
    struct transcript *transcript = transcript_new(false);
    transcript_decode(transcript, classic_image(&encoder));
    assert_false(transcript->trace->info.objects.items[0].has_owner);
    transcript_free(transcript);
    free(encoder.bytes.items);
}

/* A run with no names, since a name can depend on any later slot. Every event is unique. */
static struct classic_encoder counting_run(unsigned events)
{
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 80});
    for (unsigned i = 1; i <= events; i++) {
        struct bytes number = {0};
        put_number(&number, i, 4, false);
        encoder.now += i % 3 ? 7 : 70000;
        if (i % 4 == 0)
            classic_log(&encoder, "App", "step %u", &number);
        else if (i % 4 == 1)
            classic_heap(&encoder, 0x94, 0x20000000 + i, 0x10000 + i);
        else
            classic_call_with(&encoder, 0xD3, 1, i << 4 * (i % 4 - 2));
        free(number.items);
    }
    return encoder;
}

/* How many of the text's lines, less their times, are in `whole`, and how many events are not. */
static size_t count_shared(const char *text, const char *whole, size_t *strangers)
{
    size_t shared = 0;
    *strangers = 0;
    for (; *text; text = next_line(text)) {
        char line[200] = " ";
        text += strspn(text, "0123456789 ");
        memcpy(line + 1, text, MIN((size_t)(next_line(text) - text), sizeof line - 2));
        if (strstr(whole, line))
            shared++;
        else if (strncmp(text, "damage", 6) != 0 && strncmp(text, "lost", 4) != 0)
            ++*strangers;
    }
    return shared;
}

static void a_dump_cut_at_any_byte_gives_its_intact_events_and_no_others(void **state)
{
    (void)state;
    for (unsigned events = 20; events <= 90; events += 7) {
        struct classic_encoder encoder = counting_run(events);
        struct transcript *whole = transcript_new(false);
        const char *all = transcript_decode(whole, classic_image(&encoder));
        size_t shared = 0, strangers;
        for (size_t length = CLASSIC_HEAD_SIZE; length < encoder.bytes.count;
             length += length < encoder.ring_at - 8 ? 29 : 1) {
            struct recorder_image image = classic_image(&encoder);
            image.bytes.count = length;
            struct transcript *cut = transcript_new(false);
            const char *text = transcript_decode(cut, image);
            shared = count_shared(text, all, &strangers);
            assert_int_equal(strangers, 0);
            assert_int_equal(count_occurrences(text, "damage"), 1);
            assert_true(length < encoder.ring_at + 100 || shared >= 3);
            transcript_free(cut);
        }
        assert_int_equal(shared, count_occurrences(all, "\n"));
        transcript_free(whole);
        free(encoder.bytes.items);
    }
}

static void a_damaged_slot_loses_only_the_events_near_it(void **state)
{
    (void)state;
    struct classic_encoder encoder = counting_run(100);
    struct transcript *whole = transcript_new(false);
    const char *all = transcript_decode(whole, classic_image(&encoder));
    uint64_t random = 1;
    for (int round = 0; round < 2000; round++) {
        uint8_t *byte = encoder.bytes.items + encoder.ring_at + random_below(&random, 80 * 4);
        uint8_t saved = *byte;
        *byte = (uint8_t)random_next(&random);
        struct transcript *damaged = transcript_new(false);
        size_t strangers, shared = count_shared(transcript_decode(damaged, classic_image(&encoder)),
                                                all, &strangers);
        assert_in_range(strangers, 0, 3);
        assert_true(shared + 6 >= count_occurrences(all, "\n"));
        transcript_free(damaged);
        *byte = saved;
    }
    transcript_free(whole);
    free(encoder.bytes.items);
}

static void damaged_tables_are_reported_and_leave_the_ring_readable(void **state)
{
    (void)state;
    struct classic_encoder sound = counting_run(6);
    const struct {
        size_t at;
        const char *report;
    } cases[] = {{31, "write index is beyond the ring"},
                 {78, "object table is damaged"},
                 {80, "object table is damaged"},
                 {sound.symbols_at - 6, "symbol table is damaged"},
                 {sound.status_at + 8, "system text is damaged"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct classic_encoder encoder = counting_run(6);
        encoder.bytes.items[cases[i].at] = 0x77;
        struct transcript *transcript = transcript_new(false);
        const char *text = transcript_decode(transcript, classic_image(&encoder));
        assert_contains(text, cases[i].report);
        assert_contains(text, "70021 log");
        assert_contains(text, "140028 task_notify_take");
        transcript_free(transcript);
        free(encoder.bytes.items);
    }
    free(sound.bytes.items);
}

static void noise_anywhere_in_a_recorder_gives_events_or_an_error(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct classic_config config = {.handles = 4, .log_slots = seed % 2 ? 40 : 0};
        struct classic_workload workload = classic_workload_start(seed, config);
        classic_workload_run(&workload, 200);
        struct bytes *bytes = &workload.encoder.bytes;
        for (int i = 0; i < 12; i++) {
            uint32_t limit = i ? (uint32_t)bytes->count : 160;
            bytes->items[random_below(&workload.random, limit)] =
                (uint8_t)random_next(&workload.random);
        }
        struct outcome outcome =
            run_command("events - --format classic", bytes->items, bytes->count);
        assert_true(outcome.exit ? outcome.error[0] : outcome.results[0] || outcome.messages[0]);
        outcome_free(&outcome);
        classic_workload_free(&workload);
    }
}

static void a_size_beyond_the_limit_is_refused(void **state)
{
    (void)state;
    struct classic_encoder encoder = counting_run(1);
    encoder.bytes.items[19] = 0x7F;
    struct outcome outcome =
        run_command("events - --format classic", encoder.bytes.items, encoder.bytes.count);
    assert_int_equal(outcome.exit, TRC_EXIT_ERROR);
    assert_contains(outcome.error, "claims more than the limit");
    outcome_free(&outcome);
    free(encoder.bytes.items);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    struct classic_workload workload =
        classic_workload_start(1, (struct classic_config){.handles = 4});
    classic_workload_run(&workload, 200);
    const struct bytes *bytes = &workload.encoder.bytes;
    assert_survives_failed_allocations("events -", bytes->items, bytes->count);
    assert_survives_failed_allocations("snapshot --from -", bytes->items, bytes->count);
    classic_workload_free(&workload);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_that_has_not_wrapped_gives_every_event),
        cmocka_unit_test(a_wrapped_ring_gives_the_newest_events_at_their_true_times),
        cmocka_unit_test(a_wrapped_buffer_of_user_events_keeps_its_times_over_timer_laps),
        cmocka_unit_test(a_ring_that_stops_when_full_says_so),
        cmocka_unit_test(the_table_gives_priorities_counts_and_owners_of_live_objects),
        cmocka_unit_test(an_owner_is_unknown_when_its_low_byte_fits_two_tasks),
        cmocka_unit_test(a_dump_cut_at_any_byte_gives_its_intact_events_and_no_others),
        cmocka_unit_test(a_damaged_slot_loses_only_the_events_near_it),
        cmocka_unit_test(damaged_tables_are_reported_and_leave_the_ring_readable),
        cmocka_unit_test(noise_anywhere_in_a_recorder_gives_events_or_an_error),
        cmocka_unit_test(a_size_beyond_the_limit_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include <stdio.h>
#include <string.h>

#include "base/event_queue.h"
#include "base/id_map.h"
#include "base/message.h"
#include "base/scan.h"
#include "base/vocabulary.h"

static void a_map_agrees_with_an_array_through_sets_and_removals(void **state)
{
    (void)state;
    enum { KEYS = 700 };
    struct job job = {0};
    struct id_map map = {0};
    uint32_t expected[KEYS] = {0};
    uint64_t seed = 2;
    for (unsigned step = 0; step < 30000; step++) {
        uint64_t key = random_below(&seed, KEYS);
        assert_int_equal(id_map_get(&map, key << 33), expected[key]);
        expected[key] = random_below(&seed, 3);
        assert_true(id_map_set(&job, &map, key << 33, expected[key]));
    }
    id_map_free(&map);
}

static void the_vocabulary_has_the_same_ids_in_every_trace(void **state)
{
    (void)state;
    struct job job = {0};
    struct trc_names names;
    assert_true(names_init(&names, &job));
    for (size_t id = 1; id < VOCABULARY_SIZE; id++)
        assert_int_equal(names_add_string(&names, vocabulary[id].text), id);
    names_free(&names);
}

static void objects_that_share_a_name_keep_their_identities(void **state)
{
    (void)state;
    struct job job = {0};
    struct trc_names names;
    assert_true(names_init(&names, &job));
    for (int i = 0; i < 3000; i++) {
        trc_name identity = names_add_handle(&names, "task #%d", i);
        trc_name named = names_add_object(&names, identity, "Worker\0old", 10);
        assert_string_equal(names_label(&names, named), "Worker");
        assert_int_equal(names_identity(&names, named), identity);
        assert_int_equal(names_add_object(&names, identity, "Worker", 6), named);
        assert_int_equal(names_add_object(&names, identity, "", 0), identity);
    }
    assert_false(names_get(&names, names_add_string(&names, "task #1"))->is_handle);
    names_free(&names);
}

static void queued_events_keep_their_text_and_their_order(void **state)
{
    (void)state;
    struct job job = {0};
    struct event_queue queue = {0};
    char text[16];
    uint64_t popped = 0;
    for (unsigned i = 0; i < 5000; i++) {
        struct trc_arg arg = {TRC_KEY_VALUE, TRC_ARG_TEXT, {.text = text}};
        struct trc_message message = {text, &arg, (uint32_t)snprintf(text, sizeof text, "%u", i), 1,
                                      32};
        assert_non_null(event_queue_push(
            &job, &queue,
            &(struct trc_event){.ticks = i, .args = &arg, .arg_count = 1, .message = &message}));
        if (i % 3 == 0) {
            assert_int_equal(event_queue_front(&queue)->ticks, popped++);
            event_queue_pop(&queue);
        }
    }
    struct event_walk walk = event_queue_walk(&queue);
    for (const struct trc_event *event; (event = event_walk_next(&walk)); popped++) {
        snprintf(text, sizeof text, "%u", (unsigned)popped);
        assert_string_equal(event->args[0].value.text, text);
        assert_string_equal(event->message->text, text);
        assert_string_equal(event->message->values[0].value.text, text);
    }
    assert_int_equal(popped, 5000);
    event_queue_free(&queue);
}

static void both_scans_find_the_first_marker_at_any_offset(void **state)
{
    (void)state;
    static const uint8_t marker[] = {1, 0, 1, 1, 0, 0, 1};
    uint8_t bytes[200];
    uint64_t seed = 3;
    for (unsigned round = 0; round < 3000; round++) {
        size_t length = random_below(&seed, sizeof bytes);
        size_t first = length;
        for (size_t at = length; at--;) {
            bytes[at] = (uint8_t)random_below(&seed, 2);
            if (at + sizeof marker <= length && !memcmp(bytes + at, marker, sizeof marker))
                first = at;
        }
        assert_int_equal(scan_for(bytes, length, marker, sizeof marker), first);
        assert_int_equal(scan_for_portable(bytes, length, marker, sizeof marker), first);
    }
}

static void both_scans_find_the_first_of_several_signatures(void **state)
{
    (void)state;
    /* Bytes with equal low nibbles, and more signatures than a byte has bits. */
    static const uint8_t values[] = {0x01, 0x81, 0x02, 0xF2, 0x00};
    uint8_t bytes[200], texts[11][SIGNATURE_MIN_SIZE + 2];
    struct signature signatures[COUNT_OF(texts)];
    uint64_t seed = 5;
    for (unsigned round = 0; round < 3000; round++) {
        size_t count = 1 + random_below(&seed, COUNT_OF(texts));
        for (size_t i = 0; i < count; i++) {
            for (size_t at = 0; at < sizeof *texts; at++)
                texts[i][at] = values[random_below(&seed, sizeof values)];
            signatures[i] = (struct signature){texts[i], sizeof *texts - random_below(&seed, 3)};
        }
        size_t length = random_below(&seed, sizeof bytes), first = length, expected = 0;
        for (size_t at = length; at--;) {
            bytes[at] = values[random_below(&seed, sizeof values)];
            for (size_t i = count; i--;) {
                if (at + signatures[i].size <= length &&
                    !memcmp(bytes + at, texts[i], signatures[i].size)) {
                    first = at;
                    expected = i;
                }
            }
        }
        size_t which = 0, which_portable = 0;
        assert_int_equal(scan_for_any(bytes, length, signatures, count, &which), first);
        assert_int_equal(scan_for_any_portable(bytes, length, signatures, count, &which_portable),
                         first);
        assert_int_equal(which, expected);
        assert_int_equal(which_portable, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array_through_sets_and_removals),
        cmocka_unit_test(the_vocabulary_has_the_same_ids_in_every_trace),
        cmocka_unit_test(objects_that_share_a_name_keep_their_identities),
        cmocka_unit_test(queued_events_keep_their_text_and_their_order),
        cmocka_unit_test(both_scans_find_the_first_marker_at_any_offset),
        cmocka_unit_test(both_scans_find_the_first_of_several_signatures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

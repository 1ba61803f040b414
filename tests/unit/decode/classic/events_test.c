/* What single slots and short runs of them mean. */
#include <stdlib.h>
#include <string.h>

#include "decode/classic/classic_encoder.h"
#include "decode/classic/transcript.h"

/* Also frees the encoder. */
static void assert_decodes_to(struct classic_encoder *encoder, const char *expected)
{
    struct transcript *transcript = transcript_new(true);
    assert_string_equal(transcript_decode(transcript, classic_image(encoder)), expected);
    assert_true(job_ok(&transcript->job));
    transcript_free(transcript);
    free(encoder->bytes.items);
}

static struct classic_encoder usual_encoder(void)
{
    return encode_classic((struct classic_config){0});
}

static void events_belong_to_the_task_or_interrupt_that_runs(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_name(&encoder, CLASS_TASK, 1, "Main", 2);
    classic_name(&encoder, CLASS_ISR, 1, "Uart", 5);
    classic_name(&encoder, CLASS_ISR, 2, "Tick", 6);
    classic_name(&encoder, CLASS_QUEUE, 1, "Rx", 0);
    static const unsigned calls[][2] = {{0x06, 1}, {0x04, 1}, {0x04, 2}, {0x05, 1},
                                        {0x35, 1}, {0x07, 1}, {0x68, 1}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        encoder.now += 10;
        classic_call(&encoder, calls[i][0], calls[i][1]);
    }
    assert_decodes_to(&encoder, "10 Main: task_switch Main priority=2\n"
                                "20 Uart: isr_begin Uart\n"
                                "30 Tick: isr_begin Tick\n"
                                "40 Uart: isr_resume Uart\n"
                                "50 Uart: queue_send Rx ok from_isr front=1\n"
                                "60 Main: task_switch Main priority=2\n"
                                "70 Main: queue_receive Rx blocked\n");
}

static void every_code_of_the_recorder_has_a_meaning(void **state)
{
    (void)state;
    /* The recorder defines its codes in groups of eight, and leaves these ends of them free. */
    static const uint8_t unused[][2] = {
        {0x1E, 0x1F}, {0x26, 0x27}, {0x2D, 0x2F}, {0x36, 0x37}, {0x3D, 0x3F}, {0x46, 0x47},
        {0x4E, 0x4F}, {0x55, 0x57}, {0x5E, 0x5F}, {0x65, 0x67}, {0x6D, 0x6F}, {0x76, 0x77},
        {0x7B, 0x7F}, {0x86, 0x87}, {0xAB, 0xAB}, {0xAF, 0xAF}, {0xEB, 0xFF}};
    for (unsigned code = 0; code < 256; code++) {
        bool is_unused = false;
        for (size_t i = 0; i < COUNT_OF(unused); i++)
            is_unused |= unused[i][0] <= code && code <= unused[i][1];
        assert_int_equal(classic_freertos_rules[code].shape == SLOT_UNKNOWN, is_unused);
    }
}

static void an_unknown_code_is_shown_by_number(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_slot(&encoder, 0xF0, 0, 0x0700);
    assert_decodes_to(&encoder, "0 unknown code=240 value=7\n");
}

static void another_kernels_slots_have_neither_meaning_nor_time(void **state)
{
    (void)state;
    struct classic_encoder encoder =
        encode_classic((struct classic_config){.kernel = 0x6AA6, .big_endian = true});
    classic_slot(&encoder, 0x06, 0, 9);
    classic_slot(&encoder, 0, 0, 0);
    assert_decodes_to(&encoder, "unknown code=6 value=9\n");
}

static void a_failed_creation_is_timed_in_either_of_its_layouts(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    encoder.now = 300;
    classic_call(&encoder, 0x40, 0);
    encoder.now = 70301;
    classic_number(&encoder, 0xB9, 0);
    assert_decodes_to(&encoder, "300 queue_create failed\n70301 timer_create failed\n");
}

static void
a_period_sent_from_an_interrupt_is_told_from_the_events_that_share_its_codes(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_name(&encoder, CLASS_TIMER, 1, "Blink", 0);
    classic_call_with(&encoder, 0xB9, 1, 512);
    encoder.now = 1000;
    classic_call_with(&encoder, 0xC2, 1, 20);
    classic_call(&encoder, 0xC2, 1);
    assert_decodes_to(&encoder, "0 timer_change_period Blink ok from_isr period=512\n"
                                "1000 timer_change_period Blink failed from_isr period=20\n"
                                "1000 event_group_create event group #1\n");
}

static void an_allocation_at_address_0_has_failed(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_heap(&encoder, 0x94, 0, 64);
    classic_heap(&encoder, 0xE8, 0, 32);
    assert_decodes_to(&encoder, "0 malloc failed address=0 size=64\n"
                                "0 malloc failed address=0 size=32\n");
}

static void a_task_that_deletes_itself_keeps_its_name_until_it_stops_running(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_name(&encoder, CLASS_TASK, 1, "Setup", 3);
    classic_call(&encoder, 0x06, 1);
    classic_delete(&encoder, CLASS_TASK, 1);
    classic_call(&encoder, 0x07, 1);
    classic_name(&encoder, CLASS_TASK, 1, "Worker", 1);
    classic_call(&encoder, 0x02, 1);
    assert_decodes_to(&encoder, "0 Setup: task_switch Setup priority=3\n"
                                "0 Setup: task_delete Setup\n"
                                "0 Setup: task_switch Setup priority=3\n"
                                "0 Setup: task_ready Worker\n");
}

static void a_name_that_fills_its_field_ends_there(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_name(&encoder, CLASS_QUEUE, 1, "Commands", 0);
    classic_entry(&encoder, CLASS_QUEUE, 1)[CLASSIC_NAME_SIZE] = 'A';
    classic_delete(&encoder, CLASS_QUEUE, 1);
    assert_decodes_to(&encoder, "0 queue_delete Commands\n");
}

static void a_name_is_not_carried_back_past_its_objects_creation(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_call(&encoder, 0x20, 1);
    classic_name(&encoder, CLASS_QUEUE, 1, "Later", 0);
    classic_call(&encoder, 0x18, 1);
    classic_name(&encoder, CLASS_QUEUE, 2, "\1ormer", 0);
    classic_call(&encoder, 0x20, 2);
    assert_decodes_to(&encoder, "0 queue_send queue #1 ok\n"
                                "0 queue_create Later\n"
                                "0 queue_send queue #2 ok\n");
}

static void a_stopped_recorders_table_does_not_say_what_was_inherited(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_name(&encoder, CLASS_TASK, 1, "Low", 1);
    classic_set_priority(&encoder, 0x8E, 1, 4);
    classic_fail(&encoder, "Symbol table full");
    classic_set_priority(&encoder, 0x8F, 1, 1);
    assert_decodes_to(&encoder, "0 priority_inherit Low old_priority=1\n");
}

static void a_first_handle_that_may_have_lost_its_extension_is_left_out(void **state)
{
    (void)state;
    struct classic_encoder encoder =
        encode_classic((struct classic_config){.handles = 300, .ring_slots = 3});
    classic_call(&encoder, 0x20, 300);
    classic_call(&encoder, 0x20, 1);
    classic_call(&encoder, 0x20, 255);
    assert_decodes_to(&encoder, "0 queue_send queue #1 ok\n0 queue_send queue #255 ok\n");
}

static void a_half_written_slot_at_the_write_index_is_no_damage(void **state)
{
    (void)state;
    /* Each has its new code, and the other bytes of the slot that it is replacing. */
    static const uint8_t codes[] = {0x06, 0x0B, 0x95, 0x98, 0xAA};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 2});
        encoder.now = 200;
        classic_number(&encoder, 0x03, 900);
        classic_number(&encoder, 0x03, 901);
        encoder.bytes.items[encoder.ring_at] = codes[i];
        assert_decodes_to(&encoder, "200 os_tick count=901\n");
    }
}

static void a_ring_has_wrapped_once_its_index_is_back_at_the_start(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 12});
    for (int i = 0; i < 11; i++)
        classic_slot(&encoder, 0, 0, 0);
    classic_number(&encoder, 0x03, 1);
    encoder.bytes.items[32] = 0; /* the flag, which is set a moment later */
    assert_decodes_to(&encoder, "0 os_tick count=1\n");
}

static void slots_that_contradict_each_other_are_damage(void **state)
{
    (void)state;
    struct classic_encoder encoder = usual_encoder();
    classic_call(&encoder, 0x06, 1);
    classic_call(&encoder, 0x06, 77);
    classic_slot(&encoder, 0x95, 0, 8);
    classic_slot(&encoder, 0x94, 0, 8);
    classic_slot(&encoder, 0xAA, 0, 0);
    classic_slot(&encoder, 0x98, 0, 999);
    classic_slot(&encoder, 0x9B, 0, classic_add_symbol(&encoder, "%d", 0));
    classic_slot(&encoder, 0x20, 2, 0);
    classic_slot(&encoder, 0x08, 1, 1);
    classic_call(&encoder, 0x20, 1);

    struct transcript *transcript = transcript_new(true);
    const char *text = transcript_decode(transcript, classic_image(&encoder));
    assert_contains(text, "handle is beyond the object table");
    assert_contains(text, "a heap event has no size");
    assert_contains(text, "a heap event has no address");
    assert_contains(text, "a user event was never finished");
    assert_contains(text, "not in the symbol table");
    assert_contains(text, "does not fit its format");
    assert_lacks(text, "queue #2");
    assert_contains(text, "has a name and no state");
    /* Who ran after the damaged switch is unknown. */
    assert_contains(text, "\n0 queue_send queue #1 ok\n");
    transcript_free(transcript);
    free(encoder.bytes.items);
}

static void log_with(struct classic_encoder *encoder, const char *format, const char *packed,
                     size_t size)
{
    struct bytes arguments = {0};
    put_bytes(&arguments, packed, size);
    classic_log(encoder, NULL, format, &arguments);
    free(arguments.items);
}

static void log_arguments_are_packed_by_their_formats(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.big_endian = true});
    assert_int_equal(classic_add_symbol(&encoder, "ready", 0), 1);
    log_with(&encoder, "%bd %hd %bu %#06x", "\xFF\0\xFF\xFE\xFF\0\0\0\0\0\0\x2A", 12);
    log_with(&encoder, "%s %s 100%%", "\0\1\0\0", 4);
    log_with(&encoder, "%.1f %.2lf", "\x3F\xC0\0\0\xC0\x02\0\0\0\0\0\0", 12);
    log_with(&encoder, "%d %ld %c %-5d %", "\0\0\0\7", 4);
    classic_log(&encoder, "Disk", "80% full, %d", NULL);
    classic_log(&encoder, NULL, "100%% done", NULL);
    classic_log(&encoder, NULL, "%% %d %s", NULL);
    assert_decodes_to(&encoder, "0 log '-1 -2 255 0x002a'\n"
                                "0 log 'ready %s 100%'\n"
                                "0 log '1.5 -2.25'\n"
                                "0 log '7 %ld %c %-5d %'\n"
                                "0 log Disk '80% full, %d'\n"
                                "0 log '100% done'\n"
                                "0 log '% %d %s'\n");
}

static void without_float_support_a_float_is_its_whole_part(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){.lacks_floats = true});
    log_with(&encoder, "%.0f", "\x15\0\0\0", 4);
    assert_decodes_to(&encoder, "0 log '21'\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_belong_to_the_task_or_interrupt_that_runs),
        cmocka_unit_test(every_code_of_the_recorder_has_a_meaning),
        cmocka_unit_test(an_unknown_code_is_shown_by_number),
        cmocka_unit_test(another_kernels_slots_have_neither_meaning_nor_time),
        cmocka_unit_test(a_failed_creation_is_timed_in_either_of_its_layouts),
        cmocka_unit_test(
            a_period_sent_from_an_interrupt_is_told_from_the_events_that_share_its_codes),
        cmocka_unit_test(an_allocation_at_address_0_has_failed),
        cmocka_unit_test(a_task_that_deletes_itself_keeps_its_name_until_it_stops_running),
        cmocka_unit_test(a_name_that_fills_its_field_ends_there),
        cmocka_unit_test(a_name_is_not_carried_back_past_its_objects_creation),
        cmocka_unit_test(a_stopped_recorders_table_does_not_say_what_was_inherited),
        cmocka_unit_test(a_first_handle_that_may_have_lost_its_extension_is_left_out),
        cmocka_unit_test(a_half_written_slot_at_the_write_index_is_no_damage),
        cmocka_unit_test(a_ring_has_wrapped_once_its_index_is_back_at_the_start),
        cmocka_unit_test(slots_that_contradict_each_other_are_damage),
        cmocka_unit_test(log_arguments_are_packed_by_their_formats),
        cmocka_unit_test(without_float_support_a_float_is_its_whole_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

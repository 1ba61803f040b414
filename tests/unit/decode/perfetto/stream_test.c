/* The stream of packets: detection, compression, limits and damage. */
#include <stdlib.h>
#include <string.h>

#include "decode/format.h"
#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

static const struct listing_plan plan = {"perfetto"};

static struct pieced_trace workload(void)
{
    struct pieced_trace trace = {
        "perfetto", packets_of("sequence:1 flags:1 interned_data{name{iid:1 text:'work'}}")};
    trace.head_size = trace.bytes.count;
    for (uint64_t seed = 1; trace.count < 60; trace.ends[trace.count++] = trace.bytes.count) {
        unsigned time = 100000 + (unsigned)trace.count * 7, choice = random_below(&seed, 3);
        if (choice == 0)
            put_packet(&trace.bytes, "timestamp:%u track_event{type:2} sequence:1", time);
        else if (choice == 1)
            put_packet(&trace.bytes,
                       "timestamp:%u flags:2 track_event{type:1 name_iid:1"
                       " annotation{name:'n' int:%u}} sequence:1",
                       time, time);
        else
            put_packet(&trace.bytes,
                       "ftrace_events{event{time:%u switch{next_comm:'a' next_pid:7}}} sequence:2",
                       time);
    }
    return trace;
}

static void a_cut_or_damage_loses_only_what_is_near(void **state)
{
    (void)state;
    struct pieced_trace trace = workload();
    assert_pieces_change_nothing(&trace.bytes);
    assert_any_cut_keeps_whole_events(&trace);
    assert_damage_stays_local(&trace);
    free(trace.bytes.items);
}

static void after_a_gap_no_sequence_is_trusted(void **state)
{
    (void)state;
    struct pieced_trace trace = workload();
    struct listing_plan with_gap = {"perfetto", .gap_at = trace.head_size + 3, .gap_length = 1};
    char *listed = list_events(with_gap, &trace.bytes);
    assert_lacks(listed, "slice_begin");
    assert_contains(listed, "task_switch");
    assert_contains(listed, "lost count=");
    free(listed);
    free(trace.bytes.items);
}

static void unknown_fields_and_padded_lengths_are_passed_over(void **state)
{
    (void)state;
    static const char padded[] = "\x0a\x8e\x80\x80\x00\x40\x02\x5a\x82\x80\x80\x00\x48\x03"
                                 "\x25\x01\x02\x03\x04";
    struct bytes bytes = packets_of("timestamp:1 1500:'new' 1501:7 track_event{type:3 2000{1:1}}");
    put_bytes(&bytes, "\x12\x02hi\x18\x01", 6);
    put_bytes(&bytes, padded, sizeof padded - 1);
    assert_pieces_change_nothing(&bytes);
    assert_listed(plan, bytes, "1 instant #1\n2 instant #1\n");
}

static void a_huge_or_malformed_packet_is_damage(void **state)
{
    (void)state;
    struct bytes bytes = {0};
    put_bytes(&bytes, "\x0a\xff\xff\xff\xff\x7f", 6);
    put_packet(&bytes, "timestamp:1 track_event{type:3} sequence:1");
    put_packet(&bytes, "timestamp:2 11:'\x48\xff' sequence:1");
    put_packet(&bytes, "timestamp:3 track_event{type:3} sequence:1");
    assert_listed(plan, bytes,
                  "- damage offset=0 'a packet claims to be larger than 256 MiB'\n1 instant #1\n"
                  "- damage offset=16 'part of a packet is malformed'\n3 instant #1\n");
}

static void too_many_sequences_are_refused(void **state)
{
    (void)state;
    struct bytes bytes = {0};
    for (uint32_t id = 0; id <= 1 << 18; id++) {
        put_bytes(&bytes, "\x0a\x04\x50", 3);
        put_number(&bytes, (id & 0x7f) | (id << 1 & 0x7f00) | (id << 2 & 0x7f0000) | 0x8080, 3,
                   false);
    }
    assert_listed(plan, bytes, "failed: the trace has more than 262144 sequences");
}

static enum match match_of(const void *head, size_t length)
{
    return format_named("perfetto")->recognise(head, length);
}

static void is_told_from_text_and_from_itm(void **state)
{
    (void)state;
    static const char text[] = "\n\nhello, world\n", itm[] = "\x0a\x02\x08\x0a\x05\x00\x0a\x07\x01";
    assert_int_equal(match_of(text, sizeof text - 1), MATCH_NO);
    assert_int_equal(match_of(itm, sizeof itm - 1), MATCH_NO);

    struct bytes bytes = {0};
    put_packet(&bytes, "ftrace_events{event{print{text:'%3000s'}}}", "");
    for (size_t length = 1; length < 20; length++)
        assert_int_equal(match_of(bytes.items, length), MATCH_TOO_SHORT);
    assert_int_equal(match_of(bytes.items, 1000), MATCH_STRUCTURE);
    put_bytes(&bytes, "junk", 4);
    assert_int_equal(match_of(bytes.items, bytes.count), MATCH_PLAUSIBLE);
    free(bytes.items);
}

static void lists_its_packets(void **state)
{
    (void)state;
    struct bytes bytes =
        packets_of("timestamp:5 interned_data{} track_event{type:3} sequence:2\n7{}");
    struct outcome outcome = run_command("packets - --json", bytes.items, bytes.count);
    assert_string_equal(
        outcome.results,
        "{\"offset\":0,\"type\":\"track_event\",\"size\":12,\"sequence\":2,\"timestamp\":5}\n"
        "{\"offset\":12,\"type\":\"other\",\"size\":4,\"field\":7,\"sequence\":0}\n");
    outcome_free(&outcome);
    free(bytes.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_or_damage_loses_only_what_is_near),
        cmocka_unit_test(after_a_gap_no_sequence_is_trusted),
        cmocka_unit_test(unknown_fields_and_padded_lengths_are_passed_over),
        cmocka_unit_test(a_huge_or_malformed_packet_is_damage),
        cmocka_unit_test(too_many_sequences_are_refused),
        cmocka_unit_test(is_told_from_text_and_from_itm),
        cmocka_unit_test(lists_its_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every type of FXT record, and what damage does to a stream of them. */
#include <stdlib.h>
#include <string.h>

#include "decode/fxt/fxt_encoder.h"
#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

#define MAGIC "0x0016547846040010 "

/* Strings 1 and 2, and thread 1, which is "main" (11) in "app" (10). */
#define HEAD                                                                                       \
    MAGIC "(2|1@16|4@32 'work') (2|2@16|3@32 'cat') (3|1@16 10 11) "                               \
          "(7|1@16|0x8003@24 10 'app') "                                                           \
          "(7|2@16|0x8004@24|1@40 11 'main' (8|0x8007@16 'process' 10)) "

/* The start of an event's header, on thread 1 and named "work"; its type follows. */
#define WORK "(4|1@24|1@48|"

static const struct listing_plan plan = {"fxt"};

static struct bytes fxt(const char *text)
{
    struct bytes bytes = {0};
    put_fxt(&bytes, false, "%s", text);
    return bytes;
}

static const char every_event[] = HEAD "(4|2@16|1@24|2@32|1@48 10)"
                                       "(4|0@16|1@24|1@48 11)"
                                       "(4|8@16|1@24|1@48 12 7)"
                                       "(4|3@16|1@24 13)"
                                       "(4|4@16|1@24|1@48 14 19)"
                                       "(4|5@16|1@24|1@48 20 99)"
                                       "(4|6@16|1@48 21 10 12 99)"
                                       "(4|9@16|1@24|1@48 22 7)"
                                       "(4|7@16|0x8003@32|0x8009@48 23 10 12 'own' 'long name' 99)"
                                       "(4|10@16|1@24|1@48 24 7)";

static void reads_every_type_of_event_in_either_byte_order(void **state)
{
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        struct bytes bytes = {0};
        put_fxt(&bytes, big_endian, "%s", every_event);
        assert_pieces_change_nothing(&bytes);
        assert_listed(plan, bytes,
                      "10 slice_begin work @main #1 category=cat\n"
                      "11 instant work @main #1\n"
                      "12 flow_begin work @main #1 flow=7\n"
                      "13 slice_end @main #1\n"
                      "14 slice work @main #1 dur_ns=5\n"
                      "20 slice_begin work @main #2\n"
                      "21 instant work @thread 12 #2\n"
                      "22 flow_step work @main #1 flow=7\n"
                      "23 slice_end long name @thread 12 #2 category=own\n"
                      "24 flow_end work @main #1 flow=7\n");
    }
}

static const char every_argument[] =
    "(0|0x8001@16 'a') (1|0x8001@16|-5@32 'b') (2|0x8001@16|0xffffffff@32 'c')"
    "(3|0x8001@16 'd' -6) (4|0x8001@16 'e' -1) (5|0x8001@16 'f' 0x3ff8000000000000)"
    "(6|0x8001@16|2@32 'g') (6|0x8001@16|0x8002@32 'h' 'hi') (6|0x8001@16 'i')"
    "(7|0x8001@16 'j' 0x2000) (8|0x8001@16 'k' 11) (9|0x8001@16|1@32 'l')"
    "(10|0x8001@16|3@32 'm' 'ABC') (14|0x8001@16 'n' 1 2 3)";

static void reads_every_type_of_argument_and_skips_unknown_ones(void **state)
{
    (void)state;
    struct bytes bytes = fxt(HEAD);
    put_fxt(&bytes, false, WORK "0@16|14@20 5 %s)", every_argument);
    put_fxt(&bytes, false, WORK "1@16|14@20 6 %s 1)", every_argument);
    assert_details_change_no_count("fxt", &bytes);
    assert_listed(plan, bytes,
                  "5 instant work @main #1 a=? b=-5 c=4294967295 d=-6 e=18446744073709551615 f=1.5"
                  " g=cat h=hi i= j=0x00002000 k=11 l=yes m=414243\n"
                  "6 counter work @main #2 value=-5 series=b\n"
                  "6 counter work @main #3 value=4294967295 series=c\n"
                  "6 counter work @main #4 value=-6 series=d\n"
                  "6 counter work @main #5 value=18446744073709551615 series=e\n"
                  "6 counter work @main #6 value=1.5 series=f\n");
}

static void an_argument_cannot_hide_one_of_ours(void **state)
{
    (void)state;
    assert_listed(plan,
                  fxt(HEAD WORK "0@16|4@20 5 (2|0x8005@16|7@32 'track') (2|0x8006@16|8@32 'dur_ns')"
                                "(2|0x8005@16|9@32 'track') (2|3@32))"),
                  "5 instant work @main #1 track_=7 dur_ns_=8 track_6=9 _=3\n");
}

static void sorts_by_time_and_keeps_the_order_of_ties(void **state)
{
    (void)state;
    assert_listed(plan, fxt(HEAD WORK "3@16 9)" WORK "2@16 9)" WORK "3@16 9)" WORK "2@16 1)"),
                  "1 slice_begin work @main #1\n9 slice_end work @main #1\n"
                  "9 slice_begin work @main #1\n9 slice_end work @main #1\n");
}

static void converts_ticks_exactly_where_a_product_would_overflow(void **state)
{
    (void)state;
    assert_listed(plan, fxt(HEAD "(1 2445431000)" WORK "4@16 3472241171553917 3472241172747240)"),
                  "1419889243063458 slice work @main #1 dur_ns=487981\n");
    assert_listed(((struct listing_plan){"fxt", .frequency = 1000}),
                  fxt(HEAD "(1 5)" WORK "0@16 3)"), "3000000 instant work @main #1\n");
}

static void each_provider_has_its_own_tables_and_rate(void **state)
{
    (void)state;
    struct bytes bytes =
        fxt(MAGIC "(0|1@16|1@20|1@52 'a') (1 1000) (2|1@16|3@32 'one') (3|1@16 1 2)"
                  "(0|1@16|2@20|1@52 'b') (2|1@16|3@32 'two') (3|1@16 3 2)" //
            WORK "0@16 2500000) (0|2@16|1@20)" WORK "0@16 2) (0|3@16|1@20)"
                  "(2|1@16|3@32 'new')" WORK "0@16 3) (2|1@16)" WORK "0@16 4)");
    struct outcome outcome = run_command("events - --json", bytes.items, bytes.count);
    assert_contains(outcome.results, "\"ticks\":2,\"ns\":2500000,");
    outcome_free(&outcome);
    assert_listed(plan, bytes,
                  "2000000 instant one @thread 2 #1\n"
                  "- lost 'a provider's buffer filled up'\n"
                  "2500000 instant two @thread 3/2 #2\n"
                  "3000000 instant new @thread 2 #1\n"
                  "4000000 instant @thread 2 #1\n");
}

static void names_that_come_last_still_name_the_events(void **state)
{
    (void)state;
    assert_listed(((struct listing_plan){"fxt", .with_places = true}),
                  fxt(MAGIC "(4 5 10 11) (7|2@16|0x8004@24 11 'late') (7|1@16|0x8003@24 10 'app')"),
                  "5 instant @late #1 process=app pid=10 tid=11\n");
}

static void reads_scheduling_and_logs(void **state)
{
    (void)state;
    assert_listed(plan,
                  fxt(HEAD "(8|1@16|3@20|1@36|1@60 1 12 11 (1|0x8006@16|4@32 'weight'))"
                           "(8|1@16|3@20|2@60 2 12 (8|0x8005@16 'waker' 11))"
                           "(8|3@20|3@36|1@60 3 11 0) (8|3@20|2@60 4 11)"
                           "(8|2@16|1@24|1@36|20@52 5 10 12) (9|5@16|1@32 6 'hello')"),
                  "1 task_switch main @main core=3 next_pid=11 preempted=yes weight=4\n"
                  "2 task_ready thread 12 @main core=3 waker=11\n"
                  "3 task_switch idle/3 @idle/3 core=3 next_pid=0 preempted=no\n"
                  "4 task_ready main core=3\n"
                  "5 task_switch main @main core=2 next_pid=11 preempted=yes priority=20\n"
                  "6 log @main 'hello'\n");
}

static struct bytes every_attachment(void)
{
    struct bytes bytes =
        fxt(HEAD "(5|1@16|3@32|1@48 'abc') (6|1@16|1@24 0x40) (6|1@24 0x48 10)"
                 "(7|4@16|1@24 77) (10|1@20|7@28|4@44|2@52 1 'libc' 'AB')"
                 "(10|1@16|1@20|7@28 2 0x1000 64 16) (10|2@16|1@20|2@28 3 0x10 0xff)");
    put_fxt(&bytes, false, "(15 2|1@16|1@32|1@36 4 (2|1@16|9@32) 700001 '%700001s')", "");
    put_fxt(&bytes, false, "(15|1@40 0x8003@16 'raw' 2 'xy')" WORK "0@16 5)");
    return bytes;
}

static void reads_blobs_objects_and_profiles(void **state)
{
    (void)state;
    struct bytes bytes = every_attachment();
    struct outcome whole = run_command("events - --json", bytes.items, bytes.count);
    struct outcome pieces = run_in_pieces("events --json", bytes.items, bytes.count, 1, 9000);
    assert_string_equal(pieces.results, whole.results);
    outcome_free(&whole);
    outcome_free(&pieces);
    assert_listed(plan, bytes,
                  "- blob work size=3 type=1\n"
                  "- userspace_object work address=0x00000040\n"
                  "- userspace_object work address=0x00000048\n"
                  "- kernel_object work koid=77 type=4\n"
                  "1 module libc @main module=7 build_id=4142\n"
                  "2 mapping @main module=7 address=0x00001000 size=64 offset=16\n"
                  "3 backtrace @main frames=0x10 0xff\n"
                  "4 blob work @main size=700001 category=cat work=9\n"
                  "- blob raw size=2\n"
                  "5 instant work @main #1\n");
}

static void a_large_record_that_is_cut_short_is_reported(void **state)
{
    (void)state;
    struct bytes bytes = every_attachment();
    bytes.count -= 1000;
    char *listed = list_events(plan, &bytes);
    assert_contains(listed, "'the last record lacks 944 bytes'");
    free(listed);
    free(bytes.items);
}

static void decodes_perfetto_packets_across_blobs(void **state)
{
    (void)state;
    struct bytes packets = {0}, bytes = fxt(HEAD "(1 1000)" WORK "0@16 3)");
    put_packet(&packets, "timestamp:2000000 track_event{type:3 name:'from a blob'}");
    for (size_t at = 0; at < packets.count; at += 8) {
        size_t size = MIN(8, packets.count - at);
        put_fxt(&bytes, false, "5|2@4|%u@32|3@48", (unsigned)size);
        put_bytes(&bytes, packets.items + at, size);
        put_bytes(&bytes, "\0\0\0\0\0\0\0", 8 - size);
    }
    free(packets.items);
    assert_survives_failed_allocations("events -", bytes.items, bytes.count);
    assert_listed(plan, bytes, "2000000 instant from a blob #1\n3000000 instant work @main #2\n");
}

static void skips_what_a_later_version_may_add(void **state)
{
    (void)state;
    struct bytes bytes =
        fxt(HEAD "(12 1 2) (0|9@16 1) (4|13@16 1) (8|7@60 1) (10|9@16) (15|3@36 1)" //
            WORK "0@16 5 1 2) 0 0 0");
    struct outcome outcome = run_command("info - --json", bytes.items, bytes.count);
    assert_contains(outcome.results, "\"unknown_records\":6");
    outcome_free(&outcome);
    assert_listed(plan, bytes, "5 instant work @main #1\n");
}

static void reports_each_kind_of_unsound_record_and_goes_on(void **state)
{
    (void)state;
    static const char *const unsound[] = {
        "4",
        "0 0",
        "(1 0)",
        "(2|1@16|40@32 'short')",
        "(3|1@16 1)",
        "(0|1@16|200@52)",
        "(4|1@24|1@48|4@16 9 8)",
        "(4|1@24|1@48|1@16|1@20 9 0 (4 5))",
        "(4|1@24|1@48|0@16|1@20 9 (6|0x8040@32))",
        "(5|99@32)",
        "(6|0x8040@24 1 1)",
        "(7|0x8040@24 1)",
        "(8|1@60 1)",
        "(8 1)",
        "(9|99@16|1@32 1)",
        "(10|1@20|99@44 1)",
        "(10|1@16|1@20 1)",
        "(10|2@16|1@20|9@28 1)",
        "(15|1@40 0 99)",
        "15|0xffffffff@4|3@36",
    };
    for (size_t i = 0; i < COUNT_OF(unsound); i++) {
        struct bytes bytes = {0};
        put_fxt(&bytes, false, HEAD "%s" WORK "0@16 50)", unsound[i]);
        char *listed = list_events(plan, &bytes);
        assert_int_equal(count_occurrences(listed, "- damage"), 1);
        assert_string_equal(strchr(listed, '\n'), "\n50 instant work @main #1\n");
        free(listed);
        free(bytes.items);
    }
}

static void an_undefined_reference_gets_no_name(void **state)
{
    (void)state;
    assert_listed(plan, fxt(MAGIC WORK "0@16 5)" WORK "0@16 6)"),
                  "5 instant #1\n"
                  "- damage offset=8 'a record refers to a string or a thread that the trace has "
                  "not defined'\n6 instant #1\n");
}

static struct pieced_trace workload(void)
{
    struct pieced_trace trace = {"fxt", fxt(HEAD)};
    trace.head_size = trace.bytes.count;
    for (uint64_t seed = 1; trace.count < 60; trace.ends[trace.count++] = trace.bytes.count) {
        unsigned time = 1000 + (unsigned)trace.count * 7, choice = random_below(&seed, 4);
        if (choice == 0)
            put_fxt(&trace.bytes, false, WORK "2@16|2@20 %u (4|1@16 %u) (6|2@16|1@32))", time,
                    time);
        else if (choice == 1)
            put_fxt(&trace.bytes, false, "(4|4@16|0x8005@48 %u 10 11 'whole' %u)", time, time + 3);
        else if (choice == 2)
            put_fxt(&trace.bytes, false, "(8|1@60 %u 12 11)", time);
        else
            put_fxt(&trace.bytes, false, WORK "3@16 %u)", time);
    }
    return trace;
}

static void a_cut_or_damage_loses_only_what_is_near(void **state)
{
    (void)state;
    struct pieced_trace trace = workload();
    assert_any_cut_keeps_whole_events(&trace);
    assert_damage_stays_local(&trace);

    struct listing_plan with_gap = {"fxt", .gap_at = trace.ends[9] + 3, .gap_length = 2};
    char *listed = list_events(with_gap, &trace.bytes);
    assert_int_equal(count_occurrences(listed, "\n"), trace.count - 1);
    free(listed);
    free(trace.bytes.items);
}

static void is_known_without_its_magic_number_and_lists_its_records(void **state)
{
    (void)state;
    struct bytes bytes = fxt("(1 1000) (2|1@16|1@32 'a') (3|1@16 1 2)" WORK "0@16 5)");
    struct outcome outcome = run_command("packets - --json", bytes.items, bytes.count);
    assert_contains(outcome.results, "{\"offset\":32,\"type\":\"thread\",\"size\":24}\n");
    assert_int_equal(count_occurrences(outcome.results, "\n"), 4);
    outcome_free(&outcome);
    free(bytes.items);
}

static void refuses_too_many_providers(void **state)
{
    (void)state;
    struct bytes bytes = fxt(MAGIC);
    for (uint64_t id = 0; id <= 1 << 16; id++)
        put_number(&bytes, 1 << 4 | 2 << 16 | id << 20, 8, false);
    assert_listed(plan, bytes, "failed: the trace has more than 65536 providers");
}

static void survives_failed_allocations(void **state)
{
    (void)state;
    struct bytes bytes = fxt(every_event);
    assert_survives_failed_allocations("events -", bytes.items, bytes.count);
    free(bytes.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_type_of_event_in_either_byte_order),
        cmocka_unit_test(reads_every_type_of_argument_and_skips_unknown_ones),
        cmocka_unit_test(an_argument_cannot_hide_one_of_ours),
        cmocka_unit_test(sorts_by_time_and_keeps_the_order_of_ties),
        cmocka_unit_test(converts_ticks_exactly_where_a_product_would_overflow),
        cmocka_unit_test(each_provider_has_its_own_tables_and_rate),
        cmocka_unit_test(names_that_come_last_still_name_the_events),
        cmocka_unit_test(reads_scheduling_and_logs),
        cmocka_unit_test(reads_blobs_objects_and_profiles),
        cmocka_unit_test(a_large_record_that_is_cut_short_is_reported),
        cmocka_unit_test(decodes_perfetto_packets_across_blobs),
        cmocka_unit_test(skips_what_a_later_version_may_add),
        cmocka_unit_test(reports_each_kind_of_unsound_record_and_goes_on),
        cmocka_unit_test(an_undefined_reference_gets_no_name),
        cmocka_unit_test(a_cut_or_damage_loses_only_what_is_near),
        cmocka_unit_test(is_known_without_its_magic_number_and_lists_its_records),
        cmocka_unit_test(refuses_too_many_providers),
        cmocka_unit_test(survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

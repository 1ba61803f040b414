/* How a packet's time reaches the trace's clock. */
#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

#define MARK " track_event{type:3}\n"
#define SKIPPED "'their times or names depend on packets that the trace lacks'\n"

static const struct listing_plan plan = {"perfetto", .any_order = true};

static void a_time_converts_by_the_latest_snapshot_before_it(void **state)
{
    (void)state;
    assert_listed(plan,
                  packets_of("timestamp:7 clock:3" MARK //
                             "clock_snapshot{clock{id:3 time:100} clock{id:6 time:1100}}\n"
                             "clock_snapshot{clock{id:3 time:200} clock{id:6 time:5200}}\n"
                             "timestamp:199 clock:3" MARK "timestamp:200 clock:3" MARK
                             "timestamp:50 clock:3" MARK "timestamp:50 clock:6" MARK
                             "timestamp:50" MARK "track_event{type:3 absolute_us:1}\n"),
                  "7 instant #1\n1199 instant #1\n5200 instant #1\n1050 instant #1\n"
                  "50 instant #1\n50 instant #1\n6000 instant #1\n");
}

static void the_primary_clock_is_the_trace_s(void **state)
{
    (void)state;
    assert_listed(
        plan,
        packets_of("clock_snapshot{primary:3 clock{id:3 time:100} clock{id:6 time:1100}}\n"
                   "timestamp:1500 clock:6" MARK "timestamp:1500 clock:3" MARK
                   "timestamp:5 clock:6" MARK),
        "500 instant #1\n1500 instant #1\n1500 lost count=1 sequence=0 " SKIPPED);
}

static void a_private_clock_counts_in_steps_and_units_through_other_clocks(void **state)
{
    (void)state;
    assert_listed(plan,
                  packets_of("clock_snapshot{clock{id:3 time:0} clock{id:6 time:1000000}}\n"
                             "sequence:1 flags:1 timestamp:999 defaults{clock:64} clock_snapshot{"
                             "clock{id:64 time:5 unit:1000 incremental:1} clock{id:3 time:7000}}\n"
                             "sequence:2 clock_snapshot{clock{id:64 time:0} clock{id:6 time:30}}\n"
                             "sequence:1 timestamp:1" MARK "sequence:2 timestamp:1 clock:64" MARK
                             "sequence:1 timestamp:2 track_descriptor{uuid:4}\n"
                             "sequence:1 timestamp:3" MARK //
                             "sequence:1 timestamp:3 dropped:1" MARK
                             "sequence:3 timestamp:1 clock:64" MARK),
                  "1008000 instant #1\n31 instant #1\n1013000 instant #1\n"
                  "1013000 lost sequence=1 'the writer dropped packets'\n"
                  "1013000 lost count=1 sequence=1 " SKIPPED "- lost count=1 sequence=3 " SKIPPED);
}

static void with_no_way_to_the_trace_s_clock_a_shared_one_serves(void **state)
{
    (void)state;
    assert_listed(plan,
                  packets_of("clock_snapshot{clock{id:64 time:0} clock{id:3 time:500}}\n"
                             "timestamp:1 clock:64" MARK "timestamp:1 clock:3" MARK),
                  "501 instant #1\n1 instant #1\n");
}

static void recent_snapshots_are_kept_and_a_clock_may_be_set_back(void **state)
{
    (void)state;
    struct bytes bytes = {0};
    for (unsigned i = 1; i <= 5000; i++)
        put_packet(&bytes, "clock_snapshot{clock{id:1 time:%u} clock{id:6 time:%u}}", i * 10,
                   i * 20);
    put_packet(&bytes, "timestamp:30005 clock:1 track_event{type:3}");
    put_packet(&bytes, "clock_snapshot{clock{id:1 time:30000} clock{id:6 time:200000}}");
    put_packet(&bytes, "timestamp:40000 clock:1 track_event{type:3}");
    assert_listed(plan, bytes, "60005 instant #1\n210000 instant #1\n");
}

static void kernel_events_and_logs_have_clocks_of_their_own(void **state)
{
    (void)state;
    assert_listed(plan,
                  packets_of("clock_snapshot{primary:3 clock{id:3 time:0} clock{id:6 time:100}"
                             " clock{id:5 time:10} clock{id:1 time:9000}}\n"
                             "ftrace_events{event{time:150 print{text:'boot'}}}\n"
                             "ftrace_events{clock:4 event{time:150 print{text:'raw'}}}\n"
                             "ftrace_events{clock:2 ftrace_time:5 boot_time:305"
                             " event{time:150 print{text:'global'}}}\n"
                             "android_log{event{pid:1 tid:2 time:9007 tag:'Tag' text:'real'}}\n"),
                  "50 log @idle/0 core=0 'boot'\n140 log @idle/0 core=0 'raw'\n"
                  "350 log @idle/0 core=0 'global'\n7 log Tag @thread 2 'real'\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_converts_by_the_latest_snapshot_before_it),
        cmocka_unit_test(the_primary_clock_is_the_trace_s),
        cmocka_unit_test(a_private_clock_counts_in_steps_and_units_through_other_clocks),
        cmocka_unit_test(with_no_way_to_the_trace_s_clock_a_shared_one_serves),
        cmocka_unit_test(recent_snapshots_are_kept_and_a_clock_may_be_set_back),
        cmocka_unit_test(kernel_events_and_logs_have_clocks_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

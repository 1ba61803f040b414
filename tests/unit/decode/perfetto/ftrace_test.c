/* Kernel events, and Android's markers within them. */
#include <stdlib.h>

#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

static const struct listing_plan plan = {"perfetto"};

static void reads_switches_wakings_and_names(void **state)
{
    (void)state;
    struct bytes bytes = packets_of(
        "ftrace_events{event{time:1 switch{prev_comm:'swapper/2' next_comm:'sh' next_pid:7"
        " next_prio:120}} event{time:2 pid:7 waking{comm:'cat' pid:8 prio:-1}}"
        " event{time:3 pid:7 rename{pid:7 old:'sh' new:'ls'}} event{time:3 13{1:5}}"
        " event{time:4 pid:7 newtask{pid:9 comm:'child'}} event{time:5 pid:6 wakeup_new{pid:9}}"
        " event{time:6 switch{prev_pid:7 prev_state:1}} cpu:2}\n"
        "ftrace_events{event{time:4 switch{prev_state:256 next_pid:7}}}\n"
        "process_tree{process{pid:5 cmdline:'init'} thread{tid:6 pid:5 name:'late'}}\n");
    struct outcome outcome = run_command("info - --json", bytes.items, bytes.count);
    assert_contains(outcome.results, "\"cores\":3");
    assert_contains(outcome.results, "\"unknown_ftrace_events\":1");
    outcome_free(&outcome);
    assert_listed(plan, bytes,
                  "1 task_switch sh @sh core=2 next_pid=7 preempted=yes priority=120\n"
                  "2 task_ready cat @sh core=2 priority=-1\n"
                  "4 task_switch ls @ls core=0 next_pid=7 preempted=yes priority=0\n"
                  "5 task_ready child @late core=2 priority=0\n"
                  "6 task_switch swapper/2 @swapper/2 core=2 next_pid=0 preempted=no priority=0\n");
}

static void the_compact_form_gives_the_same_and_knows_who_woke(void **state)
{
    (void)state;
    struct bytes bytes = packets_of(
        "ftrace_events{cpu:1 compact{switch_time:[10 10] prev_state:[0 1] next_pid:[7 8]"
        " next_prio:[1 2] next_name:[1 0] name:'b' name:'a' waking_time:[5 10] waking_pid:[7 8]"
        " waking_prio:[1 2] waking_name:[1 0]}}\n"
        "ftrace_events{cpu:1 compact{name:'a' waking_time:25 waking_pid:7 waking_prio:1"
        " waking_name:0}}\n"
        "ftrace_events{cpu:1 lost:1 compact{name:'a' waking_time:30 waking_pid:7 waking_prio:1"
        " waking_name:0}}\nftrace_events{cpu:1 lost:1}\n");
    assert_survives_failed_allocations("events -", bytes.items, bytes.count);
    assert_listed(plan, bytes,
                  "5 task_ready a core=1 priority=1\n"
                  "10 task_switch a @a core=1 next_pid=7 preempted=yes priority=1\n"
                  "15 task_ready b @a core=1 priority=2\n"
                  "20 task_switch b @b core=1 next_pid=8 preempted=no priority=2\n"
                  "25 task_ready a @b core=1 priority=1\n"
                  "30 lost core=1 'the kernel's buffer overran'\n"
                  "30 task_ready a core=1 priority=1\n"
                  "- lost core=1 'the kernel's buffer overran'\n");
}

static void a_malformed_bundle_gives_what_is_whole(void **state)
{
    (void)state;
    assert_listed(plan,
                  packets_of("ftrace_events{compact{name:'a' waking_time:[1 1] waking_pid:[7 7]"
                             " waking_prio:[1 1] waking_name:[0 1]}}\n"
                             "ftrace_events{event{time:2 4:'\xff'} event{time:3 pid:7 print{}}}\n"
                             "ftrace_events{cpu:65536 event{time:4 print{}}}\n"),
                  "1 task_ready a core=0 priority=1\n"
                  "- damage offset=0 'part of a packet is malformed'\n"
                  "3 log @a core=0\n"
                  "- damage offset=25 'part of a packet is malformed'\n"
                  "- damage offset=44 'part of a packet is malformed'\n");
}

static void markers_become_slices_instants_and_counters(void **state)
{
    (void)state;
    static const char *const markers[] = {
        "B|5|draw|frame\n", "E",          "I|5|tap",       "S|5|load|1",
        "S|5|load|2",       "F|5|load|1", "F|6|load|2",    "C|5|fps|-3",
        "C|5|fps|4|x",      "N|5|net|up", "G|5|net|get|9", "H|5|net|9",
        "H|5|net|get|9",    "C|5|fps|x",  "B|x|y",         "Z|5|z",
        "plain text"};
    struct bytes bytes = {0};
    for (unsigned i = 0; i < COUNT_OF(markers); i++)
        put_packet(&bytes, "ftrace_events{event{time:%u pid:7 print{text:'%s'}}}", i, markers[i]);
    put_packet(&bytes, "process_tree{thread{tid:7 pid:5 name:'ui'}}");
    assert_listed(plan, bytes,
                  "0 slice_begin draw|frame @ui core=0 #1\n1 slice_end @ui core=0 #1\n"
                  "2 instant tap @ui core=0 #1\n3 slice_begin load @ui core=0 #2\n"
                  "4 slice_begin load @ui core=0 #3\n5 slice_end load @ui core=0 #2\n"
                  "6 slice_end load @ui core=0 #4\n7 counter fps @ui core=0 #5 value=-3\n"
                  "8 counter fps @ui core=0 #5 value=4\n9 instant up @ui core=0 #6\n"
                  "10 slice_begin get @ui core=0 #7\n11 slice_end @ui core=0 #7\n"
                  "12 slice_end get @ui core=0 #7\n13 log @ui core=0 'C|5|fps|x'\n"
                  "14 log @ui core=0 'B|x|y'\n15 log @ui core=0 'Z|5|z'\n"
                  "16 log @ui core=0 'plain text'\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_switches_wakings_and_names),
        cmocka_unit_test(the_compact_form_gives_the_same_and_knows_who_woke),
        cmocka_unit_test(a_malformed_bundle_gives_what_is_whole),
        cmocka_unit_test(markers_become_slices_instants_and_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

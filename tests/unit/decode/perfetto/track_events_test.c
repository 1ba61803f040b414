/* Track events: their tracks, names, counters, flows, annotations and legacy phases. */
#include <stdlib.h>

#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

/* Sequence 0 writes for the thread "main", whose track is 1, in the process "app". */
#define HEAD                                                                                       \
    "flags:1 defaults{track_event{track:1}} track_descriptor{uuid:9 process{pid:10 name:'app'}}\n" \
    "track_descriptor{uuid:1 thread{pid:10 tid:11 name:'main'}}\n"

static void check(const char *packets, bool with_places, const char *expected)
{
    struct bytes bytes = packets_of(packets);
    assert_pieces_change_nothing(&bytes);
    assert_details_change_no_count("perfetto", &bytes);
    assert_survives_failed_allocations("events -", bytes.items, bytes.count);
    assert_listed(((struct listing_plan){"perfetto", .with_places = with_places}), bytes, expected);
}

static void a_track_belongs_to_its_thread_or_its_parents(void **state)
{
    (void)state;
    check(HEAD "track_descriptor{uuid:2 parent:9 static_name:'disk'}\n"
               "track_descriptor{uuid:2 parent:9}\n"
               "track_descriptor{uuid:3 name:'worker' thread{pid:20 tid:11}}\n"
               "track_descriptor{uuid:4 parent:3 atrace_name:'its own'}\n"
               "track_descriptor{uuid:5 parent:5}\ntrack_descriptor{uuid:6}\n"
               "process_descriptor{pid:20 cmdline:'/bin/other' cmdline:'-v'}\n"
               "timestamp:1 track_event{type:1 name:'a'}\n"
               "timestamp:2 track_event{type:3 name:'b' track:2}\n"
               "timestamp:3 track_event{type:3 name:'c' track:3}\n"
               "timestamp:4 track_event{type:3 name:'d' track:4}\n"
               "timestamp:5 track_event{type:3 name:'e' track:5} sequence:2\n"
               "timestamp:6 track_event{type:3 name:'f' track:0}\n"
               "timestamp:7 track_event{type:2 track:1} sequence:2\n",
          true,
          "1 slice_begin a @main #1 process=app pid=10 tid=11\n"
          "2 instant b @main #2 async=yes track_name=disk process=app pid=10\n"
          "3 instant c @worker #3 process=/bin/other pid=20 tid=11\n"
          "4 instant d @worker #4 async=yes track_name=its own process=/bin/other pid=20\n"
          "5 instant e #5 async=yes\n"
          "6 instant f #6 async=yes\n"
          "7 slice_end @main #1 process=app pid=10 tid=11\n");
}

static void names_are_interned_by_sequence_until_it_is_cleared(void **state)
{
    (void)state;
    check("timestamp:1 track_event{type:3 name_iid:1 category_iids:[1 2 3] categories:'z'}"
          " interned_data{name{iid:1 text:'one'} category{iid:1 text:'x'} category{iid:2 text:'y'}}"
          " flags:3 sequence:1\n"
          "timestamp:2 sequence:2 cleared:1 interned_data{name{iid:1 text:'two'} 6{}}"
          " track_event{type:3 name_iid:1}\n"
          "timestamp:3 sequence:1 flags:2 track_event{legacy{phase:I name_iid:1}}\n"
          "timestamp:4 sequence:1 flags:3 track_event{type:3 name_iid:1}\n",
          false,
          "1 instant one #1 category=x,y,z\n2 instant two #1\n3 instant one #1\n4 instant #1\n");
}

static void what_depends_on_dropped_packets_is_lost_and_not_guessed(void **state)
{
    (void)state;
    check("sequence:1 dropped:1 flags:1 interned_data{name{iid:1 text:'a'}}"
          " thread_descriptor{pid:1 tid:2 reference_us:1}\n"
          "sequence:1 track_event{type:3 name_iid:1 delta_us:1}\n"
          "sequence:1 dropped:1 track_event{type:3 name:'delta' delta_us:1}\n"
          "sequence:1 timestamp:3000 track_event{type:3 name_iid:1}\n"
          "sequence:1 timestamp:3000 flags:2 track_event{type:3 name:'flagged'}\n"
          "sequence:1 flags:1 timestamp:4000 track_event{type:3 name:'whole'}\n"
          "sequence:2 timestamp:5000 flags:2 track_event{type:3 name:'never cleared'}\n",
          false,
          "2000 instant a @thread 2 #1\n"
          "2000 lost sequence=1 'the writer dropped packets'\n"
          "2000 lost count=3 sequence=1 'their times or names depend on packets that the trace "
          "lacks'\n"
          "4000 instant whole @thread 2 #1\n"
          "- lost count=1 sequence=2 'their times or names depend on packets that the trace "
          "lacks'\n");
}

static void counters_are_summed_and_multiplied(void **state)
{
    (void)state;
    check("flags:1 defaults{track_event{extra_tracks:1 extra_real_tracks:[2]}}\n"
          "track_descriptor{uuid:1 counter{type:1 incremental:1 multiplier:1000}}\n"
          "track_descriptor{uuid:2 name:'volts' counter{multiplier:2}}\n"
          "timestamp:1 track_event{type:4 track:1 value:5}\n"
          "timestamp:2 track_event{type:3 track:7 extra_values:2 extra_real_values:[1.25]}\n"
          "timestamp:3 track_event{type:4 track:2 value:-3 extra_tracks:[2 1] extra_values:[4 1]}\n"
          "timestamp:4 track_event{type:4 track:1 real_value:0.5}\n"
          "timestamp:5 flags:1 track_event{type:4 track:1 value:1}\n"
          "timestamp:6 track_event{type:4 track:2 value:0x6000000000000000 extra_values:1}\n"
          "timestamp:7 dropped:1 track_event{type:4 track:1 value:1}\n",
          false,
          "1 counter thread_time #1 value=5000\n"
          "2 instant #2\n2 counter thread_time #1 value=7000\n2 counter volts #3 value=2.5\n"
          "3 counter volts #3 value=-6\n3 counter volts #3 value=8\n"
          "3 counter thread_time #1 value=8000\n"
          "4 counter thread_time #1 value=8500\n"
          "5 counter thread_time #1 value=1000\n"
          "6 counter volts #3 value=1.3835058055282164e+19\n"
          "6 lost sequence=0 'the writer dropped packets'\n"
          "7 lost count=2 sequence=0 'their times or names depend on packets that the trace "
          "lacks'\n");
}

static void flows_lie_within_their_slices(void **state)
{
    (void)state;
    check(HEAD "timestamp:1 track_event{type:1 name:'a' flow_ids:[5 6] old_flow_ids:7}\n"
               "timestamp:2 track_event{type:2 ending_flow_ids:5 old_ending_flow_ids:[6]}\n"
               "timestamp:3 track_event{type:3 name:'b' legacy{bind_id:8 flow_direction:2}}\n",
          false,
          "1 slice_begin a @main #1\n1 flow_step a @main #1 flow=5\n1 flow_step a @main #1 flow=6\n"
          "1 flow_step a @main #1 flow=7\n2 flow_end @main #1 flow=5\n2 flow_end @main #1 flow=6\n"
          "2 slice_end @main #1\n3 instant b @main #1\n3 flow_begin b @main #1 flow=8\n");
}

static void annotations_are_flattened(void **state)
{
    (void)state;
    check(HEAD
          "interned_data{annotation_name{iid:1 text:'a'} annotation_string{iid:1 text:'s'}"
          " log_body{iid:1 text:'hello'}}\n"
          "timestamp:1 track_event{type:3 annotation{name_iid:1 bool:2}"
          " annotation{name:'b' uint:3} annotation{name:'c' int:-4} annotation{name:'d' real:0.5}"
          " annotation{name:'e' string:''} annotation{name:'f' pointer:16}"
          " annotation{name:'g' string_iid:1} annotation{name:'track' json:'[1]'}}\n"
          "timestamp:2 track_event{type:3 log_message{body_iid:1} annotation{name:'x'"
          " entry{name_iid:1 element{int:1} element{entry{name:'y' int:2}}}}}\n"
          "timestamp:3 track_event{type:3 annotation{name:'n' nested{key:'p' key:'q'"
          " value{element{bool:1} element{real:2.5}} value{string:'t'}}} 4:'\xff'}\n",
          false,
          "1 instant @main #1 a=yes b=3 c=-4 d=0.5 e= f=0x00000010 g=s track_=[1]\n"
          "2 instant @main #1 x.a[0]=1 x.a[1].y=2 'hello'\n"
          "3 instant @main #1 n.p[0]=yes n.p[1]=2.5 n.q=t\n");
}

static void legacy_phases_become_slices_instants_and_others(void **state)
{
    (void)state;
    check("flags:1 thread_descriptor{pid:10 tid:11 reference_us:100}\n"
          "track_event{delta_us:1 name:'thread_name' annotation{string:'main'} legacy{phase:M}}\n"
          "track_event{delta_us:1 name:'a' legacy{phase:B}}\n"
          "track_event{absolute_us:500 name:'b' legacy{phase:X duration_us:2 tid:12}}\n"
          "track_event{delta_us:1 legacy{phase:E}}\n"
          "track_event{delta_us:1 name:'c' legacy{phase:R pid:20}}\n"
          "track_event{delta_us:1 name:'d' legacy{phase:C} annotation{name:'value' int:1}"
          " annotation{name:'e' string:'no'} annotation{name:'f' real:2}}\n"
          "track_event{delta_us:1 name:'g' legacy{phase:O}}\n"
          "track_event{delta_us:1 name:'h' legacy{phase:300}}\n"
          "track_event{delta_us:1 name:'i' legacy{phase:X duration_us:-1}}\n",
          false,
          "101000 metadata thread_name @main #1 _=main\n"
          "102000 slice_begin a @main #1\n103000 slice_end @main #1\n"
          "104000 instant c @thread 4294967295 #2\n"
          "105000 counter d @main #3 value=1\n105000 counter d @main #4 value=2 series=f\n"
          "106000 object_snapshot g @main #1\n107000 unknown h @main #1\n"
          "- damage offset=184 'a slice ends before it starts'\n"
          "500000 slice b @thread 12 #5 dur_ns=2000\n");
}

static void async_phases_pair_by_category_scope_and_id(void **state)
{
    (void)state;
    check(HEAD "timestamp:1 track_event{name:'a' legacy{phase:b id:1}}\n"
               "timestamp:2 track_event{name:'b' legacy{phase:e global_id:1}}\n"
               "timestamp:3 track_event{name:'a' legacy{phase:n id:2}}\n"
               "timestamp:4 track_event{name:'a' categories:'c' legacy{phase:n id:1}}\n"
               "timestamp:5 track_event{name:'a' legacy{phase:n id:1 scope:'s'}}\n"
               "timestamp:6 track_event{name:'a' legacy{phase:n local_id:1}}\n"
               "timestamp:7 track_event{name:'a' legacy{phase:n local_id:1 pid:20} track:0}\n"
               "timestamp:8 track_event{name:'a' legacy{phase:S id:1}}\n"
               "timestamp:9 track_event{name:'a' legacy{phase:T id:1}}\n"
               "timestamp:10 track_event{name:'b' legacy{phase:F id:1}}\n",
          false,
          "1 slice_begin a @main #1\n2 slice_end b @main #1\n3 instant a @main #2\n"
          "4 instant a @main #3 category=c\n5 instant a @main #4\n6 instant a @main #5\n"
          "7 instant a @thread 4294967295 #6\n8 slice_begin a @main #7\n9 instant a @main #7\n"
          "10 slice_end b @main #8\n");
}

static void a_state_track_gives_state_changes(void **state)
{
    (void)state;
    check("track_descriptor{uuid:1 name:'radio'}\n"
          "timestamp:1 track_event{type:5 track:1 name:'on'}\ntimestamp:2 track_event{type:5 "
          "track:1}\n",
          false, "1 state_change radio #1 state=on\n2 state_change radio #1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_belongs_to_its_thread_or_its_parents),
        cmocka_unit_test(names_are_interned_by_sequence_until_it_is_cleared),
        cmocka_unit_test(what_depends_on_dropped_packets_is_lost_and_not_guessed),
        cmocka_unit_test(counters_are_summed_and_multiplied),
        cmocka_unit_test(flows_lie_within_their_slices),
        cmocka_unit_test(annotations_are_flattened),
        cmocka_unit_test(legacy_phases_become_slices_instants_and_others),
        cmocka_unit_test(async_phases_pair_by_category_scope_and_id),
        cmocka_unit_test(a_state_track_gives_state_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

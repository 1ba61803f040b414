/* Events go out through each writer and come back through its reader, as lanes and slices. */
#include <stdlib.h>

#include "base/clock.h"
#include "decode/format.h"
#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"
#include "output/export/timeline_export.h"
#include "support/allocation.h"

/* Lists of steps end in one of no kind. */
struct flow_step {
    uint64_t ns; /* 0 for none */
    trc_name kind;
    const char *object;
    enum trc_result result;
    trc_name key;
    uint64_t value;
    const char *text; /* a message, or the name that `key` has for its value */
};

struct source {
    const struct flow_step *steps;
    struct bytes packets; /* for Perfetto's reader, when there are no steps */
};

static const struct {
    const char *format;
    struct sink *(*open)(struct trace *trace, struct writer *out);
} writers[] = {{"perfetto", perfetto_export_open}, {"fxt", fxt_export_open}};

static void add_step(struct trace *trace, const struct flow_step *step)
{
    bool from_itm = step->kind >= TRC_ITM_WRITE && step->kind <= TRC_OVERFLOW;
    struct trc_event *event =
        trace_add_event(trace, from_itm ? TRC_FROM_ITM : TRC_FROM_RECORDER, step->kind);
    if (step->ns)
        event_set_ticks(event, step->ns);
    event->result = (uint16_t)step->result;
    if (step->object)
        event->object = names_add_string(&trace->names, step->object);
    if (step->kind == TRC_ITM_WRITE) {
        event_add(trace, event, TRC_KEY_PORT, TRC_ARG_UNSIGNED, step->key);
        event_add(trace, event, TRC_KEY_VALUE, TRC_ARG_UNSIGNED, step->value);
    } else if (step->key && step->text) {
        event_add(trace, event, step->key, TRC_ARG_NAME,
                  names_add_string(&trace->names, step->text));
    } else if (step->key) {
        event_add(trace, event, step->key, TRC_ARG_UNSIGNED, step->value);
    } else if (step->text) {
        event_set_message(trace, event, step->text, strlen(step->text), 0, 0);
    }
}

static void add_source(struct trace *trace, struct source source)
{
    trace->info.frequency = NS_PER_SECOND;
    for (const struct flow_step *step = source.steps; step && step->kind; step++)
        add_step(trace, step);
    struct decoder *decoder = source.steps ? NULL : format_named("perfetto")->open(trace);
    if (decoder) {
        decoder->feed(decoder, source.packets.items, source.packets.count);
        decoder->finish(decoder);
        decoder->destroy(decoder);
    }
    trace_deliver(trace);
}

static bool export(struct source source, size_t writer, struct bytes *file)
{
    struct trc_host host = {0};
    struct job job = {.host = &host};
    struct writer out;
    struct trace *trace = trace_new(&job);
    assert_true(writer_open_memory(&out, &job, file));
    allocation_failure_arm(true);
    trace->sink = writers[writer].open(trace, &out);
    if (trace->sink) {
        add_source(trace, source);
        if (job_ok(&job))
            trace->sink->finish(trace->sink);
        trace->sink->destroy(trace->sink);
    }
    allocation_failure_arm(false);
    writer_close(&out);
    trace_free(trace);
    return job_ok(&job);
}

static char *round_trip(struct source source, size_t writer, bool with_places)
{
    struct bytes file = {0};
    assert_true(export(source, writer, &file));
    char *listed = list_events(
        (struct listing_plan){writers[writer].format, .with_places = with_places}, &file);
    free(file.items);
    assert_lacks(listed, "- damage");
    return listed;
}

/* The lines that have `part` in them, less their track numbers and their threads. */
static void assert_lines_with(const char *listed, const char *part, const char *expected)
{
    struct bytes kept = {0};
    for (const char *line = listed, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *found = strstr(line, part), *track = strstr(line, " #");
        if (!found || found > end)
            continue;
        const char *rest = track + 1 + strcspn(track + 1, " \n");
        put_bytes(&kept, line,
                  (size_t)(MIN(strchr(line, '@') ? strchr(line, '@') - 1 : track, track) - line));
        put_bytes(&kept, rest, (size_t)(end + 1 - rest));
    }
    put_bytes(&kept, "", 1);
    assert_string_equal(kept.items, expected);
    free(kept.items);
}

static const struct flow_step two_tasks[] = {
    {10, TRC_TASK_SWITCH, "Rx", .key = TRC_KEY_PRIORITY, 2},
    {11, TRC_QUEUE_CREATE, "Q"},
    {12, TRC_QUEUE_RECEIVE, "Q", TRC_BLOCKED},
    {20, TRC_TASK_SWITCH, "Tx", .key = TRC_KEY_PRIORITY, 1},
    {21, TRC_MUTEX_TAKE, "Bus", TRC_OK},
    {30, TRC_ISR_BEGIN, "Uart"},
    {31, TRC_ISR_BEGIN, "Tick"},
    {32, TRC_ISR_RESUME, "Uart"},
    {35, TRC_TASK_SWITCH, "Tx"},
    {38, TRC_MUTEX_GIVE, "Bus", TRC_OK},
    {40, TRC_QUEUE_SEND, "Q", TRC_OK},
    {40, TRC_PRIORITY_SET, "Tx", .key = TRC_KEY_PRIORITY, 0},
    {41, TRC_TASK_READY, "Rx"},
    {45, TRC_TASK_SWITCH, "Rx"},
    {46, TRC_QUEUE_RECEIVE, "Q", TRC_OK},
    {47, TRC_TASK_DELAY},
    {50, TRC_TASK_SWITCH, "Tx"},
    {60, TRC_OS_TICK},
    {0},
};

static void cores_interrupts_locks_and_queues_get_lanes(void **state)
{
    (void)state;
    for (size_t writer = 0; writer < COUNT_OF(writers); writer++) {
        char *listed = round_trip((struct source){two_tasks}, writer, false);
        assert_lines_with(listed, "@CPU #",
                          "10 slice_begin Rx\n20 slice_end\n20 slice_begin Tx\n30 slice_end\n"
                          "30 slice_begin Uart\n31 slice_end\n31 slice_begin Tick\n32 slice_end\n"
                          "32 slice_begin Uart\n35 slice_end\n35 slice_begin Tx\n45 slice_end\n"
                          "45 slice_begin Rx\n50 slice_end\n50 slice_begin Tx\n60 slice_end\n");
        assert_lines_with(listed, "@Interrupts",
                          "30 slice_begin Uart\n31 slice_begin Tick\n32 slice_end\n35 slice_end\n");
        assert_lines_with(listed, "@Bus", "21 slice_begin Held by Tx\n38 slice_end\n");
        assert_lines_with(listed, "counter",
                          "40 counter Q depth value=1\n40 counter Tx priority value=0\n"
                          "46 counter Q depth value=0\n");
        assert_lines_with(listed, "@Kernel ticks", "60 instant os_tick\n");
        free(listed);
    }
}

static void a_task_shows_its_states_and_an_arrow_from_what_woke_it(void **state)
{
    (void)state;
    char *listed = round_trip((struct source){two_tasks}, 0, false);
    assert_lines_with(listed, "@Rx",
                      "10 slice_begin Running\n11 instant queue_create Q\n"
                      "12 instant queue_receive Q result=blocked\n20 slice_end\n"
                      "20 slice_begin Blocked on Q\n41 slice_end\n41 slice_begin Ready to run\n"
                      "41 flow_end Ready to run flow=1\n45 slice_end\n45 slice_begin Running\n"
                      "46 instant queue_receive Q result=ok\n47 instant task_delay\n50 slice_end\n"
                      "50 slice_begin Sleeping\n60 slice_end\n");
    assert_contains(listed, "30 slice_begin Interrupted @Tx");
    assert_lines_with(listed, "flow_step", "40 flow_step queue_send Q flow=1\n");
    free(listed);

    listed = round_trip((struct source){two_tasks}, 1, false);
    assert_lines_with(listed, "40 s", "40 slice_begin queue_send Q result=ok\n40 slice_end\n");
    assert_lines_with(listed, " flow_", "40 flow_begin flow flow=1\n41 flow_end flow flow=1\n");
    free(listed);
}

static const struct flow_step with_a_loss[] = {
    {0, TRC_LOG, "Boot", .text = "before any time"},
    {10, TRC_TASK_SWITCH, "Main"},
    {11, TRC_STATE_CHANGE, "Door", .key = TRC_KEY_STATE, .text = "Open"},
    {12, TRC_STATE_CHANGE, "Door", .key = TRC_KEY_STATE, 0x2a},
    {13, TRC_INTERVAL_STOP, "Filter"},
    {14, TRC_INTERVAL_START, "Filter", .key = TRC_KEY_VALUE, 7},
    {15, TRC_COUNTER, "Speed", .key = TRC_KEY_VALUE, UINT64_C(1) << 40},
    {90, TRC_LOST, .key = TRC_KEY_COUNT, 12},
    {0, TRC_DAMAGE, .text = "noise"},
    {90, TRC_INTERVAL_STOP, "Filter"},
    {91, TRC_SEMAPHORE_GIVE, "Sem", TRC_OK},
    {0},
};

static void a_loss_is_marked_and_ends_what_was_known(void **state)
{
    (void)state;
    for (size_t writer = 0; writer < COUNT_OF(writers); writer++) {
        char *listed = round_trip((struct source){with_a_loss}, writer, false);
        assert_lines_with(listed, "@Log: Boot", "10 instant before any time\n");
        assert_lines_with(listed, "@Door",
                          "11 slice_begin Open\n12 slice_end\n12 slice_begin 0x2a\n"
                          "15 slice_end cut_short=yes\n");
        assert_lines_with(listed, "@Filter",
                          "14 slice_begin Filter value=7\n15 slice_end cut_short=yes\n");
        assert_lines_with(listed, "counter", "15 counter Speed value=1099511627776\n");
        assert_lines_with(listed, "@Main", "10 slice_begin Running\n15 slice_end\n");
        assert_lines_with(
            listed, "@Losses",
            "15 slice_begin lost 12 events count=12\n15 instant damage message=noise\n"
            "90 slice_end\n");
        assert_lines_with(listed, "@Other", "91 instant semaphore_give Sem result=ok\n");
        free(listed);
    }
}

#define WRITE(ns, port, word)                                                                      \
    {                                                                                              \
        ns, TRC_ITM_WRITE, .key = (port), (word)                                                   \
    }

static const struct flow_step over_swo[] = {
    WRITE(1, 0, 'h'),
    WRITE(2, 1, 'A'),
    WRITE(3, 0, 'i' | '\r' << 8 | '\n' << 16),
    WRITE(4, 2, 'o' | 'k' << 8 | '\n' << 16),
    WRITE(5, 1, 3),
    {6, TRC_EXCEPTION_ENTER, "SysTick", .key = TRC_KEY_NUMBER, 15},
    {7, TRC_DATA_VALUE, .key = TRC_KEY_VALUE, 99},
    {8, TRC_EXCEPTION_EXIT, "SysTick", .key = TRC_KEY_NUMBER, 15},
    {9, TRC_PC_SAMPLE, .key = TRC_KEY_FUNCTION, .text = "main"},
    WRITE(10, 0, 'c'),
    {0, TRC_OVERFLOW},
    WRITE(12, 0, 'd'),
    WRITE(13, 3, 'B'),
    {0},
};

static void itm_gives_lines_values_and_exceptions(void **state)
{
    (void)state;
    for (size_t writer = 0; writer < COUNT_OF(writers); writer++) {
        char *listed = round_trip((struct source){over_swo}, writer, false);
        assert_lines_with(listed, "@Log: port0", "1 instant hi\n10 instant c\n12 instant d\n");
        assert_lines_with(listed, "@Log: port2", "4 instant ok\n");
        assert_lines_with(
            listed, " counter ",
            "2 counter Port 1 value=65\n5 counter Port 1 value=3\n"
            "7 counter Watched by comparator 0 value=99\n13 counter Port 3 value=66\n");
        assert_lines_with(listed, "@Interrupts", "6 slice_begin SysTick\n8 slice_end\n");
        assert_lines_with(listed, "@PC samples", "9 instant main function=main\n");
        assert_lines_with(listed, "@Losses", "10 slice_begin overflow\n12 slice_end\n");
        free(listed);
    }
}

static void itm_times_are_not_mixed_with_a_recorder_s(void **state)
{
    (void)state;
    static const struct flow_step steps[] = {WRITE(9000, 0, 'a' | '\n' << 8),
                                             {10, TRC_TASK_SWITCH, "Main"},
                                             {20, TRC_OS_TICK},
                                             {9001, TRC_EXCEPTION_ENTER, "SysTick"},
                                             {0}};
    char *listed = round_trip((struct source){steps}, 0, false);
    assert_lines_with(listed, " instant ",
                      "10 instant a\n20 instant os_tick\n20 instant exception_enter SysTick\n");
    free(listed);
}

static const char from_linux[] =
    "track_descriptor{uuid:9 process{pid:10 name:'app'}}\n"
    "track_descriptor{uuid:1 thread{pid:10 tid:11 name:'main'}}\n"
    "timestamp:1 track_event{track:1 type:2}\n"
    "timestamp:2 track_event{track:1 type:1 name:'a' categories:'c' annotation{name:'s' string:'t'}"
    " annotation{name:'i' int:-1} annotation{name:'r' real:0.5} annotation{name:'p' pointer:16}}\n"
    "timestamp:3 track_event{track:1 name:'b' legacy{phase:X duration_us:1}}\n"
    "timestamp:4 track_event{track:9 type:1 name:'io'}\n"
    "timestamp:2000 track_event{track:1 type:2 flow_ids:77}\n"
    "timestamp:2001 track_event{track:9 type:2}\n"
    "timestamp:2002 track_event{track:1 type:3 name:'d' ending_flow_ids:[77 78]}\n";

static void slices_keep_their_threads_arguments_and_flows(void **state)
{
    (void)state;
    struct source source = {.packets = packets_of(from_linux)};
    char *listed = round_trip(source, 0, false);
    assert_string_equal(listed,
                        "2 slice_begin a @main #1 category=c s=t i=-1 r=0.5 p=0x00000010\n"
                        "3 slice_begin b @main #1\n4 slice_begin io #2\n"
                        "1003 slice_end @main #1\n2000 instant flow_step @main #1\n"
                        "2000 flow_step flow_step @main #1 flow=1\n2000 slice_end @main #1\n"
                        "2001 slice_end #2\n2002 instant d @main #1\n"
                        "2002 flow_end d @main #1 flow=1\n");
    free(listed);
    listed = round_trip(source, 1, true);
    assert_contains(listed,
                    "2 slice_begin a @main #1 process=app pid=10 tid=11 category=c s=t i=-1 "
                    "r=0.5 p=0x00000010\n3 slice b @main #1");
    assert_lines_with(listed, "async",
                      "4 slice_begin io async=yes process=app pid=10\n"
                      "2001 slice_end io async=yes process=app pid=10\n");
    free(listed);
    free(source.packets.items);
}

static void fxt_outgrows_its_tables_of_strings_and_threads(void **state)
{
    (void)state;
    enum { COUNT = 33000 };
    struct source source = {0};
    for (unsigned i = 0; i < COUNT; i++)
        put_packet(&source.packets,
                   "timestamp:%u track_event{name:'n%u' legacy{phase:I pid:1 tid:%u}}", i,
                   i % (COUNT - 100), 1 + i % 300);
    put_packet(&source.packets, "timestamp:%u track_event{type:3 name:'%1999s\xc3\xa9'}", COUNT,
               "");
    char *listed = round_trip(source, 1, false);
    assert_int_equal(count_occurrences(listed, " instant n"), COUNT);
    assert_contains(listed,
                    "\n32899 instant n32899 @thread 200 #200\n32900 instant n0 @thread 201");
    assert_contains(listed, "\n32999 instant n99 @thread 300 #300\n");
    assert_lacks(listed, "\xc3");
    free(listed);
    free(source.packets.items);
}

static void any_failed_allocation_is_an_error(void **state)
{
    (void)state;
    struct source sources[] = {
        {two_tasks}, {with_a_loss}, {over_swo}, {NULL, packets_of(from_linux)}};
    for (size_t run = 0; run < COUNT_OF(sources) * COUNT_OF(writers); run++) {
        for (size_t index = 0, failed = true; failed; index++) {
            struct bytes file = {0};
            allocation_failure_plan(index);
            bool done = export(sources[run / COUNT_OF(writers)], run % COUNT_OF(writers), &file);
            failed = allocation_failure_happened();
            allocation_failure_plan(SIZE_MAX);
            assert_int_equal(done, !failed);
            free(file.items);
        }
    }
    free(sources[COUNT_OF(sources) - 1].packets.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_interrupts_locks_and_queues_get_lanes),
        cmocka_unit_test(a_task_shows_its_states_and_an_arrow_from_what_woke_it),
        cmocka_unit_test(a_loss_is_marked_and_ends_what_was_known),
        cmocka_unit_test(itm_gives_lines_values_and_exceptions),
        cmocka_unit_test(itm_times_are_not_mixed_with_a_recorder_s),
        cmocka_unit_test(slices_keep_their_threads_arguments_and_flows),
        cmocka_unit_test(fxt_outgrows_its_tables_of_strings_and_threads),
        cmocka_unit_test(any_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

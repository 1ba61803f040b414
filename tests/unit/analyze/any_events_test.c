/* The analyses on events in an order that no kernel would give, and with too little memory. */
#include <stdlib.h>

#include "analyze/statistics.h"
#include "command/command.h"
#include "decode/tracerecorder/roles.h"
#include "support/testing.h"

enum { SEEDS = 60, EVENTS = 1500, HANDLES = 5 };

static void ignore_text(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)user, (void)channel, (void)text, (void)length;
    *status = TRC_DONE;
}

static const struct trc_host host = {sizeof(host), .write = ignore_text};

/* Tasks, interrupts and locks all share a few handles, which change their names now and then. */
static trc_name any_object(struct trace *trace, uint64_t *seed)
{
    static const char *const texts[] = {"", "IDLE", "(startup)", "A", "B", "C", "D"};
    uint32_t handle = random_below(seed, HANDLES);
    const char *text =
        texts[random_below(seed, 50) ? handle + 1 : random_below(seed, COUNT_OF(texts))];
    trc_name identity = names_add_handle(&trace->names, "#%u", (unsigned)handle);
    trc_name name = names_add_object(&trace->names, identity, text, strlen(text));
    return random_below(seed, 40) ? tracerecorder_mark_role(&trace->names, name) : TRC_NO_NAME;
}

static trc_name any_kind(uint64_t *seed)
{
    static const trc_name common[] = {TRC_TASK_SWITCH, TRC_TASK_SWITCH,    TRC_TASK_READY,
                                      TRC_MUTEX_TAKE,  TRC_SEMAPHORE_TAKE, TRC_MALLOC,
                                      TRC_ISR_BEGIN};
    return random_below(seed, 2) ? common[random_below(seed, COUNT_OF(common))]
                                 : 1 + random_below(seed, TRC_INSTANT);
}

static void add_events(struct trace *trace, uint64_t seed, bool in_order)
{
    static const trc_name keys[] = {TRC_KEY_PRIORITY, TRC_KEY_ADDRESS, TRC_KEY_SIZE,
                                    TRC_KEY_WAITING,  TRC_KEY_TIMEOUT, TRC_KEY_UNUSED,
                                    TRC_KEY_TRACK,    TRC_KEY_DUR_NS};
    uint64_t now = 0;
    trace->info.frequency = seed % 3 ? 1000 * seed : 0;
    trace->info.is_snapshot = seed % 2;
    for (int i = 0; i < EVENTS; i++) {
        trc_name object = any_object(trace, &seed);
        struct trc_event *event = trace_add_event(trace, TRC_FROM_RECORDER, any_kind(&seed));
        now = in_order || random_below(&seed, 50) ? now + random_below(&seed, 1000)
                                                  : random_next(&seed);
        if (random_below(&seed, 30))
            event_set_ticks(event, now);
        event_set_core(event, !random_below(&seed, 10));
        event->object = object;
        event->result = (uint16_t)random_below(&seed, TRC_FAILED + 1);
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            if (random_below(&seed, 4))
                event_add(trace, event, keys[key], TRC_ARG_UNSIGNED,
                          random_below(&seed, 20) ? random_below(&seed, 9) : random_next(&seed));
        }
    }
    trace_deliver(trace);
}

static void run_on_random_events(const char *name, const char *option, uint64_t seed)
{
    struct invocation invocation = {.command = command_named(name)};
    struct job *job = &invocation.job;
    job_init(job, &host);
    assert_true(arguments_parse(job, &invocation.arguments, invocation.command->options,
                                option != NULL, &option));
    assert_true(writer_open_results(&invocation.out, job));
    invocation.trace = trace_new(job);
    struct sink *sink = invocation.trace->sink = invocation.command->open_sink(&invocation);
    add_events(invocation.trace, seed, seed % 4);
    sink->finish(sink);
    if (!strstr(job->error, "no task called"))
        assert_string_equal(job->error, "");
    sink->destroy(sink);
    writer_close(&invocation.out);
    trace_free(invocation.trace);
    arguments_free(&invocation.arguments);
}

static void every_command_gives_an_answer(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"stats"},
        {"stats", "--slices"},
        {"stats", "--json"},
        {"why"},
        {"why", "--json"},
        {"why", "--task=A"},
        {"check", "--max-cpu=50"},
        {"timeline"},
        {"timeline", "--since=-9000ticks"},
        {"timeline", "--until=-9000ticks"},
        {"top"},
    };
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            run_on_random_events(lines[i][0], lines[i][1], seed);
    }
}

struct gatherer {
    struct sink sink;
    struct statistics statistics;
};

static void gather(struct sink *sink, const struct trc_event *events, size_t count)
{
    statistics_consume(&CONTAINER_OF(sink, struct gatherer, sink)->statistics, events, count);
}

static void no_more_time_is_charged_than_there_was_and_the_end_leaves_no_state(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct job job;
        job_init(&job, &host);
        struct trace *trace = trace_new(&job);
        struct gatherer gatherer = {{gather}};
        struct statistics *statistics = &gatherer.statistics;
        statistics_init(statistics, trace, false);
        trace->sink = &gatherer.sink;
        add_events(trace, seed, true);
        statistics_finish(statistics);
        uint64_t charged = 0;
        for (size_t i = 0; i < model_actor_count(&statistics->model); i++) {
            const struct actor *actor = model_actor(&statistics->model, i);
            charged += actor->cpu_ticks;
            assert_true(actor->state == TASK_UNKNOWN || actor->state == TASK_DELETED);
            assert_false(actor->wait.active);
        }
        assert_in_range(charged, 1, timing_capacity(&statistics->model));
        statistics_free(statistics);
        trace_free(trace);
    }
}

static void a_failed_allocation_is_an_error_and_no_leak(void **state)
{
    (void)state;
    static const char *const runs[][2] = {
        {"why - --task Radio", "classic/deadlock.bin"},
        {"why - --json", "classic/heap_exhausted.bin"},
        {"why -", "classic/inversion_semaphore.bin"},
        {"stats -", "classic/inversion_mutex.bin"},
        {"stats - --json", "itm/pc_samples_and_sleep.swo"},
        {"check - --max-cpu 99 --max-latency Weather=1s --no-lost", "classic/inversion_mutex.bin"},
        {"timeline - --since -90ms", "classic/inversion_mutex.bin"},
        {"top -", "classic/deadlock.bin"},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        struct bytes input = read_test_data(runs[i][1]);
        assert_survives_failed_allocations(runs[i][0], input.items, input.count);
        free(input.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_gives_an_answer),
        cmocka_unit_test(no_more_time_is_charged_than_there_was_and_the_end_leaves_no_state),
        cmocka_unit_test(a_failed_allocation_is_an_error_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

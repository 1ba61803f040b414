/* A FreeRTOS system whose true times are known, recorded with clocks that are sound and not. */
#include <stdlib.h>
#include <string.h>

#include "decode/classic/classic_encoder.h"
#include "support/psf_encoder.h"

enum { WORKER = 0x20000100, IDLE = 0x20000200 };
enum { CODE_SLEEP = 0x3A, CODE_WAKE = 0x3B, CODE_DELAY_UNTIL = 0x79, CODE_DELAY = 0x7A };
enum { US_PER_TICK = 1000, BUSY_US = 300, RING_SIZE = 16000 };

/* Worker runs for BUSY_US, once in `every` OS ticks. */
struct board {
    unsigned every, rounds;
    uint32_t stated_mhz, true_mhz;
    bool stops_in_sleep, is_tickless, lacks_tick_events, uses_systick, is_periodic;
    unsigned stops_in_round;
};

static uint32_t mhz_in(const struct board *board, unsigned round)
{
    return board->stops_in_round && round >= board->stops_in_round ? 0 : board->true_mhz;
}

static struct psf_encoder start(const struct board *board)
{
    struct psf_encoder encoder = psf_encoder_new();
    encoder.frequency = board->stated_mhz * 1000000;
    encoder.timer_type = board->uses_systick ? PSF_TIMER_OS_DOWN : PSF_TIMER_FREE_UP;
    encoder.period = board->uses_systick ? board->true_mhz * US_PER_TICK : 0;
    encoder.entries[0] = (struct encoded_entry){WORKER, "Worker", {2}};
    encoder.entries[1] = (struct encoded_entry){IDLE, "IDLE", {0}};
    psf_encode_start(&encoder);
    return encoder;
}

/* Records an OS tick after this long in the idle task. */
static void idle_until_tick(struct psf_encoder *encoder, const struct board *board, uint64_t mhz,
                            uint64_t us, unsigned count)
{
    encoder->ticks += mhz * (board->stops_in_sleep ? 5 : us);
    if (board->is_tickless)
        psf_encode(encoder, 0, CODE_WAKE, NULL, 0, NULL);
    if (!board->lacks_tick_events)
        ENCODE(encoder, 0, CODE_OS_TICK, count);
}

static struct psf_encoder record(struct board board)
{
    struct psf_encoder encoder = start(&board);
    for (unsigned round = 0; round < board.rounds; round++) {
        uint64_t mhz = mhz_in(&board, round);
        unsigned tick = round * board.every;
        ENCODE(&encoder, 0, CODE_READY, WORKER);
        ENCODE(&encoder, 10 * mhz, CODE_SWITCH, WORKER, 2);
        ENCODE(&encoder, BUSY_US * mhz, board.is_periodic ? CODE_DELAY_UNTIL : CODE_DELAY,
               board.is_periodic ? tick + board.every : board.every);
        ENCODE(&encoder, 0, CODE_SWITCH, IDLE, 0);
        uint64_t spent = 10 + BUSY_US;
        if (board.is_tickless) {
            ENCODE(&encoder, 0, CODE_SLEEP, board.every);
            idle_until_tick(&encoder, &board, mhz, (uint64_t)board.every * US_PER_TICK - spent,
                            tick + board.every);
        }
        for (unsigned i = 1; i <= board.every && !board.is_tickless; i++, spent = 0)
            idle_until_tick(&encoder, &board, mhz, US_PER_TICK - spent, tick + i);
    }
    ENCODE(&encoder, 0, CODE_READY, WORKER);
    return encoder;
}

static void assert_says(const char *line, struct bytes input, const char *text, int exit)
{
    struct outcome outcome = run_command(line, input.items, input.count);
    assert_contains(outcome.results, text);
    assert_int_equal(outcome.exit, exit);
    outcome_free(&outcome);
}

static void assert_sound(struct psf_encoder *encoder)
{
    assert_says("info --json -", encoder->bytes, "\"clock_fault\":null", 0);
    psf_encoder_free(encoder);
}

/* As a stream, and as a ring if that holds all of it. */
static void assert_fault(struct board board, const char *fault, const char *duration)
{
    struct psf_encoder encoder = record(board);
    struct bytes inputs[] = {encoder.bytes, psf_encode_ring(&encoder, RING_SIZE, true)};
    for (size_t i = 0; i < (encoder.bytes.count < RING_SIZE ? 2 : 1); i++) {
        assert_says("info -", inputs[i], fault, 0);
        assert_says("info -", inputs[i], duration, 0);
        assert_says("check --max-run-time Worker=100s -", inputs[i], "clock is unsound", 2);
        assert_says("check --max-cpu 99% -", inputs[i], "clock is unsound", 2);
        assert_says("why --json -", inputs[i], "\"kind\":\"clock\"", 0);
        struct outcome listed = run_command("events -", inputs[i].items, inputs[i].count);
        assert_contains(listed.messages, fault);
        outcome_free(&listed);
    }
    free(inputs[1].items);
    psf_encoder_free(&encoder);
}

static void a_counter_that_never_ran_gets_the_times_of_the_ticks(void **state)
{
    (void)state;
    assert_fault((struct board){10, 20, 25, 0}, "never ran", "over 199 ms");
    assert_fault((struct board){10, 20, 25, 0, .lacks_tick_events = true}, "never ran", "events\n");
}

static void a_counter_that_stops_later_is_noticed(void **state)
{
    (void)state;
    assert_fault((struct board){10, 1000, 25, 25, .stops_in_round = 500}, "counter stopped",
                 "over 9.99 s");
}

static void a_wrong_rate_is_corrected(void **state)
{
    (void)state;
    assert_fault((struct board){10, 20, 100, 25}, "about 25 MHz", "over 200 ms");
    assert_fault((struct board){10, 2000, 16, 168}, "about 168 MHz", "over 20.0 s");
    assert_fault((struct board){10, 20, 168, 180}, "about 180 MHz", "over 200 ms");
    assert_fault((struct board){10, 20, 16, 48, .uses_systick = true}, "48 MHz", "over 200 ms");
    assert_fault((struct board){50, 20, 100, 25, .is_tickless = true}, "25 MHz", "over 1.00 s");
}

static void a_rate_that_the_user_gives_is_kept(void **state)
{
    (void)state;
    struct psf_encoder encoder = record((struct board){10, 20, 100, 25});
    assert_says("info --frequency 25000000 --json -", encoder.bytes, "\"clock_fault\":null", 0);
    assert_says("info --frequency 50000000 -", encoder.bytes, "over 100 ms", 0);
    psf_encoder_free(&encoder);
}

static void sleep_is_put_back_into_the_idle_task(void **state)
{
    (void)state;
    static const struct board boards[] = {
        {10, 40, 25, 25, .stops_in_sleep = true},
        {1, 400, 25, 25, .stops_in_sleep = true},
        {10, 40, 25, 25, .stops_in_sleep = true, .is_tickless = true},
    };
    for (size_t i = 0; i < COUNT_OF(boards); i++)
        assert_fault(boards[i], "while the core sleeps", i == 2 ? "over 390 ms" : "over 399 ms");

    struct psf_encoder encoder =
        record((struct board){10, 3000, 1, 1, .stops_in_sleep = true, .is_tickless = true});
    assert_says("stats --json -", encoder.bytes, "\"cpu_ticks\":900000,", 0);
    psf_encoder_free(&encoder);
}

static void laps_are_put_back(void **state)
{
    (void)state;
    struct board systick = {1000, 10, 25, 25, .uses_systick = true, .lacks_tick_events = true};
    assert_fault(systick, "went round", "over 10.0 s");
    systick.is_periodic = true;
    assert_fault(systick, "went round", "over 9.23 s");
    assert_fault(
        (struct board){60000, 10, 168, 168, .lacks_tick_events = true, .is_tickless = true},
        "went round", "over 600 s");
    /* Ticks cannot count the laps before the first of them. */
    assert_fault((struct board){60000, 10, 168, 168, .is_tickless = true}, "went round",
                 "over 548 s");
}

static void systick_with_nothing_to_count_its_laps_is_doubted(void **state)
{
    (void)state;
    struct psf_encoder encoder = start(&(struct board){0, 0, 25, 25, .uses_systick = true});
    for (int i = 0; i < 20; i++)
        ENCODE(&encoder, 90000, CODE_SWITCH, i % 2 ? IDLE : WORKER);
    assert_says("info -", encoder.bytes, "TRC_CFG_INCLUDE_OSTICK_EVENTS", 0);
    psf_encoder_free(&encoder);
}

static void without_ticks_delays_show_a_wrong_clock(void **state)
{
    (void)state;
    assert_fault((struct board){10, 20, 100, 25, .lacks_tick_events = true}, "delays", "over 50");
    assert_fault((struct board){10, 20, 25, 100, .lacks_tick_events = true}, "delays", "over 800");
}

static void sound_boards_are_left_alone(void **state)
{
    (void)state;
    static const struct board boards[] = {
        {10, 1000, 25, 25},
        {10, 100, 100, 102},
        {500, 100, 25, 25, .is_tickless = true},
        {10, 2000, 25, 25, .lacks_tick_events = true},
        {10, 100, 25, 25, .lacks_tick_events = true, .uses_systick = true},
        {10, 100, 25, 25, .lacks_tick_events = true, .uses_systick = true, .is_periodic = true},
    };
    for (size_t i = 0; i < COUNT_OF(boards); i++) {
        struct psf_encoder encoder = record(boards[i]);
        assert_sound(&encoder);
    }
}

enum disturbance { HALTS, LATE_TICKS, JITTER, COARSE_TIMER, SECOND_CORE, DISTURBANCES };

static void disturbed_ticks_are_no_fault(void **state)
{
    (void)state;
    for (uint64_t run = 0; run < 8 * DISTURBANCES; run++) {
        enum disturbance disturbance = (enum disturbance)(run % DISTURBANCES);
        uint64_t seed = run, due = 0;
        struct psf_encoder encoder = psf_encoder_new();
        encoder.cores = disturbance == SECOND_CORE ? 2 : 1;
        encoder.entries[0] = (struct encoded_entry){IDLE, "IDLE", {0}};
        psf_encode_start(&encoder);
        ENCODE(&encoder, 0, CODE_SWITCH, IDLE, 0);
        for (unsigned tick = 1; tick < 600; tick++) {
            bool is_disturbed = !random_below(&seed, 20);
            due += US_PER_TICK + (disturbance == JITTER ? random_below(&seed, 900) : 0);
            due += disturbance == HALTS && is_disturbed ? random_below(&seed, 9000000) : 0;
            uint64_t late =
                disturbance == LATE_TICKS && is_disturbed ? random_below(&seed, 40000) : 0;
            uint64_t at = disturbance == COARSE_TIMER ? due / 16000 * 16000 : due + late;
            for (encoder.core = 0; encoder.core < encoder.cores; encoder.core++)
                ENCODE(&encoder,
                       MAX(at, encoder.ticks) - encoder.ticks + (disturbance != COARSE_TIMER),
                       CODE_OS_TICK, tick + encoder.core);
        }
        assert_sound(&encoder);
    }
}

/* As after a task has erased flash with the scheduler suspended. The ring holds only the burst. */
static void a_long_burst_of_late_ticks_is_no_fault(void **state)
{
    (void)state;
    struct psf_encoder encoder = start(&(struct board){0, 0, 25, 25});
    ENCODE(&encoder, 0, CODE_SWITCH, WORKER, 2);
    for (uint64_t tick = 1; tick < 700; tick++) {
        uint64_t at = (tick < 100 || tick > 600 ? tick : 600) * 25 * US_PER_TICK;
        ENCODE(&encoder, MAX(at, encoder.ticks + 40) - encoder.ticks, CODE_OS_TICK, tick);
        if (tick != 600)
            continue;
        struct bytes ring = psf_encode_ring(&encoder, 2000, true);
        assert_says("info --json -", ring, "\"clock_fault\":null", 0);
        free(ring.items);
    }
    assert_sound(&encoder);
}

static void a_limit_below_the_resolution_is_not_passed(void **state)
{
    (void)state;
    struct psf_encoder encoder = start(&(struct board){0, 0, 1, 1});
    for (int i = 0; i < 20; i++) {
        ENCODE(&encoder, (uint64_t)(1 + i % 2) * 10000, CODE_READY, WORKER);
        ENCODE(&encoder, 0, CODE_SWITCH, WORKER, 2);
        ENCODE(&encoder, 0, CODE_DELAY, 0);
        ENCODE(&encoder, 0, CODE_SWITCH, IDLE, 0);
    }
    assert_says("check --max-latency Worker=1ms -", encoder.bytes, "one step", 2);
    assert_says("check --max-latency Worker=20ms -", encoder.bytes, "latency", 0);
    psf_encoder_free(&encoder);
}

static void a_limit_that_is_broken_at_either_rate_fails(void **state)
{
    (void)state;
    struct psf_encoder encoder = record((struct board){10, 20, 100, 25});
    assert_says("check --max-run-time Worker=50us -", encoder.bytes, "300 us", 1);
    psf_encoder_free(&encoder);
}

/* The classic snapshot does not state its tick rate, so that is learned while the core is awake. */
static void a_classic_snapshot_is_checked_too(void **state)
{
    (void)state;
    enum { TICK = 0x03, SWITCH = 0x06 };
    static const struct {
        uint64_t awake, asleep;
        const char *says;
    } runs[] = {{0, 0, "never ran"}, {1000, 20, "time was put back"}, {20, 20, "core sleeps"}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        struct classic_encoder encoder = encode_classic((struct classic_config){.ring_slots = 400});
        classic_name(&encoder, CLASS_TASK, 1, "IDLE", 0);
        classic_call(&encoder, SWITCH, 1);
        for (uint32_t tick = 1; tick < 200; tick++) {
            encoder.now += tick < 50 ? runs[i].awake : runs[i].asleep;
            classic_number(&encoder, TICK, tick);
        }
        assert_says("info -", encoder.bytes, runs[i].says, 0);
        free(encoder.bytes.items);
    }
}

static void a_correction_survives_failed_allocations(void **state)
{
    (void)state;
    struct psf_encoder encoder = record((struct board){10, 10, 25, 25, .stops_in_sleep = true});
    assert_survives_failed_allocations("events -", encoder.bytes.items, encoder.bytes.count);
    psf_encoder_free(&encoder);
}

static void a_counter_that_starts_late_is_not_said_never_to_have_run(void **state)
{
    (void)state;
    /* Fewer and more events than are held back at the start. */
    static const unsigned still_switches[] = {40, 6000};
    for (size_t run = 0; run < COUNT_OF(still_switches); run++) {
        struct psf_encoder encoder = start(&(struct board){.stated_mhz = 1});
        for (unsigned i = 0; i < still_switches[run] + 1000; i++)
            ENCODE(&encoder, i < still_switches[run] ? 0 : 500 + i % 7, CODE_SWITCH,
                   i % 2 ? WORKER : IDLE, i % 2 * 2);
        assert_says("info -", encoder.bytes, "started late", 0);
        assert_says("why -", encoder.bytes, "note: unsound clock", 0);
        assert_says("check --max-cpu 99% -", encoder.bytes, "clock is unsound", 2);
        psf_encoder_free(&encoder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_that_never_ran_gets_the_times_of_the_ticks),
        cmocka_unit_test(a_counter_that_stops_later_is_noticed),
        cmocka_unit_test(a_wrong_rate_is_corrected),
        cmocka_unit_test(a_rate_that_the_user_gives_is_kept),
        cmocka_unit_test(sleep_is_put_back_into_the_idle_task),
        cmocka_unit_test(laps_are_put_back),
        cmocka_unit_test(systick_with_nothing_to_count_its_laps_is_doubted),
        cmocka_unit_test(without_ticks_delays_show_a_wrong_clock),
        cmocka_unit_test(sound_boards_are_left_alone),
        cmocka_unit_test(disturbed_ticks_are_no_fault),
        cmocka_unit_test(a_long_burst_of_late_ticks_is_no_fault),
        cmocka_unit_test(a_limit_below_the_resolution_is_not_passed),
        cmocka_unit_test(a_limit_that_is_broken_at_either_rate_fails),
        cmocka_unit_test(a_classic_snapshot_is_checked_too),
        cmocka_unit_test(a_correction_survives_failed_allocations),
        cmocka_unit_test(a_counter_that_starts_late_is_not_said_never_to_have_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

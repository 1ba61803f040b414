/*
 * A healthy system's ticks come late after a halt or while the scheduler is suspended, and then in
 * a burst. So being ahead of the ticks is never a fault, and pays for the burst that follows.
 */
#include "decode/clock/ticks.h"

#include <stdlib.h>

#include "base/clock.h"

enum {
    /* Ticks and timestamps may come from two oscillators, which may differ by one part in this. */
    DRIFT = 32,
    LEAST_WINDOW = 6,
    SHORT_WINDOWS = 3, /* of which the first is judged twice, in the preview too */
    /* Beyond this factor it may as well be the ticks that are wrong. */
    MOST_CORRECTION = 64,
    FASTEST_OS_TICK_RATE = 20000,
    /* How many OS ticks must be missing before the counter is said to sleep, or to have stopped. */
    SLEEP_PROOF = 4,
    STOP_PROOF = 64,
    /* After this many ticks on time no burst is to come, and the lead is cut to KEPT_LEAD ticks. */
    SETTLED = 4,
    KEPT_LEAD = 2
};

/* Sums of such spans cannot overflow. */
#define LONGEST_SPAN (UINT64_C(1) << 56)

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static uint64_t expected_of(const struct tick_check *check, const struct tick_interval *interval)
{
    return MIN(scale_exactly(interval->os_ticks, check->period, 1), LONGEST_SPAN);
}

uint64_t clock_laps_in(const struct clock_facts *facts, uint64_t shortfall, uint64_t tolerance)
{
    if (!facts->lap || tolerance > facts->lap / 8 || shortfall > LONGEST_SPAN)
        return 0;
    uint64_t laps = (shortfall + facts->lap / 2) / facts->lap * facts->lap;
    return distance(laps, shortfall) <= tolerance ? laps : 0;
}

static uint64_t laps_of(const struct tick_check *check, const struct trace *trace,
                        const struct tick_interval *interval)
{
    const struct clock_facts *facts = &trace->info.clock.facts;
    uint64_t expected = expected_of(check, interval);
    uint64_t drift = facts->counts_os_ticks ? 0 : expected / 512;
    return expected > interval->elapsed
               ? clock_laps_in(facts, expected - interval->elapsed, 2 * check->period + drift)
               : 0;
}

bool tick_check_measure(struct tick_check *check, const struct trace *trace,
                        const struct tick_interval *interval)
{
    struct rate_window *window = &check->window;
    if (window->count < RATE_WINDOW && !interval->has_gap) {
        uint64_t elapsed = MIN(interval->elapsed, LONGEST_SPAN) + laps_of(check, trace, interval);
        window->periods[window->count++] = elapsed / interval->os_ticks;
        window->idle_ran |= interval->idle_ran;
        window->idle_silence = MAX(window->idle_silence, interval->idle_silence);
    }
    return window->count == RATE_WINDOW;
}

static int compare_periods(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Whether half of the periods lie within one part in `parts` of their median. */
static bool cluster(const struct rate_window *window, uint64_t median, unsigned parts)
{
    size_t near = 0;
    for (size_t i = 0; i < window->count; i++)
        near += distance(window->periods[i], median) <= MAX(median / parts, 1);
    return median && 2 * near >= window->count;
}

static uint64_t mean_of(const struct rate_window *window)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < window->count; i++)
        sum += window->periods[i];
    return sum / MAX(window->count, 1);
}

/* As a hardware timer's ticks are: most on time, and the rest made up for. */
static bool is_steady(const struct rate_window *window, uint64_t median, unsigned parts)
{
    return cluster(window, median, parts) &&
           distance(mean_of(window), median) <= median / DRIFT + 1;
}

/* A burst of late ticks is short too, and so are the ticks of a counter that sleeps. */
static bool is_burst_or_sleep(const struct rate_window *window, uint64_t typical, uint64_t period)
{
    return typical < period / 16 || (window->idle_ran && window->idle_silence < period / 16);
}

/* However they jitter, ticks cannot keep coming early unless earlier ones were late. */
static bool keeps_falling_short(struct tick_check *check, const struct rate_window *window)
{
    uint64_t mean = mean_of(window);
    bool is_short = mean < check->period - check->period / 4 &&
                    !is_burst_or_sleep(window, mean, check->period) &&
                    check->lead <= (int64_t)(KEPT_LEAD * check->period);
    check->short_windows = is_short ? check->short_windows + 1 : 0;
    return check->short_windows >= SHORT_WINDOWS;
}

static bool has_other_rate(const struct rate_window *window, uint64_t median, uint64_t period)
{
    if (distance(median, period) <= period / DRIFT + 1)
        return false;
    /* A simulator's ticks are late, often by a steady few percent. */
    if (median > period)
        return is_steady(window, median, median - period < period / 4 ? 1000 : 200);
    if (is_burst_or_sleep(window, median, period))
        return false;
    /* No simulator's ticks come early, so here they may jitter. */
    return is_steady(window, median, 200) ||
           (median < period - period / 4 && cluster(window, median, 16) &&
            (!window->idle_ran || window->idle_silence >= median / 2));
}

static uint64_t three_figures(uint64_t number)
{
    uint64_t unit = 1;
    while (number / unit >= 1000)
        unit *= 10;
    return (number / unit + (number % unit * 2 >= unit && unit > 1)) * unit;
}

static void note_wrong_rate(struct tick_check *check, struct trace *trace, uint64_t period,
                            bool may_correct)
{
    struct clock_info *clock = &trace->info.clock;
    uint64_t stated = trace->info.frequency;
    uint64_t measured =
        three_figures(MIN(scale_exactly(stated, period, check->period), LONGEST_SPAN));
    bool corrects = may_correct && measured && !trace->options.frequency &&
                    MAX(period, check->period) / MIN(period, check->period) <= MOST_CORRECTION;
    check->period = period;
    check->lead = check->lenient_lead = 0;
    if (!measured || !clock_note_fault(clock, CLOCK_WRONG_RATE, corrects))
        return;
    clock->stated_frequency = stated;
    clock->measured_frequency = measured;
    if (corrects)
        trace->info.frequency = measured;
}

void tick_check_judge_rate(struct tick_check *check, struct trace *trace, bool may_correct)
{
    struct rate_window window = check->window;
    struct clock_info *clock = &trace->info.clock;
    check->window = (struct rate_window){0};
    if (window.count < LEAST_WINDOW || clock->fault >= CLOCK_STOPS_IN_SLEEP)
        return;
    check->rate_was_judged = true;
    check->runs_in_idle |= check->period && window.idle_silence >= check->period / 2;
    qsort(window.periods, window.count, sizeof *window.periods, compare_periods);
    uint64_t median = window.periods[window.count / 2];

    if (!check->period) {
        if (median && window.idle_ran && median < trace->info.frequency / FASTEST_OS_TICK_RATE)
            clock_note_fault(clock, CLOCK_STOPS_IN_SLEEP, false);
        else if (window.idle_ran && is_steady(&window, median, 200))
            check->period = median;
        check->runs_in_idle = check->period && window.idle_silence >= check->period / 2;
        return;
    }
    if (has_other_rate(&window, median, check->period))
        note_wrong_rate(check, trace, median, may_correct);
    else if (keeps_falling_short(check, &window))
        note_wrong_rate(check, trace, mean_of(&window), false);
}

static int64_t add_lead(int64_t lead, uint64_t elapsed, uint64_t expected)
{
    lead += (int64_t)MIN(elapsed, LONGEST_SPAN) - (int64_t)expected;
    return MAX(MIN(lead, (int64_t)LONGEST_SPAN), -(int64_t)LONGEST_SPAN);
}

static void settle(struct tick_check *check)
{
    int64_t kept = (int64_t)(KEPT_LEAD * check->period);
    check->lead = MIN(check->lead, kept);
    check->lenient_lead = MIN(check->lenient_lead, kept);
}

static void judge_shortfall(const struct tick_check *check, struct clock_info *clock,
                            const struct tick_interval *interval)
{
    uint64_t missing = (uint64_t)-MIN(check->lenient_lead, 0) / check->period;
    /* Until the rate has been judged, ticks that are all short may mean that it is wrong. */
    bool is_telling = check->rate_was_judged || interval->os_ticks > SLEEP_PROOF;
    /* A trace may also begin in a burst of late ticks. */
    bool may_be_burst = check->runs_in_idle && interval->os_ticks == 1 && missing < STOP_PROOF;
    /* The timer that gives the ticks cannot have stopped while they come. They are late ones. */
    if (check->still >= STOP_PROOF && missing >= STOP_PROOF / 2 && !clock->facts.counts_os_ticks)
        clock_note_fault(clock, CLOCK_STOPPED, true);
    else if (interval->elapsed && interval->idle_ran && missing >= SLEEP_PROOF && is_telling &&
             !may_be_burst)
        clock_note_fault(clock, CLOCK_STOPS_IN_SLEEP, true);
}

struct missing_time tick_check_follow(struct tick_check *check, struct trace *trace,
                                      const struct tick_interval *interval)
{
    struct missing_time missing = {0};
    if (!check->period)
        return missing;
    missing.laps = laps_of(check, trace, interval);
    if (missing.laps)
        clock_note_fault(&trace->info.clock, CLOCK_LAPPED, true);
    if (missing.laps || interval->has_gap)
        return missing;

    uint64_t expected = expected_of(check, interval);
    int64_t debt = MIN(check->lenient_lead, 0);
    check->lead = add_lead(check->lead, interval->elapsed, expected);
    check->lenient_lead =
        add_lead(check->lenient_lead, interval->elapsed, expected - expected / DRIFT);
    check->still = interval->elapsed ? 0 : check->still + interval->os_ticks;
    bool is_on_time = distance(interval->elapsed, expected) <= check->period / 8;
    check->on_time = is_on_time ? check->on_time + 1 : 0;
    if (is_on_time && interval->idle_silence >= check->period / 2)
        check->lenient_lead = MAX(check->lenient_lead, 0);
    if (check->on_time >= SETTLED)
        settle(check);

    /* Only the idle task sleeps. Under another, these are late ticks whose wait was not seen. */
    if (interval->idle_ran || !interval->elapsed) {
        missing.sleep = (uint64_t)-MIN(check->lead, 0);
        judge_shortfall(check, &trace->info.clock, interval);
    } else {
        check->lenient_lead = MAX(check->lenient_lead, debt);
    }
    check->lead = MAX(check->lead, 0);
    return missing;
}

bool tick_check_agrees(struct tick_check *check, const struct trace *trace,
                       const struct tick_interval *interval)
{
    uint64_t expected = expected_of(check, interval), lap = trace->info.clock.facts.lap;
    uint64_t tolerance = MIN(expected / DRIFT + check->period / 8, 2 * check->period);
    if (!check->period || check->lenient_lead < 0 ||
        distance(interval->elapsed, expected) > MIN(tolerance, lap ? lap / 2 : tolerance))
        return false;
    check->still = 0;
    check->lead = check->lenient_lead = (int64_t)(KEPT_LEAD * check->period);
    return true;
}

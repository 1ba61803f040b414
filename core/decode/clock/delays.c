/* Any delay may be cut short or end late, so only a whole lap, or nearly all of them, is a sign. */
#include "decode/clock/delays.h"

#include <string.h>

#include "base/clock.h"
#include "decode/clock/ticks.h"

/* Longer ones stand for "for ever". */
#define LONGEST_DELAY (UINT64_C(1) << 31)

enum { LEAST_DELAYS = 8, DRIFT = 16 };

static struct timed_delay *slot_of(struct delay_check *check, trc_name task)
{
    return &check->slots[task % DELAY_SLOTS];
}

static void begin_delay(struct delay_check *check, const struct trc_event *event)
{
    struct timed_delay *delay = slot_of(check, event->context);
    if (event->kind == TRC_TASK_DELAY) {
        *delay = (struct timed_delay){event->context, event->ticks + check->laps,
                                      event_number(event, TRC_KEY_TIMEOUT, 0)};
        return;
    }
    uint64_t wake_tick = event_number(event, check->wake_tick_key, 0);
    bool follows = delay->task == event->context && delay->has_woken;
    *delay = (struct timed_delay){event->context, delay->since,
                                  follows ? wake_tick - delay->wake_tick : 0, wake_tick};
}

static void count_outcome(struct delay_check *check, struct clock_info *clock, uint64_t elapsed,
                          uint64_t expected, uint64_t period)
{
    if (elapsed + period + expected / DRIFT < expected)
        check->early++;
    else if (elapsed > expected + 2 * period + expected / DRIFT)
        check->late++;
    else
        check->on_time++;
    uint64_t wrong = MAX(check->early, check->late);
    if (wrong >= LEAST_DELAYS && wrong > 8 * check->on_time && !clock->facts.counts_os_ticks)
        clock_note_fault(clock, CLOCK_MISSES_DELAYS, false);
}

static uint64_t end_delay(struct delay_check *check, struct clock_info *clock,
                          const struct timed_delay *delay, uint64_t now, uint64_t period)
{
    /* A delay of one tick may end at once, and is often only a way to yield. */
    if (delay->os_ticks < 2 || delay->os_ticks >= LONGEST_DELAY || period >= LONGEST_DELAY)
        return 0;
    uint64_t expected = delay->os_ticks * period, elapsed = now - MIN(now, delay->since);
    uint64_t drift = clock->facts.counts_os_ticks ? 0 : expected / 512;
    uint64_t laps =
        clock_laps_in(&clock->facts, expected - MIN(elapsed, expected), 2 * period + drift);
    if (laps)
        clock_note_fault(clock, CLOCK_LAPPED, true);
    count_outcome(check, clock, elapsed + laps, expected, period);
    return laps;
}

void delay_check_forget(struct delay_check *check)
{
    memset(check->slots, 0, sizeof check->slots);
}

uint64_t delay_check_follow(struct delay_check *check, struct trace *trace,
                            const struct trc_event *event, uint64_t period)
{
    struct clock_info *clock = &trace->info.clock;
    if (kind_has(event->kind, KIND_IS_GAP)) {
        delay_check_forget(check);
        return 0;
    }
    if (event->kind == TRC_TASK_DELAY || event->kind == TRC_TASK_DELAY_UNTIL) {
        begin_delay(check, event);
        uint64_t os_ticks = slot_of(check, event->context)->os_ticks;
        check->has_long_delay |= clock->facts.lap && os_ticks < LONGEST_DELAY &&
                                 scale_exactly(os_ticks, period, 1) >= clock->facts.lap / 2;
        return 0;
    }
    struct timed_delay *delay = slot_of(check, event->object);
    if (!event->object || delay->task != event->object || delay->has_woken ||
        event->kind == TRC_UNUSED_STACK)
        return 0;
    /* Whatever else is done to a task may have woken it. */
    if (event->kind != TRC_TASK_READY) {
        *delay = (struct timed_delay){0};
        return 0;
    }
    uint64_t laps = end_delay(check, clock, delay, event->ticks + check->laps, period);
    check->laps += laps;
    delay->since = event->ticks + check->laps;
    delay->has_woken = true;
    if (!delay->wake_tick)
        *delay = (struct timed_delay){0};
    return laps;
}

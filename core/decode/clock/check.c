#include "decode/clock/check.h"

enum {
    /* A counter that has not moved after this much has never run. */
    FROZEN_SWITCHES = 4,
    FROZEN_OS_TICKS = 2,
    /* One that first moves after this many was started late, unless it is coarse. */
    LATE_SWITCHES = 32,
    /* A trace that began with no tick events is looked at again in one batch of this many. */
    SKIM_STRIDE = 64,
    LEAST_STEPS = 8
};

/* Every kernel's count is narrower, so a larger step is the count starting again. */
#define LONGEST_STEP (UINT64_C(1) << 31)

void clock_check_init(struct clock_check *check, struct trace *trace)
{
    *check = (struct clock_check){
        .trace = trace,
        .reader.sleep_kind = names_add_string(&trace->names, "low_power_begin"),
        .delays.wake_tick_key = names_add_string(&trace->names, "wake_tick"),
    };
}

static bool is_timed(const struct trc_event *event)
{
    return event->source == TRC_FROM_RECORDER && (event->flags & TRC_HAS_TICKS);
}

static bool is_idle(const struct trace *trace, const struct trc_event *event)
{
    return names_role(&trace->names, event->context) == NAME_IS_IDLE_TASK;
}

/* What an interrupt does after it has woken the core is recorded under the idle task too. */
static bool may_end_sleep(const struct tick_reader *reader, const struct trc_event *event)
{
    if (reader->last_kind == TRC_OS_TICK)
        return event->kind != TRC_TASK_READY && event->kind != TRC_TASK_SWITCH;
    return reader->last_kind == TRC_TASK_SWITCH || reader->last_kind == TRC_ISR_END;
}

static void note_silence(struct tick_reader *reader, const struct trc_event *event, uint64_t number)
{
    struct tick_interval *interval = &reader->interval;
    bool is_marked = reader->last_kind == reader->sleep_kind;
    if (!reader->last_was_idle && !is_marked)
        return;
    interval->idle_ran = true;
    interval->idle_silence =
        MAX(interval->idle_silence, event->ticks - MIN(event->ticks, reader->last_ticks));
    if (is_marked || (!reader->wake_is_marked && may_end_sleep(reader, event)))
        reader->wake = number;
    reader->wake_is_marked |= is_marked;
}

/* `os_ticks` is 0 if the count has not gone on from the reader's. */
static struct tick_interval interval_to(const struct tick_reader *reader,
                                        const struct trc_event *tick)
{
    struct tick_interval interval = reader->interval;
    uint64_t step = event_number(tick, TRC_KEY_COUNT, reader->count) - reader->count;
    interval.elapsed = tick->ticks - MIN(tick->ticks, reader->ticks);
    interval.os_ticks = reader->has_tick && step < LONGEST_STEP ? step : 0;
    return interval;
}

static void start_interval(struct tick_reader *reader, const struct trc_event *tick)
{
    reader->has_core = reader->has_tick = true;
    reader->core = tick->core;
    reader->ticks = tick->ticks;
    reader->count = event_number(tick, TRC_KEY_COUNT, 0);
    reader->interval = (struct tick_interval){0};
    reader->wake = 0;
    reader->wake_is_marked = false;
}

static void note_last(struct tick_reader *reader, const struct trace *trace,
                      const struct trc_event *event)
{
    reader->last_kind = event->kind;
    reader->last_ticks = event->ticks;
    reader->last_was_idle = is_idle(trace, event);
}

/* True if the event is a tick of the core that is followed. The caller then starts an interval. */
static bool read_event(struct tick_reader *reader, const struct trace *trace,
                       const struct trc_event *event, uint64_t number)
{
    reader->interval.has_gap |= kind_has(event->kind, KIND_IS_GAP);
    reader->has_tick &= event->kind != TRC_RESTART;
    if (!is_timed(event) || (reader->has_core && event->core != reader->core))
        return false;
    reader->has_slept |= event->kind == reader->sleep_kind;
    note_silence(reader, event, number);
    note_last(reader, trace, event);
    return event->kind == TRC_OS_TICK;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* A timer that moves in steps gives many events the same time. */
static uint64_t resolution_of(const struct unsent_event *events, size_t count)
{
    uint64_t divisor = 0;
    size_t steps = 0, ties = 0;
    for (size_t i = 1; i < count && divisor != 1; i++) {
        if (!is_timed(events[i].event) || !is_timed(events[i - 1].event))
            continue;
        uint64_t step = events[i].event->ticks - events[i - 1].event->ticks;
        divisor = common_divisor(step, divisor);
        steps += step != 0;
        ties += step == 0;
    }
    return steps >= LEAST_STEPS && ties >= steps ? divisor : 0;
}

void clock_check_preview(struct clock_check *check, const struct unsent_event *events, size_t count)
{
    struct trace *trace = check->trace;
    struct clock_info *clock = &trace->info.clock;
    struct tick_reader reader = check->reader;
    if (clock->facts.os_tick_rate)
        check->ticks.period = MIN(trace->info.frequency / clock->facts.os_tick_rate, UINT32_MAX);
    clock->resolution = resolution_of(events, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_event(&reader, trace, events[i].event, i + 1))
            continue;
        struct tick_interval interval = interval_to(&reader, events[i].event);
        start_interval(&reader, events[i].event);
        if (interval.os_ticks && tick_check_measure(&check->ticks, trace, &interval))
            break;
    }
    tick_check_judge_rate(&check->ticks, trace, !trace->event_count);
    check->reader.has_core = reader.has_core;
    check->reader.core = reader.core;
}

static void note_motion(struct clock_check *check, const struct trc_event *event)
{
    if (!check->has_stamp)
        check->first_stamp = event->ticks;
    check->has_stamp = true;
    check->has_moved |= event->ticks != check->first_stamp;
    check->switches += event->kind == TRC_TASK_SWITCH;
    if (!check->has_moved)
        check->switches_before_motion = check->switches;
    check->os_ticks += event->kind == TRC_OS_TICK;
}

size_t clock_check_follow(struct clock_check *check, struct unsent_event *events, size_t count)
{
    struct trace *trace = check->trace;
    struct tick_reader *reader = &check->reader;
    const struct trc_event *event = events[count - 1].event;
    if (is_timed(event))
        note_motion(check, event);
    if (!reader->has_core && check->ticks.period && event->source == TRC_FROM_RECORDER)
        events[count - 1].missing.laps =
            delay_check_follow(&check->delays, trace, event, check->ticks.period);
    if (!read_event(reader, trace, event, ++check->followed))
        return reader->has_tick ? 0 : count;

    struct tick_interval interval = interval_to(reader, event);
    uint64_t back = reader->wake ? check->followed - reader->wake : 0;
    start_interval(reader, event);
    if (!interval.os_ticks)
        return count;
    if (tick_check_measure(&check->ticks, trace, &interval))
        tick_check_judge_rate(&check->ticks, trace, false);
    events[count - 1 - MIN(back, count - 1)].missing =
        tick_check_follow(&check->ticks, trace, &interval);
    return count;
}

/* With tick events the times are taken from those, whenever the counter starts. */
static bool started_late(const struct clock_check *check, const struct clock_info *clock)
{
    if (!check->has_moved || check->reader.has_core)
        return false;
    return clock->fault == CLOCK_NEVER_RAN ||
           (clock->fault <= CLOCK_MAY_LAP && !clock->resolution &&
            check->switches_before_motion >= LATE_SWITCHES);
}

static void publish_last_tick(const struct clock_check *check)
{
    struct clock_info *clock = &check->trace->info.clock;
    clock->has_last_os_tick = check->reader.has_tick && !check->reader.has_slept;
    clock->last_os_tick = check->reader.count;
}

void clock_check_conclude(struct clock_check *check)
{
    struct clock_info *clock = &check->trace->info.clock;
    bool has_ticks = check->reader.has_core;
    publish_last_tick(check);
    if (!check->has_moved &&
        (check->switches >= FROZEN_SWITCHES || check->os_ticks >= FROZEN_OS_TICKS)) {
        clock->fault = CLOCK_NEVER_RAN;
        clock->is_corrected = has_ticks && check->ticks.period;
    } else if (started_late(check, clock)) {
        clock->fault = CLOCK_STARTED_LATE;
        clock->resolution = 0;
    }
    if (clock->fault >= CLOCK_STOPS_IN_SLEEP)
        clock->resolution = check->ticks.period;
    if (clock->fault > CLOCK_MAY_LAP)
        return;
    bool is_uncounted = clock->facts.counts_os_ticks && !has_ticks && !check->delays.on_time;
    clock->fault = is_uncounted && check->switches >= FROZEN_SWITCHES ? CLOCK_MAY_LAP : CLOCK_SOUND;
}

bool clock_check_skim(struct clock_check *check, const struct trc_event *events, size_t count)
{
    const struct clock_info *clock = &check->trace->info.clock;
    struct tick_reader *reader = &check->reader;
    if (check->shift || !check->has_moved || clock->fault >= CLOCK_STOPS_IN_SLEEP)
        return false;
    if (!reader->has_core) {
        if (clock->facts.counts_os_ticks || check->delays.has_long_delay)
            return false;
        if (++check->skimmed % SKIM_STRIDE)
            return true;
        /* What became of the delays that were under way has not been seen. */
        delay_check_forget(&check->delays);
        return false;
    }
    const struct trc_event *last = events + count - 1, *tick = last;
    for (; tick > events && (tick->kind != TRC_OS_TICK || tick->core != reader->core); tick--)
        reader->has_slept |= tick->kind == reader->sleep_kind;
    if (tick->kind == TRC_OS_TICK && tick->core == reader->core) {
        struct tick_interval interval = interval_to(reader, tick);
        if (!interval.os_ticks || !tick_check_agrees(&check->ticks, check->trace, &interval))
            return false;
        start_interval(reader, tick);
    }
    note_last(reader, check->trace, last);
    publish_last_tick(check);
    return true;
}

struct trc_event clock_check_correct(struct clock_check *check, const struct unsent_event *unsent)
{
    struct clock_info *clock = &check->trace->info.clock;
    struct trc_event event = *unsent->event;
    uint64_t missing = unsent->missing.laps;
    if (clock->fault >= CLOCK_STOPS_IN_SLEEP)
        missing += unsent->missing.sleep;
    check->shift += MIN(missing, UINT64_MAX - check->shift);
    clock->missing_ticks = check->shift;
    if (is_timed(&event))
        event.ticks += MIN(check->shift, UINT64_MAX - event.ticks);
    return event;
}

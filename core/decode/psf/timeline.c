/* The timers that do not simply run through 32 bits, and anchoring time to the recorder's count. */
#include "decode/psf/timeline.h"

#define FULL_LAP (UINT64_C(1) << 32)

enum {
    FREE_RUNNING_SLACK = 1 << 20,
    JITTER = 1 << 10,
    /* An OS timer's stamp is the low byte of the OS tick, over 24 bits of the timer. */
    PHASE_BITS = 24,
    PHASE_MASK = (1 << PHASE_BITS) - 1,
    OS_TICKS_PER_LAP = 256
};

/*
 * The recorder reads the period as it starts, which is mostly before the kernel has set the timer
 * up. It then has 1, the most that the timer can count, or what other code left there.
 */
static uint32_t os_period(const struct psf_timer *timer)
{
    uint64_t implied = timer->os_tick_rate ? timer->frequency / timer->os_tick_rate : 0;
    bool is_unset = timer->period < implied - implied / 8 || timer->period > PHASE_MASK;
    if (implied && implied <= UINT32_MAX && is_unset)
        return (uint32_t)implied;
    return timer->period > 1 ? timer->period : PHASE_MASK + 1;
}

struct psf_clock psf_clock_of(const struct psf_timer *timer)
{
    struct psf_clock clock = {
        .period = timer->period,
        .counts_down = timer->type % 2 == 0,
        .counts_os_ticks = timer->type == PSF_TIMER_OS_UP || timer->type == PSF_TIMER_OS_DOWN,
    };
    if (clock.counts_os_ticks) {
        clock.period = os_period(timer);
        clock.lap = (uint64_t)clock.period * OS_TICKS_PER_LAP;
        clock.slack = clock.period;
    } else if (timer->type >= PSF_TIMER_CUSTOM_UP && clock.period) {
        clock.lap = clock.period;
    } else {
        clock.runs_free = true;
        clock.lap = FULL_LAP;
        clock.slack = FREE_RUNNING_SLACK;
        clock.inversion = clock.counts_down ? UINT32_MAX : 0;
    }
    clock.plain_step = clock.runs_free ? clock.slack : clock.lap - clock.slack - 1;
    return clock;
}

static uint32_t count_of(const struct psf_clock *clock, uint32_t stamp)
{
    return clock->counts_os_ticks ? stamp & PHASE_MASK : stamp;
}

uint64_t psf_position_in_period(const struct psf_clock *clock, uint32_t stamp)
{
    uint32_t phase = MIN(count_of(clock, stamp), clock->period - 1);
    if (clock->counts_down)
        phase = clock->period - 1 - phase;
    if (!clock->counts_os_ticks)
        return phase;
    /* SysTick reads 0 until the scheduler starts it. */
    return stamp ? (uint64_t)(stamp >> PHASE_BITS) * clock->period + phase : 0;
}

struct psf_time psf_time_at(const struct psf_clock *clock, uint32_t wraps, uint32_t stamp)
{
    uint64_t laps = wraps;
    if (clock->counts_os_ticks)
        laps = (wraps - MIN(wraps, stamp >> PHASE_BITS) + OS_TICKS_PER_LAP / 2) / OS_TICKS_PER_LAP;
    uint64_t position = psf_position(clock, stamp);
    return (struct psf_time){.position = position, .ticks = laps * clock->lap + position};
}

struct psf_time psf_time_after_header(const struct psf_clock *clock, const struct psf_timer *timer,
                                      uint32_t stamp)
{
    if (clock->counts_os_ticks)
        return psf_time_at(clock, timer->os_ticks, stamp);
    struct psf_time time = psf_time_at(clock, timer->wraps, stamp);
    if (time.position < psf_position(clock, timer->latest_stamp))
        time.ticks += clock->lap;
    return time;
}

void psf_time_catch_up(const struct psf_clock *clock, struct psf_time *time, uint64_t ticks)
{
    if (ticks > time->ticks && ticks - time->ticks >= clock->lap)
        time->ticks += (ticks - time->ticks) / clock->lap * clock->lap;
}

static uint64_t step_back(const struct psf_clock *clock, struct psf_time *time, uint64_t back)
{
    /*
     * The OS timer has reloaded, and its tick is not counted yet. Within the first period it may
     * instead have only just been started.
     */
    if (clock->counts_os_ticks && time->ticks >= clock->period)
        time->least = MAX(time->least, time->ticks - back + clock->period);
    return MAX(time->ticks, time->least);
}

static uint64_t distance_of(const struct psf_clock *clock, uint64_t from, uint64_t to)
{
    return to >= from ? to - from : to + clock->lap - from;
}

uint64_t psf_time_advance(const struct psf_clock *clock, struct psf_time *time, uint32_t stamp)
{
    uint64_t position = psf_position(clock, stamp);
    uint64_t distance = distance_of(clock, time->position, position);
    if (distance + clock->slack >= clock->lap)
        return step_back(clock, time, clock->lap - distance);
    time->position = position;
    time->ticks += distance;
    return MAX(time->ticks, time->least);
}

bool psf_stamp_is_astray(const struct psf_clock *clock, const struct psf_time *time, uint32_t stamp,
                         uint32_t next_stamp)
{
    /* Short laps are passed like that in earnest, so there the stamp must be impossible too. */
    if (!clock->runs_free &&
        (count_of(clock, stamp) <= clock->period || count_of(clock, next_stamp) > clock->period))
        return false;
    if (!clock->runs_free && !clock->counts_os_ticks)
        return true;
    uint64_t distance = distance_of(clock, time->position, psf_position(clock, stamp));

    uint64_t beyond = distance_of(clock, time->position, psf_position(clock, next_stamp));
    uint64_t jitter = clock->runs_free ? JITTER : clock->period;
    return beyond + jitter < distance && beyond <= 4 * clock->slack &&
           distance + clock->slack < clock->lap;
}

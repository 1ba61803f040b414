#include "decode/clock/verdict.h"

#include "base/clock.h"

static const char use_a_running_timer[] =
    "Take the recorder's timestamps from a timer that is always running.";
static const char check_the_rate[] =
    "Give the recorder the rate at which its timer runs once the clocks are set up.";
static const char record_ticks[] =
    "Record the kernel's ticks, or take timestamps from a timer that goes round less often.";

static const struct {
    const char *account, *if_corrected, *if_not, *advice;
} faults[CLOCK_FAULT_COUNT] = {
    [CLOCK_MAY_LAP] = {"no tick events count the laps of the timestamp counter", NULL,
                       "a longer silence would look shorter", record_ticks},
    [CLOCK_LAPPED] = {"the timestamp counter went round during a silence",
                      "the missing laps were put back, as the kernel counted them",
                      "times are too short", record_ticks},
    [CLOCK_STARTED_LATE] = {"the timestamp counter was started late", NULL,
                            "the first events have their order, but no times", NULL},
    [CLOCK_WRONG_RATE] = {"the timestamp counter runs at about", "times are corrected to that",
                          "times are not corrected (--frequency sets the rate)", check_the_rate},
    [CLOCK_MISSES_DELAYS] = {"by the timestamps, delays do not last as long as the tasks asked",
                             NULL, "the counter has another rate than stated, or stops in sleep",
                             check_the_rate},
    [CLOCK_STOPS_IN_SLEEP] = {"the timestamp counter stops or slows while the core sleeps",
                              "the missing time was put back, to within an OS tick",
                              "times are too short, and the load too high", use_a_running_timer},
    [CLOCK_STOPPED] = {"the timestamp counter stopped while the kernel ran on",
                       "from there on, times are only those of the OS ticks", "times are too short",
                       use_a_running_timer},
    [CLOCK_NEVER_RAN] = {"the timestamp counter never ran", "times are only those of the OS ticks",
                         "events have their order, but no times", use_a_running_timer},
};

struct clock_text clock_account(const struct trace *trace)
{
    const struct clock_info *clock = &trace->info.clock;
    const char *corrected = faults[clock->fault].if_corrected;
    char detail[128] = "";
    if (clock->fault == CLOCK_WRONG_RATE)
        snprintf(detail, sizeof detail, " %s by the OS ticks, and not at %s",
                 frequency_text(clock->measured_frequency).text,
                 frequency_text(clock->stated_frequency).text);
    else if (clock->fault <= CLOCK_LAPPED)
        snprintf(detail, sizeof detail, " (a lap is %s)",
                 duration_text(clock->facts.lap, trace->info.frequency).text);
    struct clock_text account;
    snprintf(account.text, sizeof account.text, "%s%s; %s", faults[clock->fault].account, detail,
             clock->is_corrected && corrected ? corrected : faults[clock->fault].if_not);
    return account;
}

const char *clock_advice(const struct trace *trace)
{
    const struct clock_info *clock = &trace->info.clock;
    enum clock_fault fault = clock->fault == CLOCK_STARTED_LATE ? CLOCK_NEVER_RAN : clock->fault;
    const char *own = clock->facts.advice ? clock->facts.advice->for_fault[fault] : NULL;
    return own ? own : faults[fault].advice;
}

bool clock_is_usable(const struct trace *trace)
{
    const struct clock_info *clock = &trace->info.clock;
    /* No tick event proves a lap or a missed delay, and after a late start the times are sound. */
    if (clock->fault <= CLOCK_MAY_LAP || clock->fault == CLOCK_MISSES_DELAYS ||
        clock->fault == CLOCK_STARTED_LATE)
        return true;
    return clock->is_corrected && clock->fault < CLOCK_STOPPED;
}

static const char unsound[] = "the trace's clock is unsound; `trc why` says what to change";

const char *clock_refusal(const struct trace *trace, uint64_t allowed, uint64_t worst)
{
    const struct clock_info *clock = &trace->info.clock;
    uint64_t resolution = MAX(clock->resolution, 1);
    if (!clock->fault && allowed >= resolution)
        return NULL;
    uint64_t least = worst - MIN(worst, resolution);
    if (clock->fault == CLOCK_WRONG_RATE)
        least = scale_exactly(least, trace->info.frequency,
                              MAX(clock->stated_frequency, clock->measured_frequency));
    if (least > allowed && clock->fault != CLOCK_MISSES_DELAYS)
        return NULL;
    return clock->fault ? unsound : "that is shorter than one step of the trace's clock";
}

const char *clock_share_refusal(const struct trace *trace)
{
    return trace->info.clock.fault ? unsound : NULL;
}

#include "decode/tracerecorder/advice.h"

static const char short_silences[] =
    "Set TRC_CFG_INCLUDE_OSTICK_EVENTS to 1, or keep TRC_CFG_CTRL_TASK_DELAY shorter than a lap.";
static const char check_rate[] = "Start the recorder after the clocks are set up, and check "
                                 "TRC_HWTC_FREQ_HZ, which on a Cortex-M is the CPU clock rate.";
static const char check_rate_or_sleep[] =
    "Check TRC_HWTC_FREQ_HZ. If a Cortex-M sleeps, define TRC_CFG_ARM_CM_USE_SYSTICK.";
static const char sleeps[] = "A Cortex-M's cycle counter stops in sleep: define "
                             "TRC_CFG_ARM_CM_USE_SYSTICK in trcConfig.h.";
static const char switched_off[] = "A debugger that detaches may switch the cycle counter off: "
                                   "define TRC_CFG_ARM_CM_USE_SYSTICK in trcConfig.h.";
static const char absent[] = "Emulators and some Cortex-M chips have no cycle counter: define "
                             "TRC_CFG_ARM_CM_USE_SYSTICK in trcConfig.h.";

const struct clock_advice tracerecorder_clock_advice = {{
    [CLOCK_MAY_LAP] = short_silences,
    [CLOCK_LAPPED] = short_silences,
    [CLOCK_WRONG_RATE] = check_rate,
    [CLOCK_MISSES_DELAYS] = check_rate_or_sleep,
    [CLOCK_STOPS_IN_SLEEP] = sleeps,
    [CLOCK_STOPPED] = switched_off,
    [CLOCK_NEVER_RAN] = absent,
}};

const struct setup_advice tracerecorder_setup_advice = {{
    [SETUP_TABLE_FULL] = "The table of names is full. Raise TRC_CFG_ENTRY_SLOTS.",
    [SETUP_UNNAMED_TASK] =
        "A task has no name. Start the recorder first, or raise TRC_CFG_ENTRY_SLOTS.",
    [SETUP_UNTRACED_ISR] = "An interrupt's time is charged to tasks. Call xTraceISRBegin in it.",
    [SETUP_NO_STACK_MONITOR] = "Stacks are not watched. Set TRC_CFG_ENABLE_STACK_MONITOR to 1.",
    [SETUP_HEAP_COUNT_WRONG] =
        "The recorder's count of the heap sank below zero, so it is not shown.",
}};

const struct setup_advice tracerecorder_old_stream_advice = {{
    [SETUP_UNNAMED_TASK] = "A task has no name. Raise TRC_CFG_SYMBOL_TABLE_SLOTS.",
    [SETUP_UNTRACED_ISR] =
        "An interrupt's time is charged to tasks. Call vTraceStoreISRBegin in it.",
}};

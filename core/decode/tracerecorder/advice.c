#include "decode/tracerecorder/advice.h"

#define USE_SYSTICK "define TRC_CFG_ARM_CM_USE_SYSTICK in trcConfig.h."
#define CHECK_RATE                                                                                 \
    "Start the recorder after the clocks are set up, and check TRC_HWTC_FREQ_HZ, which on a "      \
    "Cortex-M is the kernel's CPU clock rate."

const struct clock_advice tracerecorder_clock_advice = {{
    [CLOCK_MAY_LAP] = ("Set TRC_CFG_INCLUDE_OSTICK_EVENTS to 1, or keep TRC_CFG_CTRL_TASK_DELAY "
                       "below 256 ticks."),
    [CLOCK_LAPPED] = ("Let the recorder write at least once a lap: set "
                      "TRC_CFG_INCLUDE_OSTICK_EVENTS to 1, or shorten TRC_CFG_CTRL_TASK_DELAY."),
    [CLOCK_WRONG_RATE] = (CHECK_RATE),
    [CLOCK_MISSES_DELAYS] = (CHECK_RATE " If the core sleeps, " USE_SYSTICK),
    [CLOCK_STOPS_IN_SLEEP] = "A Cortex-M's cycle counter stops in sleep: " USE_SYSTICK,
    [CLOCK_STOPPED] = "A debugger that detaches may switch the cycle counter off: " USE_SYSTICK,
    [CLOCK_NEVER_RAN] = "Emulators and some Cortex-M chips have no cycle counter: " USE_SYSTICK,
}};

const struct setup_advice tracerecorder_setup_advice = {{
    [SETUP_TABLE_FULL] = "The table of names is full. Raise TRC_CFG_ENTRY_SLOTS.",
    [SETUP_UNNAMED_TASK] = ("A task has no name. Start the recorder first, or raise "
                            "TRC_CFG_ENTRY_SLOTS."),
    [SETUP_UNTRACED_ISR] = ("An interrupt's time is charged to tasks. Call xTraceISRBegin and "
                            "xTraceISREnd in it."),
    [SETUP_NO_STACK_MONITOR] = "Stacks are not watched. Set TRC_CFG_ENABLE_STACK_MONITOR to 1.",
    [SETUP_HEAP_COUNT_WRONG] =
        "The recorder's count of the heap sank below zero, so it is not shown.",
}};

const struct setup_advice tracerecorder_old_stream_advice = {{
    [SETUP_UNNAMED_TASK] = "A task has no name. Raise TRC_CFG_SYMBOL_TABLE_SLOTS.",
    [SETUP_UNTRACED_ISR] =
        "An interrupt's time is charged to tasks. Call vTraceStoreISRBegin in it.",
}};

#include "analyze/finding_kinds.h"

enum {
    RECORDER = EVIDENCE_RECORDER,
    CALLS = RECORDER | EVIDENCE_SWITCHES | EVIDENCE_RESULTS,
    LOCKS = CALLS | EVIDENCE_LOCKS,
    RANKS = RECORDER | EVIDENCE_SWITCHES | EVIDENCE_PRIORITIES,
    HEAP = RECORDER | EVIDENCE_HEAP,
    KERNEL = EVIDENCE_KERNEL_STATE,
    PROCESSOR = EVIDENCE_PROCESSOR_STATE,
    LOOKS = EVIDENCE_LOOKS
};

const struct finding_type finding_types[FINDING_KIND_COUNT] = {
    [FINDING_TASK_STATE] = {"task_state", "state unknown"},
    [FINDING_STACK_OVERFLOW] = {"stack_overflow", "stack overflow", 0, KERNEL},
    [FINDING_FAULT] = {"fault", "fault", 0, PROCESSOR, STOPS_EVERYTHING},
    [FINDING_ASSERTION] = {"assertion", "failed assertion", 0, PROCESSOR, STOPS_EVERYTHING},
    [FINDING_KERNEL_CORRUPT] = {"kernel_corrupt", "corrupt kernel data", 0, KERNEL},
    [FINDING_RECORDER_ERROR] = {"recorder_error", "recorder error", RECORDER, 0, IS_OF_THE_TRACE},
    [FINDING_INTERRUPT_STORM] = {"interrupt_storm", "interrupt storm", EVIDENCE_INTERRUPTS,
                                 PROCESSOR | LOOKS, STOPS_EVERYTHING},
    [FINDING_INTERRUPTS_MASKED] = {"interrupts_masked", "interrupts masked", 0,
                                   EVIDENCE_MASKS | LOOKS, STOPS_EVERYTHING},
    [FINDING_SCHEDULER_SUSPENDED] = {"scheduler_suspended", "scheduler suspended", 0, KERNEL,
                                     STOPS_EVERYTHING},
    [FINDING_DEADLOCK] = {"deadlock", "deadlock", LOCKS, KERNEL},
    [FINDING_ABANDONED_LOCK] = {"abandoned_lock", "abandoned lock", LOCKS, KERNEL},
    [FINDING_TIMER_BLOCKED] = {"timer_blocked", "blocked timer task", 0, KERNEL},
    [FINDING_BUSY_LOOP] = {"busy_loop", "busy loop", RANKS, KERNEL | LOOKS},
    [FINDING_PRIORITY_INVERSION] = {"priority_inversion", "priority inversion", LOCKS | RANKS},
    [FINDING_STARVATION] = {"starvation", "starvation", RANKS | EVIDENCE_WAKE_UPS},
    [FINDING_HELD_LOCK] = {"held_lock", "held lock", LOCKS, KERNEL | LOOKS},
    [FINDING_HEAP_LEAK] = {"heap_leak", "heap leak", HEAP, EVIDENCE_FREE_HEAP | LOOKS},
    [FINDING_MALLOC_FAILED] = {"malloc_failed", "failed allocation", HEAP},
    [FINDING_LOW_STACK] = {"low_stack", "low stack", RECORDER | EVIDENCE_STACKS,
                           EVIDENCE_PAINTED_STACKS},
    [FINDING_QUEUE_FULL] = {"queue_full", "full queue",
                            RECORDER | EVIDENCE_RESULTS | EVIDENCE_QUEUES, KERNEL},
    [FINDING_CLOCK] = {"clock", "unsound clock", .traits = IS_OF_THE_TRACE},
    [FINDING_RESTART] = {"restart", "restart"},
    [FINDING_NOT_STARTED] = {"not_started", "not started"},
    [FINDING_PLACE] = {"place", "where the processor is"},
    [FINDING_LOW_HEAP] = {"low_heap", "low heap"},
    [FINDING_LONG_WAIT] = {"long_wait", "long wait"},
    [FINDING_PRIORITY_INHERITANCE] = {"priority_inheritance", "priority inheritance"},
    [FINDING_TIMEOUT] = {"timeout", "timeout"},
    [FINDING_RECORDER_WARNING] = {"recorder_warning", "recorder warning"},
    [FINDING_RECORDER_STOPPED] = {"recorder_stopped", "recorder stopped"},
    [FINDING_LOST_EVENTS] = {"lost_events", "lost events"},
    [FINDING_DAMAGE] = {"damage", "damaged input"},
};

const char *severity_text(enum severity severity)
{
    static const char *const texts[] = {
        [NOTE] = "note", [SUSPECT] = "suspect", [PROBLEM] = "problem"};
    return texts[severity];
}

/*
 * ThreadX writes no record for a switch. The thread that a record names as the next to run may
 * never do so, so what ran is taken from the core's next record: its thread, or the one it
 * interrupted.
 */
#include <inttypes.h>

#include "decode/tracex/translator.h"

enum { IDLE = 0 };

static uint32_t thread_below(const struct tracex_record *record)
{
    return record->thread == TRACEX_IN_ISR ? record->priority : record->thread;
}

/* False at the end of the ring, and where it is damaged. */
static bool find_next_of_core(const struct tracex_translator *translator,
                              struct tracex_record *next)
{
    for (size_t i = translator->index + 1; i < translator->end; i++) {
        *next = tracex_ring_record(translator->ring, i);
        if (!tracex_record_is_sound(next))
            return false;
        if (next->core == translator->record.core)
            return true;
    }
    return false;
}

/* Every record of a thread has its priority, and only so is the end of an inheritance seen. */
static void follow_priority(struct tracex_translator *translator, struct tracex_object *thread,
                            const struct tracex_record *record)
{
    unsigned priority = tracex_priority_of(record);
    if (thread->inherits && priority > thread->priority) {
        struct trc_event *event =
            tracex_add_event(translator, TRC_PRIORITY_DISINHERIT, thread->name);
        event_add(translator->trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED, priority);
        thread->inherits = false;
    }
    thread->priority = priority;
    thread->has_priority = true;
}

/* `witness` is the record that shows the thread to run, or null. */
static void switch_to(struct tracex_translator *translator, uint32_t address,
                      const struct tracex_record *witness)
{
    struct tracex_core *core = translator->core;
    struct tracex_object *thread =
        address == IDLE ? NULL : tracex_object_at(&translator->objects, address);
    if (thread && witness && witness->thread == address)
        follow_priority(translator, thread, witness);
    core->thread = address;
    core->knows_thread = true;
    core->has_choice = false;
    running_switch(&core->running,
                   thread ? thread->name : translator->idle[translator->record.core]);
    struct trc_event *event = tracex_add_event(translator, TRC_TASK_SWITCH, core->running.task);
    if (!thread)
        return;
    thread->type = OBJECT_TASK;
    if (thread->has_priority)
        event_add(translator->trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED, thread->priority);
    tracex_return_from_wait(translator, thread);
}

void tracex_enter_record(struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    struct tracex_core *core = translator->core;
    translator->caller = NULL;
    if (record->thread == TRACEX_IN_STARTUP) {
        running_switch(&core->running, translator->startup);
        core->thread = TRACEX_IN_STARTUP;
        return;
    }
    bool is_in_isr = record->thread == TRACEX_IN_ISR;
    bool is_known = core->knows_thread && core->thread == thread_below(record);
    if (is_in_isr ? !is_known && !core->running.nesting : !is_known || core->running.nesting)
        switch_to(translator, thread_below(record), record);
    if (is_in_isr) {
        /* The firmware need not mark where an interrupt begins, and the stock tick does not. */
        if (!core->running.nesting)
            core->running.context = translator->unmarked_isr;
        return;
    }
    translator->caller = tracex_object_at(&translator->objects, record->thread);
    core->running.context = core->running.task = translator->caller->name;
    core->isr_signal.object = NULL;
    tracex_return_from_wait(translator, translator->caller);
    follow_priority(translator, translator->caller, record);
}

static void note_choice(struct tracex_core *core, const struct tracex_record *record)
{
    bool is_passing = record->words[1] == TRACEX_CHANGING_PRIORITY;
    if (record->id == TRACEX_RESUME || record->id == TRACEX_SUSPEND) {
        /* Old kernels leave the word 0 in a resume, after which the core cannot be idle. */
        if (!is_passing && (record->words[3] || record->id == TRACEX_SUSPEND)) {
            core->choice = record->words[3];
            core->has_choice = true;
        }
    } else if (record->id == TRACEX_TIME_SLICE || record->id == TRACEX_RELINQUISH) {
        core->choice = record->words[record->id == TRACEX_RELINQUISH];
        core->has_choice = core->choice != IDLE;
    }
}

/* Whether the switch to `thread` is dated at this record, or else at that thread's own. */
static bool switches_here(const struct tracex_translator *translator, uint32_t thread)
{
    const struct tracex_core *core = translator->core;
    if (core->has_choice && core->choice == thread)
        return true;
    /* Another core may have caused it at any time since. */
    return translator->ring->cores == 1 && translator->ring->has_scheduling;
}

void tracex_leave_record(struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    struct tracex_core *core = translator->core;
    bool leaves_isr = record->id == TRACEX_ISR_EXIT && record->thread == TRACEX_IN_ISR;
    note_choice(core, record);
    if (leaves_isr && running_leave_isr(&core->running) == TRC_ISR_RESUME) {
        tracex_add_event(translator, TRC_ISR_RESUME, core->running.context);
        return;
    }
    if (leaves_isr)
        core->isr_signal.object = NULL;

    struct tracex_record next;
    if (!find_next_of_core(translator, &next)) {
        uint32_t thread = core->has_choice ? core->choice : core->thread;
        if (record->thread != TRACEX_IN_STARTUP && !core->running.nesting &&
            (leaves_isr || thread != core->thread))
            switch_to(translator, thread, NULL);
        return;
    }
    uint32_t thread = thread_below(&next);
    if (thread == TRACEX_IN_STARTUP || (core->running.nesting && next.thread == TRACEX_IN_ISR))
        return;
    /* An interrupt that marks no exit is taken to end at its last record. */
    leaves_isr |= core->running.nesting != 0;
    bool is_same = thread == core->thread;
    /* With one core, only an interrupt ends idling. With several, another core may. */
    bool idles_first = core->has_choice && core->choice == IDLE && thread != IDLE &&
                       (is_same ? translator->ring->cores > 1 && next.thread != TRACEX_IN_ISR
                                : !switches_here(translator, thread));
    if (idles_first)
        switch_to(translator, IDLE, NULL);
    else if (is_same ? leaves_isr : switches_here(translator, thread))
        switch_to(translator, thread, &next);
    else if (leaves_isr)
        switch_to(translator, core->thread, NULL);
}

void tracex_enter_isr(struct tracex_translator *translator)
{
    struct trace *trace = translator->trace;
    uint32_t number = translator->record.words[1];
    trc_name isr = id_map_get(&translator->isr_names, number);
    if (!isr) {
        isr = names_add_handle(&trace->names, "ISR %" PRIu32, number);
        id_map_set(trace->job, &translator->isr_names, number, isr);
    }
    running_enter_isr(&translator->core->running, isr);
    event_add(trace, tracex_add_event(translator, TRC_ISR_BEGIN, isr), TRC_KEY_NUMBER,
              TRC_ARG_UNSIGNED, number);
}

/* To give a ready thread another priority, the kernel suspends and resumes it. */
static void follow_passing_change(struct tracex_translator *translator,
                                  struct tracex_object *thread)
{
    const struct tracex_object *caller = translator->caller;
    if (!caller || thread == caller)
        return;
    const struct tracex_object *mutex = caller->wait.object;
    if (mutex && mutex->owner == thread) {
        tracex_lend_priority(translator, thread);
    } else if (thread->inherits) {
        tracex_add_event(translator, TRC_PRIORITY_DISINHERIT, thread->name);
        thread->inherits = thread->has_priority = false;
    }
}

void tracex_resume(struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    struct tracex_object *thread = tracex_object_at(&translator->objects, record->words[0]);
    thread->type = OBJECT_TASK;
    if (record->words[1] == TRACEX_CHANGING_PRIORITY) {
        follow_passing_change(translator, thread);
    } else {
        thread->has_ended = false;
        tracex_end_wait(translator, thread);
    }
    tracex_add_event(translator, TRC_TASK_READY, thread->name);
}

void tracex_suspend(struct tracex_translator *translator)
{
    struct trace *trace = translator->trace;
    struct tracex_object *thread =
        tracex_object_at(&translator->objects, translator->record.words[0]);
    uint32_t state = translator->record.words[1];
    if (state == TRACEX_CHANGING_PRIORITY)
        return;
    thread->signal.object = NULL;
    thread->has_ended = state == TRACEX_COMPLETED || state == TRACEX_TERMINATED;
    /* The event of the call that it is in has said so already. */
    if (state > TRACEX_SUSPENDED && (thread->wait.object || state == TRACEX_ASLEEP))
        return;

    struct trc_event *event;
    if (state > TRACEX_SUSPENDED && thread == translator->caller) {
        event = tracex_add_event(translator, names_add_string(&trace->names, "task_wait"), 0);
        event->result = TRC_BLOCKED;
    } else {
        event = tracex_add_event(translator, TRC_TASK_SUSPEND, thread->name);
    }
    if (state != TRACEX_SUSPENDED && tracex_state_text(state))
        event_add(trace, event, TRC_KEY_STATE, TRC_ARG_NAME,
                  names_add_string(&trace->names, tracex_state_text(state)));
}

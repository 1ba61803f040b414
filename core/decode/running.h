/*
 * What runs on one core, for recorders that mark only where an interrupt begins and ends. It gives
 * each event its context, and says what an interrupt returns to. A zeroed one knows nothing.
 */
#ifndef TRC_DECODE_RUNNING_H
#define TRC_DECODE_RUNNING_H

#include "base/common.h"
#include "trc/event.h"

/* Deeper nesting means that exits went unrecorded, so the outermost interrupt is forgotten. */
enum { RUNNING_MAX_NESTING = 16 };

struct running {
    trc_name context; /* the innermost interrupt, or else the task */
    trc_name task;
    unsigned nesting;
    trc_name interrupts[RUNNING_MAX_NESTING];
};

/* A task runs, so no interrupt does. */
static inline void running_switch(struct running *running, trc_name task)
{
    running->context = running->task = task;
    running->nesting = 0;
}

static inline void running_enter_isr(struct running *running, trc_name isr)
{
    if (UNLIKELY(running->nesting == RUNNING_MAX_NESTING)) {
        running->nesting--;
        for (unsigned i = 0; i < running->nesting; i++)
            running->interrupts[i] = running->interrupts[i + 1];
    }
    running->context = running->interrupts[running->nesting++] = isr;
}

/*
 * Returns the kind of event that stands for the exit. For TRC_ISR_RESUME and TRC_TASK_SWITCH its
 * object is the new `context`. It is TRC_ISR_END when what was interrupted is unknown, and
 * TRC_NO_NAME when the entry was not seen.
 */
static inline trc_name running_leave_isr(struct running *running)
{
    if (UNLIKELY(!running->nesting))
        return TRC_NO_NAME;
    if (--running->nesting) {
        running->context = running->interrupts[running->nesting - 1];
        return TRC_ISR_RESUME;
    }
    running->context = running->task;
    return running->task ? TRC_TASK_SWITCH : TRC_ISR_END;
}

#endif

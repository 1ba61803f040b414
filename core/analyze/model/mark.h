/* What the model keeps of an event, to show later as proof. */
#ifndef TRC_ANALYZE_MODEL_MARK_H
#define TRC_ANALYZE_MODEL_MARK_H

#include "base/event.h"

struct mark {
    uint64_t ticks;
    trc_name kind; /* TRC_NO_NAME when there is no such event */
    trc_name context, object;
    enum trc_result result;
    bool is_inferred;  /* no event shows it; it happened at `ticks` or before */
    uint64_t sequence; /* orders takes and waits of equal time; 0 for any other mark */
};

/* `event` may be null. */
static inline struct mark mark_of(const struct trc_event *event, uint64_t ticks)
{
    if (!event)
        return (struct mark){ticks};
    return (struct mark){ticks, event->kind, event->context, event->object,
                         (enum trc_result)event->result};
}

#endif

/* Reading an event, and keeping one beyond its batch. */
#ifndef TRC_BASE_EVENT_H
#define TRC_BASE_EVENT_H

#include "base/common.h"
#include "trc/event.h"

static inline const struct trc_arg *event_arg(const struct trc_event *event, trc_name key)
{
    for (size_t i = 0; i < event->arg_count; i++) {
        if (event->args[i].key == key)
            return &event->args[i];
    }
    return NULL;
}

/* The argument's `number`, or `absent`. */
static inline uint64_t event_number(const struct trc_event *event, trc_name key, uint64_t absent)
{
    const struct trc_arg *arg = event_arg(event, key);
    return arg ? arg->value.number : absent;
}

/* The argument, if it is a name. */
static inline trc_name event_name_arg(const struct trc_event *event, trc_name key)
{
    const struct trc_arg *arg = event_arg(event, key);
    return arg && arg->type == TRC_ARG_NAME ? (trc_name)arg->value.number : TRC_NO_NAME;
}

/* False when the event has no time, or only ticks of an unknown frequency. */
bool event_ns(const struct trc_event *event, uint64_t frequency, uint64_t *ns);

/* "recorder", "ok" and so on; null for TRC_NO_RESULT. */
const char *event_source_text(unsigned source);
const char *event_result_text(unsigned result);

/* The bytes, a multiple of 8, that event_copy() needs for the event and all that it points to. */
size_t event_copy_size(const struct trc_event *event);
struct trc_event *event_copy(void *to, const struct trc_event *event);
/* Mends the pointers of a copy whose bytes have been moved. Returns its arguments. */
struct trc_arg *event_copy_relink(struct trc_event *copy);

#endif

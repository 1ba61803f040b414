/* The functions of trc/event.h. */
#include <string.h>

#include "base/event.h"
#include "base/message.h"

const struct trc_event *trc_batch_event(const struct trc_batch *batch, size_t index)
{
    return index < batch->count ? &batch->events[index] : NULL;
}

const char *trc_name_text(const struct trc_batch *batch, trc_name name)
{
    if (!name || name >= batch->names->entries.count || names_get(batch->names, name)->is_handle)
        return NULL;
    return names_label(batch->names, name);
}

const struct trc_arg *trc_event_arg(const struct trc_event *event, trc_name key)
{
    return event_arg(event, key);
}

int trc_event_ns(const struct trc_batch *batch, const struct trc_event *event, uint64_t *ns)
{
    return event_ns(event, batch->frequency, ns);
}

size_t trc_event_message(const struct trc_batch *batch, const struct trc_event *event, char *text,
                         size_t room)
{
    char whole[MESSAGE_MAX_LENGTH];
    size_t length = event->message ? message_format(event->message, batch->names, whole) : 0;
    if (room) {
        size_t part = MIN(length, room - 1);
        memcpy(text, whole, part);
        text[part] = '\0';
    }
    return length;
}

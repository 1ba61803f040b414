/* Packs an event for the sorter. Its message must be plain text, with no values. */
#include "decode/order/packed_event.h"

#include <string.h>

#include "base/message.h"

size_t packed_event_size(const struct trc_event *event)
{
    size_t size = sizeof(struct packed_event) + event->arg_count * sizeof(struct trc_arg);
    for (size_t i = 0; i < event->arg_count; i++) {
        if (event->args[i].type == TRC_ARG_TEXT)
            size += strlen(event->args[i].value.text) + 1;
    }
    if (event->message)
        size += sizeof(struct trc_message) + event->message->length + 1;
    return (size + 7) & ~(size_t)7;
}

void packed_event_write(struct packed_event *packed, size_t size, const struct trc_event *event,
                        struct moment moment)
{
    memset((char *)packed + size - 8, 0, 8);
    *packed = (struct packed_event){size, *event};
    packed->event.ns = moment.ns;
    packed->event.ticks = moment.ticks;

    struct trc_arg *args = packed_event_args(packed);
    char *text = (char *)(args + event->arg_count);
    if (event->message) {
        struct trc_message *message = (void *)text;
        *message = (struct trc_message){.length = event->message->length};
        text += sizeof *message;
        memcpy(text, event->message->text, message->length);
        text += message->length;
        *text++ = '\0';
    }
    for (size_t i = 0; i < event->arg_count; i++) {
        args[i] = event->args[i];
        if (args[i].type == TRC_ARG_TEXT) {
            size_t length = strlen(args[i].value.text) + 1;
            memcpy(text, args[i].value.text, length);
            text += length;
        }
    }
}

struct trc_event packed_event_read(struct packed_event *packed)
{
    struct trc_event event = packed->event;
    struct trc_arg *args = packed_event_args(packed);
    char *text = (char *)(args + event.arg_count);
    event.args = args;
    if (event.message) {
        struct trc_message *message = (void *)text;
        message->text = text + sizeof *message;
        text += sizeof *message + message->length + 1;
        event.message = message;
    }
    for (size_t i = 0; i < event.arg_count; i++) {
        if (args[i].type == TRC_ARG_TEXT) {
            args[i].value.text = text;
            text += strlen(text) + 1;
        }
    }
    if (!(event.flags & TRC_HAS_TICKS))
        event.ns = event.ticks = 0;
    return event;
}

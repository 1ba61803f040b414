#include "base/event.h"

#include <string.h>

#include "base/clock.h"
#include "base/message.h"

bool event_ns(const struct trc_event *event, uint64_t frequency, uint64_t *ns)
{
    if (event->flags & TRC_HAS_NS)
        *ns = event->ns;
    else if (event->flags & TRC_HAS_TICKS && frequency)
        *ns = ticks_to_ns(event->ticks, frequency);
    else
        return false;
    return true;
}

const char *event_source_text(unsigned source)
{
    static const char *const texts[] = {
        [TRC_FROM_INPUT] = "input",       [TRC_FROM_RECORDER] = "recorder", [TRC_FROM_ITM] = "itm",
        [TRC_FROM_PERFETTO] = "perfetto", [TRC_FROM_FXT] = "fxt",           [TRC_FROM_PTM] = "ptm",
        [TRC_FROM_ETM] = "etm",
    };
    return texts[source < COUNT_OF(texts) ? source : TRC_FROM_INPUT];
}

const char *event_result_text(unsigned result)
{
    static const char *const texts[] = {
        [TRC_OK] = "ok", [TRC_BLOCKED] = "blocked", [TRC_FAILED] = "failed"};
    return result < COUNT_OF(texts) ? texts[result] : NULL;
}

static size_t aligned(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static inline size_t args_size(const struct trc_arg *args, size_t count)
{
    size_t size = aligned(count * sizeof *args);
    for (size_t i = 0; i < count; i++) {
        if (args[i].type == TRC_ARG_TEXT)
            size += aligned(strlen(args[i].value.text) + 1);
    }
    return size;
}

size_t event_copy_size(const struct trc_event *event)
{
    const struct trc_message *message = event->message;
    size_t size = aligned(sizeof *event) + args_size(event->args, event->arg_count);
    if (message)
        size += aligned(sizeof *message) + aligned((size_t)message->length + 1) +
                args_size(message->values, message->value_count);
    return size;
}

static void *append(char **end, const void *bytes, size_t size)
{
    char *copy = *end;
    memcpy(copy, bytes, size);
    *end += aligned(size);
    return copy;
}

static const char *append_text(char **end, const char *text, size_t length)
{
    char *copy = *end;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *end += aligned(length + 1);
    return copy;
}

static inline const struct trc_arg *append_args(char **end, const struct trc_arg *args,
                                                size_t count)
{
    struct trc_arg *copies = (void *)*end;
    *end += aligned(count * sizeof *args);
    for (size_t i = 0; i < count; i++) {
        copies[i] = args[i];
        if (args[i].type == TRC_ARG_TEXT)
            copies[i].value.text = append_text(end, args[i].value.text, strlen(args[i].value.text));
    }
    return copies;
}

struct trc_event *event_copy(void *to, const struct trc_event *event)
{
    char *end = to;
    struct trc_event *copy = append(&end, event, sizeof *event);
    copy->args = append_args(&end, event->args, event->arg_count);
    if (event->message) {
        struct trc_message *message = append(&end, event->message, sizeof *message);
        message->text = append_text(&end, message->text, message->length);
        message->values = append_args(&end, message->values, message->value_count);
        copy->message = message;
    }
    return copy;
}

/* Where `part` is now, in bytes that have moved from `old` to `now`. */
static void *moved(const void *part, uintptr_t old, char *now)
{
    return now + ((uintptr_t)part - old);
}

static inline struct trc_arg *relink_args(struct trc_arg *args, size_t count, uintptr_t old,
                                          char *now)
{
    for (size_t i = 0; i < count; i++) {
        if (args[i].type == TRC_ARG_TEXT)
            args[i].value.text = moved(args[i].value.text, old, now);
    }
    return args;
}

struct trc_arg *event_copy_relink(struct trc_event *copy)
{
    uintptr_t old = (uintptr_t)copy->args;
    char *now = (char *)copy + aligned(sizeof *copy);
    struct trc_arg *args = relink_args((void *)now, copy->arg_count, old, now);
    copy->args = args;
    if (copy->message) {
        struct trc_message *message = moved(copy->message, old, now);
        message->text = moved(message->text, old, now);
        message->values =
            relink_args(moved(message->values, old, now), message->value_count, old, now);
        copy->message = message;
    }
    return args;
}

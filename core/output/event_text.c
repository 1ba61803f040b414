#include "output/event_text.h"

#include "base/escape.h"

/* Below this, times are in milliseconds. Either way they show microseconds. */
#define SECONDS_FROM_US UINT64_C(10000000)

static char *digits_with_places(char *to, uint64_t value, uint64_t scale)
{
    to = digits_unsigned(to, value / scale);
    char *end = digits_unsigned(to, scale + value % scale);
    *to = '.'; /* in place of the 1 that kept the leading zeros */
    return end;
}

struct short_text moment_text(uint64_t ticks, uint64_t origin, uint64_t frequency)
{
    char text[3 * DIGITS_ROOM] = "-";
    uint64_t distance = ticks < origin ? origin - ticks : ticks - origin;
    uint64_t us = frequency ? scale_exactly(distance, 1000000, frequency) : 0;
    char *end = text + (ticks < origin);
    if (!frequency)
        memcpy(digits_unsigned(end, distance), " ticks", sizeof " ticks");
    else if (us < SECONDS_FROM_US)
        memcpy(digits_with_places(end, us, 1000), " ms", sizeof " ms");
    else
        memcpy(digits_with_places(end, us, 1000000), " s", sizeof " s");
    struct short_text result;
    memcpy(result.text, text, sizeof result.text);
    return result;
}

void write_name(struct writer *out, const struct trc_names *names, trc_name name)
{
    const struct name *entry = names_get(names, name);
    if (entry->is_plain)
        write_bytes(out, entry->text, entry->length);
    else
        write_visible(out, entry->text, entry->length);
}

void write_arg_value(struct writer *out, const struct trc_names *names, const struct trc_arg *arg)
{
    switch (arg->type) {
    case TRC_ARG_UNSIGNED:
        write_unsigned(out, arg->value.number);
        break;
    case TRC_ARG_SIGNED:
        write_signed(out, arg->value.integer);
        break;
    case TRC_ARG_ADDRESS:
        write_style(out, TRC_STYLE_ADDRESS);
        write_address(out, arg->value.number);
        write_style_end(out);
        break;
    case TRC_ARG_BOOL:
        write_string(out, arg->value.number ? "yes" : "no");
        break;
    case TRC_ARG_REAL:
        write_real(out, arg->value.real);
        break;
    case TRC_ARG_NAME:
        write_name(out, names, (trc_name)arg->value.number);
        break;
    case TRC_ARG_TEXT:
        write_visible(out, arg->value.text, strlen(arg->value.text));
        break;
    default:
        write_char(out, '?');
    }
}

void write_args_text(struct writer *out, const struct trc_names *names,
                     const struct trc_event *event)
{
    for (size_t i = 0; i < event->arg_count; i++) {
        if (i)
            write_char(out, ' ');
        write_name(out, names, event->args[i].key);
        write_char(out, '=');
        write_arg_value(out, names, &event->args[i]);
    }
}

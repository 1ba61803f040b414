#include "output/event_text.h"

#include "base/escape.h"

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

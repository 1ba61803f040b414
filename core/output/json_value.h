/* Names and arguments as JSON values. They are inline because the event listing is made of them. */
#ifndef TRC_OUTPUT_JSON_VALUE_H
#define TRC_OUTPUT_JSON_VALUE_H

#include "base/escape.h"
#include "base/names.h"

static ALWAYS_INLINE void write_json_name(struct writer *out, const struct name *name)
{
    if (UNLIKELY(!name->is_plain || name->length > ARENA_SLACK)) {
        write_json_string(out, name->text, name->length);
        return;
    }
    size_t length = name->length;
    char *to = writer_room(out, ARENA_SLACK + 2);
    memcpy(to + 1, name->text, ARENA_SLACK);
    to[0] = to[length + 1] = '"';
    writer_advance(out, to + length + 2);
}

static ALWAYS_INLINE void write_json_value(struct writer *out, const struct trc_names *names,
                                           const struct trc_arg *arg)
{
    if (LIKELY(arg->type == TRC_ARG_UNSIGNED || arg->type == TRC_ARG_ADDRESS))
        write_unsigned(out, arg->value.number);
    else if (arg->type == TRC_ARG_SIGNED)
        write_signed(out, arg->value.integer);
    else if (arg->type == TRC_ARG_BOOL)
        write_string(out, arg->value.number ? "true" : "false");
    else if (arg->type == TRC_ARG_REAL && __builtin_isfinite(arg->value.real))
        write_real(out, arg->value.real);
    else if (arg->type == TRC_ARG_NAME && arg->value.number)
        write_json_name(out, names_get(names, (trc_name)arg->value.number));
    else if (arg->type == TRC_ARG_TEXT)
        write_json_string(out, arg->value.text, strlen(arg->value.text));
    else
        write_string(out, "null");
}

#endif

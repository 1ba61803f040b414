/* Arguments and times of FXT records. */
#include "decode/fxt/record.h"

#include "base/clock.h"
#include "base/digits.h"

enum { BLOB_BYTES_SHOWN = 64 };

static const struct {
    enum trc_arg_type type;
    bool has_word, is_numeric;
} arg_rules[16] = {
    [FXT_ARG_INT32] = {TRC_ARG_SIGNED, false, true},
    [FXT_ARG_UINT32] = {TRC_ARG_UNSIGNED, false, true},
    [FXT_ARG_INT64] = {TRC_ARG_SIGNED, true, true},
    [FXT_ARG_UINT64] = {TRC_ARG_UNSIGNED, true, true},
    [FXT_ARG_DOUBLE] = {TRC_ARG_REAL, true, true},
    [FXT_ARG_STRING] = {TRC_ARG_NAME},
    [FXT_ARG_POINTER] = {TRC_ARG_ADDRESS, true},
    [FXT_ARG_KOID] = {TRC_ARG_UNSIGNED, true},
    [FXT_ARG_BOOL] = {TRC_ARG_BOOL},
};

static bool read_arg(struct fxt_record *record, uint64_t header, struct cursor body,
                     struct fxt_arg *arg)
{
    arg->type = (enum fxt_arg_type)fxt_bits(header, 0, 3);
    arg->key = record_string(record, &body, fxt_bits(header, 16, 31));
    arg->number = arg_rules[arg->type].has_word ? cursor_u64(&body) : header >> 32;
    if (arg->type == FXT_ARG_INT32)
        arg->number = (uint64_t)sign_extend(arg->number, 32);
    else if (arg->type == FXT_ARG_BOOL)
        arg->number &= 1;
    else if (arg->type == FXT_ARG_STRING)
        arg->text = record_string(record, &body, fxt_bits(header, 32, 47));
    else if (arg->type == FXT_ARG_BLOB)
        arg->text = (struct fxt_string){cursor_take(&body, arg->number), (uint32_t)arg->number};
    return !body.overrun;
}

void record_args(struct fxt_record *record, size_t count, struct fxt_args *args)
{
    struct cursor *body = &record->body;
    for (args->count = 0; count > 0 && !body->overrun; count--) {
        uint64_t header = cursor_u64(body);
        /* A size of 0 wraps round, to more than any record holds. */
        size_t size = ((size_t)fxt_bits(header, 4, 15) - 1) * FXT_WORD;
        const uint8_t *bytes = cursor_take(body, size);
        if (!bytes || fxt_bits(header, 0, 3) > FXT_ARG_BLOB)
            continue;
        struct cursor rest = cursor_over(bytes, size, body->big_endian);
        body->overrun |= !read_arg(record, header, rest, &args->items[args->count++]);
    }
}

const struct fxt_arg *fxt_find_arg(struct fxt_state *state, const struct fxt_args *args,
                                   const char *key)
{
    for (size_t i = 0; i < args->count; i++) {
        trc_name name = fxt_name(state, args->items[i].key);
        if (strcmp(names_label(&state->import.trace->names, name), key) == 0)
            return &args->items[i];
    }
    return NULL;
}

bool fxt_arg_as_number(struct fxt_state *state, const struct fxt_arg *arg, struct trc_arg *number)
{
    *number = (struct trc_arg){fxt_name(state, arg->key), arg_rules[arg->type].type, {arg->number}};
    return arg_rules[arg->type].is_numeric;
}

static void add_blob(struct trace *trace, struct trc_event *event, trc_name key,
                     struct fxt_string blob)
{
    char text[2 * BLOB_BYTES_SHOWN + DIGITS_ROOM], *end = text;
    for (size_t i = 0; i < MIN(blob.length, BLOB_BYTES_SHOWN); i++)
        end = digits_hex(end, blob.bytes[i], 2);
    for (size_t dots = 0; blob.length > BLOB_BYTES_SHOWN && dots < 3; dots++)
        *end++ = '.';
    event_add_text(trace, event, key, text, (size_t)(end - text));
}

void fxt_add_arg(struct fxt_state *state, struct trc_event *event, trc_name key,
                 const struct fxt_arg *arg)
{
    struct trace *trace = state->import.trace;
    if (arg->type == FXT_ARG_BLOB)
        add_blob(trace, event, key, arg->text);
    else if (arg->type != FXT_ARG_STRING)
        event_add(trace, event, key, arg_rules[arg->type].type, arg->number);
    else if (arg->text.name)
        event_add(trace, event, key, TRC_ARG_NAME, arg->text.name);
    else
        event_add_text(trace, event, key, arg->text.bytes ? (const void *)arg->text.bytes : "",
                       arg->text.length);
}

void fxt_add_args(struct fxt_state *state, struct trc_event *event, const struct fxt_args *args)
{
    for (size_t i = 0; state->import.details && i < args->count; i++) {
        const struct fxt_arg *arg = &args->items[i];
        trc_name key = import_free_key(&state->import, event, fxt_name(state, arg->key));
        fxt_add_arg(state, event, key, arg);
    }
}

void fxt_settle_clock(struct fxt_state *state)
{
    if (!state->import.trace->info.frequency)
        trace_set_frequency(state->import.trace, state->provider->rate);
}

struct stamp fxt_stamp(struct fxt_state *state, uint64_t ticks)
{
    fxt_settle_clock(state);
    uint64_t rate = state->provider->rate, frequency = state->import.trace->info.frequency;
    return (struct stamp){rate == frequency ? ticks : scale_exactly(ticks, frequency, rate),
                          rate == NS_PER_SECOND ? ticks : ticks_to_ns(ticks, rate)};
}

struct trc_event *fxt_add_timeless(struct fxt_state *state, const char *kind, trc_name object)
{
    struct trace *trace = state->import.trace;
    struct trc_event *event =
        trace_add_event(trace, TRC_FROM_FXT, names_add_string(&trace->names, kind));
    event->object = object;
    return event;
}

void fxt_add_number(struct fxt_state *state, struct trc_event *event, const char *key,
                    uint64_t number)
{
    struct trace *trace = state->import.trace;
    event_add(trace, event, names_add_string(&trace->names, key), TRC_ARG_UNSIGNED, number);
}

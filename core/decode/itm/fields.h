/* The kind and the fields of each packet that is an event, which a packet listing shows too. */
#ifndef TRC_DECODE_ITM_FIELDS_H
#define TRC_DECODE_ITM_FIELDS_H

#include "decode/itm/packet.h"
#include "decode/trace.h"
#include "target/cortex_m/exceptions.h"

static inline unsigned itm_exception_number(itm_packet packet)
{
    return itm_value(packet) % EXCEPTION_COUNT;
}

enum { ITM_FORM_ARGS = 3 };

/* The event of a usual packet on page 0, whole but for the one number that the payload gives. */
struct itm_form {
    struct trc_event event; /* its kind is TRC_NO_NAME for any other packet */
    struct trc_arg args[ITM_FORM_ARGS];
    uint64_t other_bits; /* a packet with any of these is not as the form says */
    uint32_t value_mask;
    uint32_t value_index; /* in `args` */
};

struct itm_forms {
    struct itm_form of[256];
};

void itm_forms_init(struct itm_forms *forms, const struct itm_rules *rules);

/* Writes ITM_FORM_ARGS arguments, of which the form's event counts some. It has no branch. */
static ALWAYS_INLINE void itm_fill_form(const struct itm_form *form, itm_packet packet,
                                        struct trc_arg *args)
{
    memcpy(args, form->args, sizeof form->args);
    args[form->value_index].value.number = itm_value(packet) & form->value_mask;
}

/* The form has the first of the three. */
static inline trc_name itm_exception_kind(itm_packet packet)
{
    return TRC_EXCEPTION_ENTER + (itm_value(packet) >> 12 & 3) - 1;
}

void itm_describe_rare(struct trace *trace, struct trc_event *event, enum itm_type type,
                       itm_packet packet);

/* Gives the newest event its kind, and adds the packet's fields to it. */
static ALWAYS_INLINE void itm_describe(struct trace *trace, struct trc_event *event,
                                       const struct itm_form *form, enum itm_type type,
                                       itm_packet packet)
{
    if (UNLIKELY(!form->event.kind || itm_bytes(packet) == ITM_PC_PROHIBITED)) {
        itm_describe_rare(trace, event, type, packet);
        return;
    }
    itm_fill_form(form, packet, trace->next_arg);
    if (UNLIKELY(packet & form->other_bits) && type == ITM_WRITE)
        trace->next_arg->value.number = itm_port(packet);
    event->kind = type == ITM_EXCEPTION ? itm_exception_kind(packet) : form->event.kind;
    event->arg_count = (uint16_t)(event->arg_count + form->event.arg_count);
    trace->next_arg += form->event.arg_count;
}

/* Adds the `damage` event for any mark but a sync. */
struct trc_event *itm_add_damage(struct trace *trace, itm_packet mark, uint64_t offset);

#endif

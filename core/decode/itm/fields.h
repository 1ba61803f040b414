/* The kind and the fields of each packet that is an event, which a packet listing shows too. */
#ifndef TRC_DECODE_ITM_FIELDS_H
#define TRC_DECODE_ITM_FIELDS_H

#include "decode/itm/packet.h"
#include "decode/trace.h"

enum { ITM_EXCEPTION_COUNT = 512 };

static inline unsigned itm_exception_number(itm_packet packet)
{
    return itm_value(packet) % ITM_EXCEPTION_COUNT;
}

/*
 * The usual packets have a number, and a write has its size and value after that. One form for each
 * header describes them all with no branch.
 */
struct itm_form {
    trc_name kind; /* TRC_NO_NAME for any other packet */
    trc_name key;
    uint32_t type;
    uint32_t value_mask, port_mask, action_mask;
    uint16_t arg_count;
};

struct itm_forms {
    struct itm_form of[256];
};

void itm_forms_init(struct itm_forms *forms, const struct itm_rules *rules);

enum { ITM_FORM_ARGS = 3 };

/* Returns the packet's kind, and writes ITM_FORM_ARGS arguments, of which the form counts some. */
static ALWAYS_INLINE trc_name itm_fill_form(const struct itm_form *form, itm_packet packet,
                                            struct trc_arg *args)
{
    uint32_t value = itm_value(packet);
    uint32_t number = (value & form->value_mask) | (itm_port(packet) & form->port_mask);
    args[0] = (struct trc_arg){form->key, form->type, {number}};
    args[1] = (struct trc_arg){TRC_KEY_SIZE, TRC_ARG_UNSIGNED, {itm_length(packet) - 1}};
    args[2] = (struct trc_arg){TRC_KEY_VALUE, TRC_ARG_ADDRESS, {value}};
    return form->kind + (value >> 12 & form->action_mask);
}

void itm_describe_rare(struct trace *trace, struct trc_event *event, enum itm_type type,
                       itm_packet packet);

/* Gives the newest event its kind, and adds the packet's fields to it. */
static ALWAYS_INLINE void itm_describe(struct trace *trace, struct trc_event *event,
                                       const struct itm_form *form, enum itm_type type,
                                       itm_packet packet)
{
    if (UNLIKELY(!form->kind || itm_bytes(packet) == ITM_PC_PROHIBITED)) {
        itm_describe_rare(trace, event, type, packet);
        return;
    }
    event->kind = itm_fill_form(form, packet, trace->next_arg);
    event->arg_count = (uint16_t)(event->arg_count + form->arg_count);
    trace->next_arg += form->arg_count;
}

/* Adds the `damage` event for any mark but a sync. */
struct trc_event *itm_add_damage(struct trace *trace, itm_packet mark, uint64_t offset);

#endif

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

/* TRC_EXCEPTION_ENTER, TRC_EXCEPTION_EXIT or TRC_EXCEPTION_RETURN. */
static inline trc_name itm_exception_kind(itm_packet packet)
{
    return TRC_EXCEPTION_ENTER + (itm_value(packet) >> 12 & 3) - 1;
}

void itm_describe_rare(struct trace *trace, struct trc_event *event, enum itm_type type,
                       itm_packet packet);

/* Gives the newest event its kind, and adds the packet's fields to it. */
static ALWAYS_INLINE void itm_describe(struct trace *trace, struct trc_event *event,
                                       enum itm_type type, itm_packet packet)
{
    struct trc_arg *first = trace->next_arg, *arg = first;
    if (type == ITM_WRITE) {
        event->kind = TRC_ITM_WRITE;
        *arg++ = (struct trc_arg){TRC_KEY_PORT, TRC_ARG_UNSIGNED, {itm_port(packet)}};
        *arg++ = (struct trc_arg){TRC_KEY_SIZE, TRC_ARG_UNSIGNED, {itm_length(packet) - 1}};
        *arg++ = (struct trc_arg){TRC_KEY_VALUE, TRC_ARG_ADDRESS, {itm_value(packet)}};
    } else if (type == ITM_PC_SAMPLE) {
        event->kind = TRC_PC_SAMPLE;
        *arg++ = (struct trc_arg){TRC_KEY_PC, TRC_ARG_ADDRESS, {itm_value(packet)}};
    } else if (type == ITM_EXCEPTION) {
        event->kind = itm_exception_kind(packet);
        *arg++ = (struct trc_arg){TRC_KEY_NUMBER, TRC_ARG_UNSIGNED, {itm_exception_number(packet)}};
    } else if (type == ITM_SLEEP && !itm_value(packet)) {
        event->kind = TRC_SLEEP;
    } else {
        itm_describe_rare(trace, event, type, packet);
        return;
    }
    event->arg_count = (uint16_t)(event->arg_count + (arg - first));
    trace->next_arg = arg;
}

/* Adds the `damage` event for any mark but a sync. */
struct trc_event *itm_add_damage(struct trace *trace, itm_packet mark, uint64_t offset);

#endif

/* A packet's fields as the arguments of an event, for `trc packets`. */
#include <string.h>

#include "decode/coresight/exceptions.h"
#include "decode/coresight/source_events.h"

struct field_row {
    unsigned present;
    trc_name key;
    enum trc_arg_type type;
    uint64_t value;
};

static void add_numbers(struct source_events *events, struct trc_event *event,
                        const struct coresight_packet *packet)
{
    const trc_name *words = events->words;
    unsigned has = packet->fields;
    unsigned is_gray = config_has_gray_timestamps(events->config) ? has & FIELD_TIMESTAMP : 0;
    const struct field_row rows[] = {
        {has & FIELD_REASON, words[WORD_REASON], TRC_ARG_NAME,
         words[WORD_PERIODIC + packet->reason]},
        {has & FIELD_ADDRESS, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, packet->address},
        {has & FIELD_PARTIAL_ADDRESS, words[WORD_PARTIAL_ADDRESS], TRC_ARG_ADDRESS,
         packet->address},
        {has & (FIELD_ADDRESS | FIELD_PARTIAL_ADDRESS), words[WORD_ADDRESS_BITS], TRC_ARG_UNSIGNED,
         packet->address_bits},
        {has & FIELD_ISA, words[WORD_ISA], TRC_ARG_NAME,
         words[WORD_ARM + packet->isa % ISA_UNKNOWN]},
        {has & FIELD_SECURITY, words[WORD_NON_SECURE], TRC_ARG_BOOL, packet->non_secure},
        {has & FIELD_HYP, words[WORD_HYP], TRC_ARG_BOOL, packet->hyp},
        {has & FIELD_LEVEL, words[WORD_LEVEL], TRC_ARG_UNSIGNED, packet->level},
        {has & FIELD_CONTEXT_ID, words[WORD_CONTEXT_ID], TRC_ARG_UNSIGNED, packet->context_id},
        {has & FIELD_VMID, words[WORD_VMID], TRC_ARG_UNSIGNED, packet->vmid},
        {has & FIELD_TIMESTAMP, words[WORD_TIMESTAMP], TRC_ARG_UNSIGNED,
         packet_time(packet, events->config)},
        {is_gray, words[WORD_GRAY_CODE], TRC_ARG_ADDRESS, packet->timestamp},
        {has & FIELD_TIMESTAMP, words[WORD_TIMESTAMP_BITS], TRC_ARG_UNSIGNED,
         packet->timestamp_bits},
        {has & FIELD_CYCLES, words[WORD_CYCLES], TRC_ARG_UNSIGNED, packet->cycles},
        {has & FIELD_EXCEPTION, words[WORD_EXCEPTION], TRC_ARG_UNSIGNED, packet->exception},
        {packet->role >= ROLE_SKIPPED, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, packet->size},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].present)
            event_add(events->trace, event, rows[i].key, rows[i].type, rows[i].value);
    }
}

void source_list_packet(struct source_events *events, const struct coresight_packet *packet)
{
    struct trace *trace = events->trace;
    const struct source_config *config = events->config;
    struct trc_event *event =
        trace_add_event(trace, protocols[config->protocol].source, packet->type);
    event->ticks = packet->offset;
    if (config->has_trace_id)
        event_add(trace, event, TRC_KEY_TRACE_ID, TRC_ARG_UNSIGNED, config->trace_id);

    if (packet->fields & FIELD_ATOMS) {
        char atoms[32];
        for (unsigned i = 0; i < packet->atom_count; i++)
            atoms[i] = packet->atoms >> i & 1 ? 'E' : 'N';
        event_add_text(trace, event, events->words[WORD_ATOMS], atoms, packet->atom_count);
    }
    if (packet->fields != FIELD_ATOMS)
        add_numbers(events, event, packet);
    if (packet->fields & FIELD_EXCEPTION) {
        struct exception exception = exception_numbered(config, packet->exception);
        event_add_text(trace, event, events->words[WORD_EXCEPTION_NAME], exception.name,
                       strlen(exception.name));
    }
    if (packet->remark)
        event_set_message(trace, event, packet->remark, strlen(packet->remark), 0, 0);
}

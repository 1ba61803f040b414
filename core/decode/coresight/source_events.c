/* The events of one source, whether they are known from its packets or from its flow. */
#include "decode/coresight/source_events.h"

#include <inttypes.h>
#include <stdio.h>

#include "decode/coresight/exceptions.h"

void source_mark_event(struct source_events *events, struct trc_event *event)
{
    const struct source_config *config = events->config;
    event->context = events->context;
    if (config->has_core)
        event_set_core(event, config->core);
    if (events->has_ticks && !events->lacks_clock)
        event_set_ticks(event, events->ticks);
    if (config->has_trace_id)
        event_add(events->trace, event, TRC_KEY_TRACE_ID, TRC_ARG_UNSIGNED, config->trace_id);
}

void source_events_init(struct source_events *events, struct trace *trace,
                        const struct source_config *config)
{
    *events = (struct source_events){.trace = trace, .config = config};
    words_add(&trace->names, events->words);
}

struct trc_event *source_add_event(struct source_events *events, trc_name kind)
{
    struct trc_event *event =
        trace_add_event(events->trace, protocols[events->config->protocol].source, kind);
    source_mark_event(events, event);
    return event;
}

void source_add_place(struct source_events *events, struct trc_event *event, uint64_t address)
{
    struct trace *trace = events->trace;
    struct code_place place = target_locate(trace->target, address);
    if (place.function)
        event_add(trace, event, TRC_KEY_FUNCTION, TRC_ARG_NAME, place.function);
    if (place.file && place.line) {
        event_add(trace, event, TRC_KEY_FILE, TRC_ARG_NAME, place.file);
        event_add(trace, event, TRC_KEY_LINE, TRC_ARG_UNSIGNED, place.line);
    }
}

void source_set_time(struct source_events *events, uint64_t timestamp)
{
    const uint64_t short_period = UINT64_C(1) << 48;
    uint64_t ticks = timestamp + events->ticks_shift;
    if (events->has_ticks && ticks < events->ticks) {
        uint64_t step_back = events->ticks - ticks;
        bool wrapped = config_timestamp_bits(events->config) == 48 &&
                       step_back > short_period / 2 && step_back < short_period;
        events->ticks_shift += wrapped ? short_period : step_back;
        if (!wrapped) {
            static const char text[] = "the timestamps went back; times go on from the last";
            event_set_message(events->trace, source_add_event(events, TRC_RESTART), text,
                              sizeof text - 1, 0, 0);
        }
    }
    events->has_ticks = true;
    events->ticks = timestamp + events->ticks_shift;
}

static void add_state(struct source_events *events, struct trc_event *event)
{
    const struct core_state *state = &events->state;
    const trc_name *words = events->words;
    struct trace *trace = events->trace;
    if (state->fields & FIELD_CONTEXT_ID)
        event_add(trace, event, words[WORD_CONTEXT_ID], TRC_ARG_UNSIGNED, state->context_id);
    if (state->fields & FIELD_VMID)
        event_add(trace, event, words[WORD_VMID], TRC_ARG_UNSIGNED, state->vmid);
    if (state->fields & FIELD_SECURITY)
        event_add(trace, event, words[WORD_NON_SECURE], TRC_ARG_BOOL, state->non_secure);
    if (state->fields & FIELD_LEVEL)
        event_add(trace, event, words[WORD_LEVEL], TRC_ARG_UNSIGNED, state->level);
}

void source_set_state(struct source_events *events, const struct core_state *state)
{
    const struct core_state old = events->state;
    struct core_state *now = &events->state;
    now->fields |= state->fields;
    now->context_id = state->fields & FIELD_CONTEXT_ID ? state->context_id : old.context_id;
    now->vmid = state->fields & FIELD_VMID ? state->vmid : old.vmid;
    now->non_secure = state->fields & FIELD_SECURITY ? state->non_secure : old.non_secure;
    now->level = state->fields & FIELD_LEVEL ? state->level : old.level;

    /* The first id is news; the first security state or level is no switch. */
    unsigned learnt = now->fields & ~old.fields;
    bool has_new_id = learnt & FIELD_CONTEXT_ID || now->context_id != old.context_id;
    if (has_new_id) {
        char text[16];
        snprintf(text, sizeof text, "0x%" PRIx32, now->context_id);
        events->context = names_add_string(&events->trace->names, text);
    }
    if (has_new_id || learnt & FIELD_VMID || now->vmid != old.vmid ||
        (old.fields & FIELD_SECURITY && now->non_secure != old.non_secure) ||
        (old.fields & FIELD_LEVEL && now->level != old.level))
        add_state(events, source_add_event(events, TRC_CONTEXT_SWITCH));
}

void source_add_loss(struct source_events *events, const char *reason)
{
    source_mark_event(
        events,
        trace_add_loss(events->trace, protocols[events->config->protocol].source, 0, reason));
}

void source_add_start(struct source_events *events, enum sync_reason reason)
{
    /* ETMv4 has said so already, with a packet of its own. */
    if (reason == SYNC_OVERFLOW && protocol_has_register(events->config->protocol, ETMCR))
        source_add_loss(events, OVERFLOW_REASON);
    event_add(events->trace, source_add_event(events, events->words[WORD_TRACE_ON]),
              events->words[WORD_REASON], TRC_ARG_NAME, events->words[WORD_PERIODIC + reason]);
}

struct trc_event *source_add_exception(struct source_events *events, unsigned code)
{
    struct exception exception = exception_numbered(events->config, code);
    if (exception.is_none)
        return NULL;
    if (exception.is_halt)
        return source_add_event(events, events->words[WORD_HALT]);
    trc_name name = names_add_string(&events->trace->names, exception.name);
    struct trc_event *event = source_add_event(events, events->words[WORD_EXCEPTION]);
    event->object = name;
    event_add(events->trace, event, TRC_KEY_NUMBER, TRC_ARG_UNSIGNED, exception.number);
    return event;
}

void source_tell_packet(struct source_events *events, const struct coresight_packet *packet)
{
    const trc_name *words = events->words;
    if (packet->role == ROLE_POSITION && packet->reason != SYNC_PERIODIC)
        source_add_start(events, packet->reason);
    else if (packet->role == ROLE_TRIGGER)
        source_add_event(events, words[WORD_TRIGGER]);
    else if (packet->role == ROLE_EXCEPTION_END)
        source_add_event(events, words[WORD_EXCEPTION_END]);
    else if (packet->role == ROLE_OVERFLOW)
        source_add_loss(events, OVERFLOW_REASON);

    struct trc_event *exception =
        packet->fields & FIELD_EXCEPTION ? source_add_exception(events, packet->exception) : NULL;
    bool is_halt = exception && exception->kind == words[WORD_HALT];
    unsigned state_fields = FIELD_CONTEXT_ID | FIELD_VMID | FIELD_SECURITY | FIELD_LEVEL;
    if (packet->fields & state_fields)
        source_set_state(events,
                         &(struct core_state){packet->fields & state_fields, packet->context_id,
                                              packet->vmid, packet->non_secure, packet->level});

    if (packet->role == ROLE_BRANCH && packet->fields & FIELD_ADDRESS && !is_halt) {
        struct trc_event *event = source_add_event(events, words[WORD_BRANCH]);
        event_add(events->trace, event, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, packet->address);
        source_add_place(events, event, packet->address);
    }
}

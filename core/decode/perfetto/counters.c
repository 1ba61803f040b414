/* The three ways in which a track event gives values to counters. */
#include "decode/perfetto/annotations.h"
#include "decode/perfetto/track_event.h"

/* The sum so far, for a counter that is written as steps. False if that cannot be known. */
static bool accumulate(const struct track_event *event, uint64_t uuid, struct trc_arg *value)
{
    struct sequence *sequence = event->sequence;
    if (sequence->health == SEQUENCE_BROKEN) {
        sequence->skipped++;
        return false;
    }
    struct running_total *total = sequence_total(event->state->import->trace->job, sequence, uuid);
    if (!total)
        return false;
    if (value->type == TRC_ARG_REAL)
        total->real += value->value.real;
    else
        total->whole += value->value.number;
    value->value.number = total->whole;
    if (value->type == TRC_ARG_REAL || total->real != 0) {
        value->type = TRC_ARG_REAL;
        value->value.real = total->real + (double)(int64_t)total->whole;
    }
    return true;
}

static void multiply(struct trc_arg *value, int64_t factor)
{
    int64_t product;
    if (value->type == TRC_ARG_REAL) {
        value->value.real *= (double)factor;
    } else if (__builtin_mul_overflow(value->value.integer, factor, &product)) {
        value->type = TRC_ARG_REAL;
        value->value.real = (double)value->value.integer * (double)factor;
    } else {
        value->value.integer = product;
    }
}

static void add_counter(const struct track_event *event, uint64_t uuid, enum trc_arg_type type,
                        uint64_t bits)
{
    struct perfetto_state *state = event->state;
    const struct perfetto_track *track = tracks_find(&state->tracks, uuid);
    struct trc_arg value = {TRC_KEY_VALUE, type, {bits}};
    if (track && track->is_incremental && !accumulate(event, uuid, &value))
        return;
    if (track && track->multiplier > 0)
        multiply(&value, track->multiplier);
    struct track_place place = tracks_place(&state->tracks, state->import, uuid);
    trc_name name = place.track_name;
    place.track_name = TRC_NO_NAME;
    event_add_arg(state->import->trace,
                  import_add_on_track(state->import, TRC_COUNTER, event->stamp, &place, name),
                  value);
}

void add_own_counter(const struct track_event *event)
{
    if (has_field(event->present, EVENT_COUNTER_VALUE))
        add_counter(event, event->place.track, TRC_ARG_SIGNED, event->value);
    else if (has_field(event->present, EVENT_REAL_COUNTER_VALUE))
        add_counter(event, event->place.track, TRC_ARG_REAL, event->value);
}

static void add_extras(const struct track_event *event, unsigned tracks_id, unsigned values_id,
                       enum trc_arg_type type)
{
    if (!has_field(event->present, values_id))
        return;
    const struct bytes *defaults = &event->sequence->event_defaults;
    struct wire source = has_field(event->present, tracks_id)
                             ? event->message
                             : wire_over(defaults->items, defaults->count, event->message.broken);
    struct wire_numbers tracks = wire_numbers(source, tracks_id, WIRE_VARINT);
    struct wire_numbers values =
        wire_numbers(event->message, values_id, type == TRC_ARG_REAL ? WIRE_FIXED64 : WIRE_VARINT);
    size_t count = 0;
    for (uint64_t uuid, bits; wire_next_number(&values, &bits) && list_has_room(event, &count);) {
        if (wire_next_number(&tracks, &uuid))
            add_counter(event, uuid, type, bits);
        else
            event->sequence->skipped++;
    }
}

void add_extra_counters(const struct track_event *event)
{
    add_extras(event, EVENT_EXTRA_TRACKS, EVENT_EXTRA_VALUES, TRC_ARG_SIGNED);
    add_extras(event, EVENT_EXTRA_REAL_TRACKS, EVENT_EXTRA_REAL_VALUES, TRC_ARG_REAL);
}

void add_legacy_counters(const struct track_event *event, trc_name name)
{
    struct importer *import = event->state->import;
    struct wire rest = event->message;
    struct trc_arg arg;
    for (struct proto_field value;
         next_plain_annotation(import, event->sequence, &rest, &arg, &value);) {
        if (arg.type == TRC_ARG_SIGNED || arg.type == TRC_ARG_UNSIGNED || arg.type == TRC_ARG_REAL)
            import_add_series(import, event->stamp, event->place, name, event->legacy.id, arg);
    }
}

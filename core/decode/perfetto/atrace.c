/* Android's trace markers, such as "B|1234|draw". Any other text is a log. */
#include "decode/perfetto/packet.h"

/* What may follow the letter and the pid, in this order. */
enum part { TRACK_PART = 1, NAME_PART = 2, NUMBER_PART = 4 };

static const struct marker_rule {
    trc_name kind;
    unsigned parts;
} marker_rules[128] = {
    ['B'] = {TRC_SLICE_BEGIN},
    ['E'] = {TRC_SLICE_END},
    ['I'] = {TRC_INSTANT, NAME_PART},
    ['N'] = {TRC_INSTANT, TRACK_PART | NAME_PART},
    ['C'] = {TRC_COUNTER, NAME_PART | NUMBER_PART},
    ['S'] = {TRC_SLICE_BEGIN, NAME_PART | NUMBER_PART},
    ['F'] = {TRC_SLICE_END, NAME_PART | NUMBER_PART},
    ['G'] = {TRC_SLICE_BEGIN, TRACK_PART | NAME_PART | NUMBER_PART},
    ['H'] = {TRC_SLICE_END, TRACK_PART | NAME_PART | NUMBER_PART},
};

struct marker {
    const struct marker_rule *rule;
    uint64_t pid, number;
    struct trc_arg value; /* of a counter */
    struct proto_field track, name;
};

static struct proto_field next_part(struct proto_field *rest)
{
    const uint8_t *bar = memchr(rest->bytes, '|', rest->length);
    struct proto_field part = {.bytes = rest->bytes,
                               .length = bar ? (size_t)(bar - rest->bytes) : rest->length};
    rest->bytes += part.length + (bar != NULL);
    rest->length -= part.length + (bar != NULL);
    return part;
}

static bool parse_decimal(struct proto_field text, uint64_t *value)
{
    size_t first = text.length && text.bytes[0] == '-';
    *value = 0;
    for (size_t i = first; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
        *value = *value * 10 + (uint64_t)(text.bytes[i] - '0');
    }
    *value = first ? 0 - *value : *value;
    return text.length > first;
}

/* A whole number, or one with a decimal point. */
static bool parse_value(struct proto_field text, struct trc_arg *value)
{
    *value = (struct trc_arg){TRC_KEY_VALUE, TRC_ARG_SIGNED};
    if (parse_decimal(text, &value->value.number))
        return true;
    bool negative = text.length && text.bytes[0] == '-', after_point = false;
    double digits = 0, scale = 1;
    for (size_t i = negative; i < text.length; i++) {
        if (text.bytes[i] == '.' && !after_point) {
            after_point = true;
        } else if (text.bytes[i] >= '0' && text.bytes[i] <= '9') {
            digits = digits * 10 + (text.bytes[i] - '0');
            scale *= after_point ? 10 : 1;
        } else {
            return false;
        }
    }
    value->type = TRC_ARG_REAL;
    value->value.real = (negative ? -digits : digits) / scale;
    return scale > 1;
}

static bool parse_marker(struct proto_field rest, struct marker *marker)
{
    struct proto_field letter = next_part(&rest);
    if (letter.length != 1 || letter.bytes[0] >= COUNT_OF(marker_rules))
        return false;
    const struct marker_rule *rule = marker->rule = &marker_rules[letter.bytes[0]];
    bool has_pid = parse_decimal(next_part(&rest), &marker->pid);
    if (!rule->parts) {
        if (rule->kind == TRC_SLICE_BEGIN)
            marker->name = rest;
        return rule->kind == TRC_SLICE_END || (rule->kind && has_pid);
    }
    if (rule->parts & TRACK_PART)
        marker->track = next_part(&rest);
    /* Only older writers repeat the name at the end of a slice on a named track. */
    if (letter.bytes[0] != 'H' || memchr(rest.bytes, '|', rest.length))
        marker->name = next_part(&rest);
    if (rule->kind == TRC_COUNTER)
        return has_pid && parse_value(next_part(&rest), &marker->value);
    return has_pid &&
           (!(rule->parts & NUMBER_PART) || parse_decimal(next_part(&rest), &marker->number));
}

static struct track_place place_of(struct importer *import, const struct marker *marker,
                                   thread_id thread, trc_name name)
{
    struct track_place place = import_thread_place(import, thread);
    const struct marker_rule *rule = marker->rule;
    if (!(rule->parts & (TRACK_PART | NUMBER_PART)))
        return place;
    place.async = true;
    place.process = threads_process(&import->threads, marker->pid);
    place.track_name = field_name(import, marker->track);
    trc_name owner = rule->parts & TRACK_PART ? place.track_name : name;
    uint64_t key = hash_pair(marker->pid, (uint64_t)rule->parts << 32 | owner);
    place.track =
        import_keyed_track(rule->kind == TRC_COUNTER ? key : hash_pair(key, marker->number));
    return place;
}

void read_atrace(struct importer *import, struct stamp stamp, unsigned core, thread_id thread,
                 struct proto_field text)
{
    while (text.length && (text.bytes[text.length - 1] == '\n' || !text.bytes[text.length - 1]))
        text.length--;
    struct marker marker = {0};
    if (!text.length || !parse_marker(text, &marker)) {
        event_set_core(import_add_log(import, stamp, thread, text.bytes, text.length), core);
        return;
    }
    trc_name name = field_name(import, marker.name);
    struct track_place place = place_of(import, &marker, thread, name);
    struct trc_event *event = import_add_on_track(import, marker.rule->kind, stamp, &place, name);
    event_set_core(event, core);
    if (marker.rule->kind == TRC_COUNTER)
        event_add_arg(import->trace, event, marker.value);
}

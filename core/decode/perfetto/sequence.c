/* Keeps, clears and loses the incremental state of sequences. */
#include "decode/perfetto/sequence.h"

#include <stdlib.h>

struct sequence *sequences_add(struct job *job, struct sequences *sequences, uint32_t id)
{
    if (sequences->table.count == SEQUENCES_MAX) {
        job_fail(job, TRC_BAD_INPUT, "the trace has more than %d sequences", SEQUENCES_MAX);
        return NULL;
    }
    struct sequence *sequence = ARRAY_PUSH(job, &sequences->table);
    if (!sequence)
        return NULL;
    *sequence = (struct sequence){id};
    return id_map_set(job, &sequences->by_id, id, (uint32_t)sequences->table.count) ? sequence
                                                                                    : NULL;
}

void sequences_free(struct sequences *sequences)
{
    for (size_t i = 0; i < sequences->table.count; i++) {
        struct sequence *sequence = &sequences->table.items[i];
        free(sequence->event_defaults.items);
        free(sequence->totals.items);
        id_map_free(&sequence->interned);
        id_map_free(&sequence->total_by_track);
    }
    free(sequences->table.items);
    id_map_free(&sequences->by_id);
}

/* A loss is placed at the sequence's last good event, which is when it began. */
static void add_loss(struct importer *import, const struct sequence *sequence, uint64_t count,
                     const char *reason)
{
    struct trc_event *event =
        import_add_loss(import, sequence->has_time ? &sequence->latest : NULL, count, reason);
    event_add(import->trace, event, names_add_string(&import->trace->names, "sequence"),
              TRC_ARG_UNSIGNED, sequence->id);
}

void sequence_report_skipped(struct importer *import, struct sequence *sequence)
{
    if (sequence->skipped)
        add_loss(import, sequence, sequence->skipped,
                 "their times or names depend on packets that the trace lacks");
    sequence->skipped = 0;
}

void sequence_note_drop(struct importer *import, struct sequence *sequence)
{
    /* The service says so of every sequence's first packet, whether or not any came before it. */
    if (sequence->has_packets)
        add_loss(import, sequence, 0, "the writer dropped packets");
    sequence_break(sequence);
}

void sequence_break(struct sequence *sequence)
{
    sequence->health = SEQUENCE_BROKEN;
    sequence->has_delta_base = false;
}

/* Clearing a large table again and again would cost more than the packets that ask for it. */
static void forget(struct id_map *map)
{
    if (map->count < map->capacity / 16)
        id_map_free(map);
    else
        id_map_clear(map);
}

void sequence_clear(struct importer *import, struct sequence *sequence)
{
    sequence_report_skipped(import, sequence);
    sequence->health = SEQUENCE_WHOLE;
    sequence->default_clock = 0;
    sequence->default_track = 0;
    sequence->event_defaults.count = 0;
    sequence->has_delta_base = false;
    sequence->totals.count = 0;
    forget(&sequence->interned);
    forget(&sequence->total_by_track);
}

void sequence_read_defaults(struct job *job, struct sequence *sequence, struct wire defaults)
{
    /* Events read these again and again, so a writer may not make them long. */
    enum { MAX_EVENT_DEFAULTS = 1024 };
    struct proto_field fields[PACKET_CLOCK_ID + 1], of_events[EVENT_TRACK_UUID + 1];
    WIRE_GATHER(defaults, fields);
    struct proto_field events = fields[PACKET_TRACK_EVENT];
    WIRE_GATHER(wire_within(defaults, events), of_events);
    sequence->default_clock = (uint32_t)fields[PACKET_CLOCK_ID].number;
    sequence->default_track = of_events[EVENT_TRACK_UUID].number;
    sequence->event_defaults.count = 0;
    if (events.length > MAX_EVENT_DEFAULTS)
        *defaults.broken = true;
    else if (events.length)
        bytes_append(job, &sequence->event_defaults, events.bytes, events.length);
}

static bool is_wanted(const struct importer *import, uint32_t table)
{
    if (table == INTERNED_CATEGORIES || table == INTERNED_EVENT_NAMES ||
        table == INTERNED_ANNOTATION_NAMES)
        return true;
    return import->details &&
           (table == INTERNED_LOG_BODIES || table == INTERNED_ANNOTATION_STRINGS);
}

void sequence_read_interned(struct importer *import, struct sequence *sequence, struct wire data)
{
    for (struct proto_field entry; wire_next(&data, &entry);) {
        if (!is_wanted(import, entry.id))
            continue;
        struct proto_field fields[INTERNED_FIELDS];
        WIRE_GATHER(wire_within(data, entry), fields);
        id_map_set(import->trace->job, &sequence->interned,
                   interned_key((enum interned_table)entry.id, fields[INTERNED_IID].number),
                   field_name(import, fields[INTERNED_TEXT]));
    }
}

struct running_total *sequence_total(struct job *job, struct sequence *sequence, uint64_t track)
{
    uint32_t number = id_map_get(&sequence->total_by_track, track);
    if (number)
        return &sequence->totals.items[number - 1];
    struct running_total *total = ARRAY_PUSH(job, &sequence->totals);
    if (total) {
        *total = (struct running_total){0};
        id_map_set(job, &sequence->total_by_track, track, (uint32_t)sequence->totals.count);
    }
    return total;
}

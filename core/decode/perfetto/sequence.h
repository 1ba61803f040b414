/* What one writer's earlier packets have said, which its later ones lean on. */
#ifndef TRC_DECODE_PERFETTO_SEQUENCE_H
#define TRC_DECODE_PERFETTO_SEQUENCE_H

#include "base/wire/perfetto_fields.h"
#include "base/wire/protobuf.h"
#include "decode/import/import.h"

enum { SEQUENCES_MAX = 1 << 18 };
/* For the interned ids and the counters' totals of all of them together. */
#define SEQUENCES_MAX_TABLE_SIZE (256 * MIB)

enum sequence_health {
    SEQUENCE_NEVER_CLEARED,
    SEQUENCE_WHOLE,
    SEQUENCE_BROKEN /* packets were dropped, and its state has not been cleared since */
};

/* The value of an incremental counter. */
struct running_total {
    uint64_t whole;
    double real;
};

struct sequence {
    uint32_t id;
    enum sequence_health health;
    bool has_packets;
    uint64_t skipped; /* events that could not be read, and have not yet been reported */
    bool has_time;
    struct stamp latest;
    thread_id thread;

    /* The rest is its incremental state. */
    uint32_t default_clock;
    uint64_t default_track;
    struct bytes event_defaults;
    bool has_delta_base;
    uint64_t delta_base_ns;
    struct id_map interned;
    struct id_map total_by_track;
    size_t counted_slots;
    ARRAY_OF(struct running_total) totals;
};

struct sequences {
    ARRAY_OF(struct sequence) table;
    struct id_map by_id;
    uint64_t slots; /* in the tables of all sequences */
};

struct sequence *sequences_add(struct job *job, struct sequences *sequences, uint32_t id);

/* Adds it if it is new, which moves the others. Null when the job fails. */
static inline struct sequence *sequences_get(struct job *job, struct sequences *sequences,
                                             uint32_t id)
{
    uint32_t number = id_map_get(&sequences->by_id, id);
    return LIKELY(number) ? &sequences->table.items[number - 1] : sequences_add(job, sequences, id);
}

void sequences_free(struct sequences *sequences);

void sequence_clear(struct importer *import, struct sequence *sequence);
/* After these, its state is not to be trusted until it is cleared. The first reports the loss. */
void sequence_note_drop(struct importer *import, struct sequence *sequence);
void sequence_break(struct sequence *sequence);
/* Adds a `lost` event for what it has skipped, if anything. */
void sequence_report_skipped(struct importer *import, struct sequence *sequence);

void sequence_read_defaults(struct job *job, struct sequence *sequence, struct wire defaults);
void sequence_read_interned(struct importer *import, struct sequence *sequence, struct wire data);

static inline uint64_t interned_key(enum interned_table table, uint64_t iid)
{
    return iid ^ (uint64_t)table << 58;
}

static inline trc_name sequence_interned(const struct sequence *sequence, enum interned_table table,
                                         uint64_t iid)
{
    return id_map_get(&sequence->interned, interned_key(table, iid));
}

/* The text of a field, as a name. */
static inline trc_name field_name(struct importer *import, struct proto_field field)
{
    return field.length ? names_add(&import->trace->names, field.bytes, field.length) : TRC_NO_NAME;
}

/* Null when the job fails. */
struct running_total *sequence_total(struct job *job, struct sequence *sequence, uint64_t track);

/* After each packet. Fails the job when the tables have outgrown their limit. */
static inline void sequences_weigh(struct job *job, struct sequences *sequences,
                                   struct sequence *changed)
{
    size_t slots = changed->interned.capacity + changed->total_by_track.capacity;
    if (LIKELY(slots == changed->counted_slots))
        return;
    sequences->slots = sequences->slots - changed->counted_slots + slots;
    changed->counted_slots = slots;
    if (sequences->slots > SEQUENCES_MAX_TABLE_SIZE / sizeof(struct id_map_slot))
        job_fail(job, TRC_BAD_INPUT, "what the trace's sequences intern takes more than %u MiB",
                 (unsigned)(SEQUENCES_MAX_TABLE_SIZE / MIB));
}

#endif

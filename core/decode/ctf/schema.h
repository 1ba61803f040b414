/* The metadata joined with the rules: for each id, the record's size and how to read it. */
#ifndef TRC_DECODE_CTF_SCHEMA_H
#define TRC_DECODE_CTF_SCHEMA_H

#include "base/cursor.h"
#include "base/id_map.h"
#include "decode/ctf/metadata.h"
#include "decode/ctf/rules.h"
#include "decode/trace.h"

/* A field that becomes an argument of the event. */
struct ctf_argument {
    struct ctf_field field; /* its name is the argument's key */
    enum trc_arg_type type;
};

/* Places are counted from the end of the header. A field that the record lacks has no size. */
struct ctf_plan {
    uint32_t size;
    trc_name kind, flag;
    bool has_rule;
    enum ctf_outcome outcome;
    enum ctf_effect effect;
    struct ctf_field thread, name, object, timeout, result, priority, core;
    uint32_t first_argument, argument_count;
    const struct ctf_event_type *type;
};

struct ctf_schema {
    struct ctf_metadata metadata;
    struct id_map declared; /* the names of its events */
    size_t header_size;
    struct ctf_field stamp, id, core; /* of the header */
    const struct ctf_plan **by_id;    /* null where the metadata has no readable record */
    size_t id_count;
    struct ctf_plan *plans;
    ARRAY_OF(struct ctf_argument) arguments;
};

/* Also says in the trace's info what such a trace cannot show. Free it even if this fails. */
bool ctf_schema_load(struct ctf_schema *schema, struct trace *trace, const char *path);
void ctf_schema_free(struct ctf_schema *schema);

/* The field is a number. */
static ALWAYS_INLINE uint64_t ctf_number(const uint8_t *structure, struct ctf_field field)
{
    return load_number(structure + field.at, field.size, field.big_endian);
}

/* The plan of the record whose whole header is at `record`, or null. */
static ALWAYS_INLINE const struct ctf_plan *ctf_plan_of(const struct ctf_schema *schema,
                                                        const uint8_t *record)
{
    uint64_t id = ctf_number(record, schema->id);
    return LIKELY(id < schema->id_count) ? schema->by_id[id] : NULL;
}

/* Adds a field to the newest event. `type` is for an unsigned number. */
void ctf_add_field(struct trace *trace, struct trc_event *event, const uint8_t *structure,
                   struct ctf_field field, enum trc_arg_type type);

#endif

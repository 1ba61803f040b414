#include "decode/ctf/packets.h"

/* A packet has a `type` and an `offset` of its own, so fields of those names get another. */
static trc_name key_of(struct trc_names *names, trc_name field)
{
    if (field == TRC_KEY_OFFSET)
        return names_add_string(names, "ctf_offset");
    return strcmp(names_label(names, field), "type") ? field : names_add_string(names, "ctf_type");
}

void ctf_list_record(struct trace *trace, const struct ctf_schema *schema,
                     const struct ctf_plan *plan, const uint8_t *record, uint64_t offset)
{
    struct trc_event *packet = trace_add_event(trace, TRC_FROM_RECORDER, plan->type->name);
    packet->ticks = offset;
    event_add(trace, packet, TRC_KEY_CODE, TRC_ARG_ADDRESS, plan->type->id);
    if (schema->stamp.size)
        ctf_add_field(trace, packet, record, schema->stamp, TRC_ARG_UNSIGNED);
    if (schema->core.size)
        ctf_add_field(trace, packet, record, schema->core, TRC_ARG_UNSIGNED);

    struct ctf_layout layout = plan->type->layout;
    for (size_t i = 0; i < layout.count; i++) {
        struct ctf_field field = schema->metadata.fields.items[layout.first + i];
        bool is_address = !i && (plan->thread.size || plan->object.size);
        field.name = key_of(&trace->names, field.name);
        ctf_add_field(trace, packet, record + schema->header_size, field,
                      is_address ? TRC_ARG_ADDRESS : TRC_ARG_UNSIGNED);
    }
}

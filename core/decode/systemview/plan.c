#include "decode/systemview/plan.h"

#include <string.h>

#include "decode/psf/kernels/fields.h"

enum { LEAST_FITTING_IDS = 3 };

static enum trc_arg_type arg_type_of(enum field_type type)
{
    switch (type) {
    case FIELD_SIGNED:
        return TRC_ARG_SIGNED;
    case FIELD_ADDRESS:
        return TRC_ARG_ADDRESS;
    case FIELD_FLAG:
        return TRC_ARG_BOOL;
    default:
        return TRC_ARG_UNSIGNED;
    }
}

static struct call_plan plan_of(const struct systemview_rule *rule, struct trc_names *names)
{
    struct field_counts counts = fields_count(rule->fields);
    struct call_plan plan = {.rule = rule,
                             .kind = rule->kind ? names_add_string(names, rule->kind) : TRC_NO_NAME,
                             .least_fields = (uint8_t)counts.least,
                             .most_fields = (uint8_t)counts.most,
                             .object_field = CALL_NO_FIELD};
    const char *fields = rule->fields;
    struct psf_field field;
    for (uint8_t i = 0; fields_next(&fields, &field); i++) {
        if (field.type == FIELD_OBJECT) {
            plan.object_field = i;
            plan.object_class = (uint8_t)field.object_class;
        } else if (field.type != FIELD_SKIPPED && plan.arg_count < CALL_MAX_ARGS) {
            plan.args[plan.arg_count].key = names_add(names, field.key, field.key_length);
            plan.args[plan.arg_count].type = (uint8_t)arg_type_of(field.type);
            plan.args[plan.arg_count++].field = field.type == FIELD_FLAG ? CALL_NO_FIELD : i;
        }
    }
    return plan;
}

void call_plans_make(struct call_plan plans[SYSTEMVIEW_FIRST_MODULE],
                     const struct systemview_port *port, struct trc_names *names)
{
    memset(plans, 0, SYSTEMVIEW_FIRST_MODULE * sizeof *plans);
    for (size_t i = 0; port && i < port->rule_count; i++)
        plans[port->rules[i].id] = plan_of(&port->rules[i], names);
}

/* How often each id comes with each number of fields, as a bit. */
struct call_census {
    uint32_t field_counts[SYSTEMVIEW_FIRST_MODULE];
    bool has_returns;
};

static bool port_fits(const struct systemview_port *port, const struct call_census *census)
{
    bool has_row[SYSTEMVIEW_FIRST_MODULE] = {false};
    unsigned fitting = 0;
    for (size_t i = 0; i < port->rule_count; i++) {
        struct field_counts counts = fields_count(port->rules[i].fields);
        uint32_t seen = census->field_counts[port->rules[i].id];
        uint32_t allowed = (2U << counts.most) - (1U << counts.least);
        if (seen & ~allowed)
            return false;
        fitting += seen != 0;
        has_row[port->rules[i].id] = true;
    }
    /* A port that writes returns writes many calls of no interest, and the others hardly any. */
    for (unsigned id = 0; id < SYSTEMVIEW_FIRST_MODULE; id++) {
        if (census->field_counts[id] && !has_row[id] &&
            (id > port->last_id || !census->has_returns))
            return false;
    }
    return fitting >= LEAST_FITTING_IDS;
}

const struct systemview_port *systemview_port_of_packets(const uint8_t *bytes, size_t length)
{
    struct call_census census = {0};
    struct systemview_packet packet;
    for (size_t at = 0;
         systemview_packet_read(bytes + at, length - at, &packet) == SYSTEMVIEW_WHOLE;
         at += packet.size) {
        census.has_returns |= packet.id == SYSTEMVIEW_END_CALL;
        if (packet.id >= SYSTEMVIEW_FIRST_CALL && packet.id < SYSTEMVIEW_FIRST_MODULE)
            census.field_counts[packet.id] |= 1U << packet.count;
    }
    const struct systemview_port *one =
        census.has_returns ? &freertos_v11_port : &freertos_v10_port;
    const struct systemview_port *other = census.has_returns ? &zephyr_port : &esp_idf_port;
    bool one_fits = port_fits(one, &census);
    if (one_fits == port_fits(other, &census))
        return NULL;
    return one_fits ? one : other;
}

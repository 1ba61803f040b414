/* A port's table, made ready for use: by id, with its texts as names. */
#ifndef TRC_DECODE_SYSTEMVIEW_PLAN_H
#define TRC_DECODE_SYSTEMVIEW_PLAN_H

#include "base/names.h"
#include "base/vocabulary.h"
#include "decode/systemview/packet.h"
#include "decode/systemview/ports/port.h"

enum { CALL_MAX_FIELDS = 8, CALL_MAX_ARGS = 4, CALL_NO_FIELD = CALL_MAX_FIELDS };

struct call_plan {
    const struct systemview_rule *rule; /* null for an id that has no row */
    trc_name kind;
    uint8_t least_fields, most_fields;
    uint8_t object_field; /* or CALL_NO_FIELD */
    uint8_t object_class;
    uint8_t arg_count;
    struct {
        trc_name key;
        uint8_t type;
        uint8_t field; /* CALL_NO_FIELD for an argument that is simply true */
    } args[CALL_MAX_ARGS];
};

/* `port` may be null. */
void call_plans_make(struct call_plan plans[SYSTEMVIEW_FIRST_MODULE],
                     const struct systemview_port *port, struct trc_names *names);

static inline bool call_plan_fits(const struct call_plan *plan,
                                  const struct systemview_packet *packet)
{
    return plan->rule && packet->count >= plan->least_fields && packet->count <= plan->most_fields;
}

/*
 * For a stream with no description: the port whose table, and no other, fits these packets. The
 * bytes start at a packet.
 */
const struct systemview_port *systemview_port_of_packets(const uint8_t *bytes, size_t length);

#endif

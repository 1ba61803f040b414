/* Ways through a protobuf message that need not be inline. */
#include "base/wire/protobuf.h"

bool wire_find(struct wire *wire, uint32_t id, struct proto_field *field)
{
    while (wire_next(wire, field)) {
        if (field->id == id)
            return true;
    }
    return false;
}

void wire_gather(struct wire wire, struct proto_field *fields, size_t count)
{
    memset(fields, 0, count * sizeof *fields);
    for (struct proto_field field; wire_next(&wire, &field);) {
        if (field.id < count)
            fields[field.id] = field;
    }
}

bool wire_next_number(struct wire_numbers *numbers, uint64_t *value)
{
    struct wire *packed = &numbers->packed;
    while (packed->at == packed->end) {
        struct proto_field field;
        if (!wire_find(&numbers->message, numbers->id, &field))
            return false;
        if (field.type != WIRE_BYTES) {
            *value = field.number;
            return true;
        }
        *packed = wire_within(numbers->message, field);
    }
    if (numbers->type == WIRE_VARINT ? wire_varint(packed, value) : wire_fixed(packed, 8, value))
        return true;
    *packed->broken = true;
    return false;
}

/* Protobuf's wire format, read in place. */
#ifndef TRC_BASE_WIRE_PROTOBUF_H
#define TRC_BASE_WIRE_PROTOBUF_H

#include "base/cursor.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
enum { WIRE_MAX_VARINT = 10 };

/* What is left of a message. A fault in it, or in any message within it, sets `*broken`. */
struct wire {
    const uint8_t *at, *end;
    bool *broken;
};

/* What does not apply is 0, so a field of an unexpected type reads as zero, or as empty. */
struct proto_field {
    uint32_t id; /* 0 when the field is absent */
    enum wire_type type;
    uint64_t number;
    const uint8_t *bytes;
    size_t length;
};

static ALWAYS_INLINE struct wire wire_over(const uint8_t *bytes, size_t length, bool *broken)
{
    return (struct wire){bytes, length ? bytes + length : bytes, broken};
}

/* The message that a field of `outer` holds. */
static ALWAYS_INLINE struct wire wire_within(struct wire outer, struct proto_field field)
{
    return wire_over(field.bytes, field.length, outer.broken);
}

static ALWAYS_INLINE bool wire_varint(struct wire *wire, uint64_t *value)
{
    if (LIKELY(wire->at != wire->end && *wire->at < 0x80)) {
        *value = *wire->at++;
        return true;
    }
    *value = 0;
    for (unsigned shift = 0; wire->at != wire->end && shift < 64; shift += 7) {
        uint8_t byte = *wire->at++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static ALWAYS_INLINE bool wire_fixed(struct wire *wire, size_t size, uint64_t *value)
{
    if ((size_t)(wire->end - wire->at) < size)
        return false;
    *value = load_number(wire->at, size, false);
    wire->at += size;
    return true;
}

/* A field's tag and its number. For WIRE_BYTES that is the length, and the bytes are not taken. */
static ALWAYS_INLINE bool wire_field_head(struct wire *wire, struct proto_field *field)
{
    uint64_t tag;
    if (!wire_varint(wire, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    *field = (struct proto_field){(uint32_t)tag >> 3, (enum wire_type)(tag & 7)};
    if (LIKELY(field->type == WIRE_VARINT || field->type == WIRE_BYTES))
        return wire_varint(wire, &field->number);
    if (field->type == WIRE_FIXED64)
        return wire_fixed(wire, 8, &field->number);
    return field->type == WIRE_FIXED32 && wire_fixed(wire, 4, &field->number);
}

/* False at the end of the message, and at a fault. */
static ALWAYS_INLINE bool wire_next(struct wire *wire, struct proto_field *field)
{
    if (wire->at == wire->end)
        return false;
    if (LIKELY(wire_field_head(wire, field))) {
        if (field->type != WIRE_BYTES)
            return true;
        if (LIKELY(field->number <= (size_t)(wire->end - wire->at))) {
            field->bytes = wire->at;
            field->length = (size_t)field->number;
            field->number = 0;
            wire->at += field->length;
            return true;
        }
    }
    *wire->broken = true;
    wire->at = wire->end;
    return false;
}

/* The next field with this id. */
bool wire_find(struct wire *wire, uint32_t id, struct proto_field *field);

/* For a message of a few fields: each goes to the index that is its id. */
void wire_gather(struct wire wire, struct proto_field *fields, size_t count);
#define WIRE_GATHER(wire, fields) wire_gather(wire, fields, COUNT_OF(fields))

/* The values of a repeated field, whether or not they are packed. */
struct wire_numbers {
    struct wire message, packed;
    uint32_t id;
    enum wire_type type;
};

static inline struct wire_numbers wire_numbers(struct wire message, uint32_t id,
                                               enum wire_type type)
{
    return (struct wire_numbers){message, {.broken = message.broken}, id, type};
}

bool wire_next_number(struct wire_numbers *numbers, uint64_t *value);

#endif

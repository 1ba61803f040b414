#include "target/types/value.h"

#include <string.h>

#include "base/cursor.h"
#include "target/peek.h"

enum { MAX_UNNAMED_DEPTH = 4 };

struct value value_of_variable(struct target *target, const struct program_variable *variable)
{
    return variable ? value_at(target, variable->type, variable->address) : (struct value){0};
}

struct value value_nth_member(struct value record, const struct type_member *member)
{
    return (struct value){record.target, target_type(record.target, member->type_id),
                          record.address + member->bit_offset / 8,
                          (uint32_t)(member->bit_offset % 8), member->bit_count};
}

static struct value find_member(struct value record, const char *name, size_t length,
                                unsigned depth)
{
    struct program_type *type = type_resolved(record.target, record.type);
    const struct type_member *member = NULL;
    for (size_t i = 0; (member = type_member(record.target, type, i)); i++) {
        if (!strncmp(member->name, name, length) && !member->name[length])
            return value_nth_member(record, member);
        if (*member->name || depth == MAX_UNNAMED_DEPTH)
            continue;
        struct value found = find_member(value_nth_member(record, member), name, length, depth + 1);
        if (found.type)
            return found;
    }
    return (struct value){0};
}

struct value value_member(struct value record, const char *paths)
{
    for (struct value value = record;; paths++) {
        size_t length = strcspn(paths, ".|");
        value = find_member(value, paths, length, 0);
        paths += length;
        if (!*paths || (*paths == '|' && value.type))
            return value;
        if (*paths == '|')
            value = record;
    }
}

uint64_t value_length(struct value value)
{
    return type_length(value.target, value.type);
}

uint64_t value_count(struct value array)
{
    struct program_type *type = type_resolved(array.target, array.type);
    if (!type || type->kind != TRC_TYPE_ARRAY)
        return type != NULL;
    uint64_t step = type_length(array.target, type_inner(array.target, type));
    /* GDB may take the length from a declaration that has none. The first element is there. */
    return step ? MAX(type->length / step, 1) : 0;
}

struct value value_element(struct value array, uint64_t index)
{
    if (index >= value_count(array))
        return (struct value){0};
    struct program_type *type = type_resolved(array.target, array.type);
    if (!type || type->kind != TRC_TYPE_ARRAY)
        return array;
    struct program_type *element = type_inner(array.target, type);
    return value_at(array.target, element,
                    array.address + index * type_length(array.target, element));
}

struct value value_pointee(struct value pointer)
{
    struct program_type *type = type_resolved(pointer.target, pointer.type);
    if (!type || type->kind != TRC_TYPE_POINTER)
        return (struct value){0};
    return value_at(pointer.target, type_inner(pointer.target, type), value_number(pointer));
}

static bool read_bits(struct value value, uint64_t *number)
{
    uint8_t bytes[sizeof *number];
    uint64_t end = (uint64_t)value.bit_offset + value.bit_count;
    size_t length = (size_t)((end + 7) / 8);
    if (length > sizeof bytes || !target_peek(value.target, value.address, bytes, length))
        return false;
    bool big_endian = value.target->big_endian;
    for (size_t i = 0; i < length; i++)
        *number = *number << 8 | bytes[big_endian ? i : length - 1 - i];
    *number >>= big_endian ? 8 * length - end : value.bit_offset;
    *number &= UINT64_MAX >> (64 - value.bit_count);
    return true;
}

bool value_read(struct value value, uint64_t *number)
{
    *number = 0;
    struct program_type *type = type_resolved(value.target, value.type);
    if (!type || !type->length || type->length > sizeof *number ||
        (type->kind != TRC_TYPE_UNSIGNED && type->kind != TRC_TYPE_SIGNED &&
         type->kind != TRC_TYPE_POINTER))
        return false;
    if (!value.bit_count)
        value.bit_count = 8 * (uint32_t)type->length;
    if (!read_bits(value, number))
        return false;
    if (type->kind == TRC_TYPE_SIGNED)
        *number = (uint64_t)sign_extend(*number, value.bit_count);
    return true;
}

uint64_t value_number(struct value value)
{
    uint64_t number = 0;
    value_read(value, &number);
    return number;
}

/*
 * A typed place in the target's memory. A zeroed value is absent, and whatever is taken from an
 * absent one is absent too, so a reader need not test each step.
 */
#ifndef TRC_TARGET_TYPES_VALUE_H
#define TRC_TARGET_TYPES_VALUE_H

#include "target/types/types.h"

struct value {
    struct target *target;
    struct program_type *type; /* as declared; null when absent */
    uint64_t address;
    uint32_t bit_offset, bit_count; /* for a bit-field */
};

static inline struct value value_at(struct target *target, struct program_type *type,
                                    uint64_t address)
{
    return (struct value){.target = target, .type = type, .address = address};
}

/* `variable` may be null. */
struct value value_of_variable(struct target *target, const struct program_variable *variable);

/* By a path such as "base.timeout", or the first there is of several: "pxContainer|pvContainer". */
struct value value_member(struct value record, const char *paths);
struct value value_nth_member(struct value record, const struct type_member *member);

/* Anything but an array counts as an array of one, since options turn some members into arrays. */
uint64_t value_count(struct value array);
struct value value_element(struct value array, uint64_t index);

/* What a pointer points to. The address is not checked. */
struct value value_pointee(struct value pointer);

uint64_t value_length(struct value value);

/* An integer or a pointer, through target_peek(). A signed one is widened with its sign. */
bool value_read(struct value value, uint64_t *number);
/* The same, with 0 for one that is absent or cannot be read. */
uint64_t value_number(struct value value);

static inline uint64_t member_number(struct value record, const char *paths)
{
    return value_number(value_member(record, paths));
}

static inline bool has_member(struct value record, const char *paths)
{
    return value_member(record, paths).type;
}

#endif

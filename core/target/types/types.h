/*
 * The firmware's types and variables, from its debug info. Each is fetched when it is first asked
 * for, and lasts until the target is closed. Whatever takes a type takes null too, and finds
 * nothing.
 */
#ifndef TRC_TARGET_TYPES_TYPES_H
#define TRC_TARGET_TYPES_TYPES_H

#include "target/target.h"

struct type_member {
    const char *name; /* "" for a record whose own members count as its parent's */
    uint64_t bit_offset;
    uint32_t bit_count;
    uint64_t type_id;
};

struct program_type {
    enum trc_type_kind kind;
    const char *name; /* "" if it has none */
    uint64_t length;
    uint64_t id, inner_id;
    bool has_members;
    ARRAY_OF(struct type_member) members;
};

struct program_variable {
    const char *symbol; /* as the linker has it, such as "count.lto_priv.0" */
    const char *name;   /* as the source has it */
    uint64_t address;
    bool is_described; /* the rest, and the name of a C++ variable, wait for target_variable() */
    const char *file;
    struct program_type *type; /* null with no debug info, and for a function's own static */
};

struct program_type *target_type(struct target *target, uint64_t id);
/* The complete structure with this tag, from whichever source file has it. */
struct program_type *target_record(struct target *target, const char *tag);

/* What a typedef names, a pointer points to, or an array holds. */
struct program_type *type_inner(struct target *target, const struct program_type *type);
/* The type behind any typedefs. A record that was only declared gives way to its definition. */
struct program_type *type_resolved(struct target *target, struct program_type *type);
/* In bytes, or 0 if unknown. */
uint64_t type_length(struct target *target, struct program_type *type);
/* By index from 0, of a resolved type; null after the last. */
const struct type_member *type_member(struct target *target, struct program_type *type,
                                      size_t index);

/* The variables that the linker has kept, in order of address. These two read no debug info. */
size_t target_variable_count(struct target *target);
uint64_t target_variable_address(struct target *target, size_t index);
const struct program_variable *target_variable(struct target *target, size_t index);

/*
 * Of several with this name, the one that is declared in a file that matches `files`, a list of
 * patterns for base names. Null if there is none, or if that does not settle it.
 */
const struct program_variable *target_variable_named(struct target *target, const char *name,
                                                     const char *files);
/* The one that holds the address, or if it has no type, starts there. */
const struct program_variable *target_variable_at(struct target *target, uint64_t address);

void target_free_types(struct target *target);

#endif

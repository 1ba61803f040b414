/**
 * @file The firmware's variables and types, as a host gives them from the debug info.
 *
 * A type is known by a number of the host's choosing, other than 0, that holds for one command.
 * Qualifiers are left out. Strings must stay valid until the next callback.
 */
#ifndef TRC_TYPES_H
#define TRC_TYPES_H

#include <stddef.h>
#include <stdint.h>

enum trc_type_kind {
    TRC_TYPE_OTHER = 0,
    TRC_TYPE_UNSIGNED = 1, /**< Also an enumeration or a boolean. */
    TRC_TYPE_SIGNED = 2,
    TRC_TYPE_POINTER = 3,
    TRC_TYPE_ARRAY = 4,
    TRC_TYPE_RECORD = 5, /**< A structure, a class or a union. */
    TRC_TYPE_TYPEDEF = 6
};

struct trc_type {
    size_t size;
    int kind;         /**< An enum trc_type_kind. */
    const char *name; /**< A typedef's name or a record's tag, or null. */
    uint64_t length;  /**< In bytes, or 0 when unknown, as for a record that is only declared. */
    uint64_t inner;   /**< The type that it names, points to or is an array of; 0 for void. */
};

struct trc_member {
    size_t size;
    const char *name; /**< Null for a base class, or for a structure or a union with no name. */
    uint64_t type;
    uint64_t bit_offset; /**< From the record's first bit, which is the top one if big-endian. */
    uint32_t bit_count;  /**< 0 unless it is a bit-field. */
};

struct trc_variable {
    size_t size;
    const char *name; /**< As in the source. */
    const char *file; /**< Where it is declared, or null. */
    uint64_t type;
};

#endif

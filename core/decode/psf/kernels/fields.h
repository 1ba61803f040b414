/* Reading the `fields` of a rule. */
#ifndef TRC_DECODE_PSF_FIELDS_H
#define TRC_DECODE_PSF_FIELDS_H

#include "decode/trace_info.h"

enum field_type {
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_NEGATED,
    FIELD_ADDRESS,
    FIELD_BOOL,
    FIELD_NAME,   /* the handle of another object */
    FIELD_OBJECT, /* the object acted on */
    FIELD_HANDLE, /* the same, when that may be a string or a state, which `trc info` leaves out */
    FIELD_SKIPPED,
    FIELD_GAP,
    FIELD_FLAG
};

struct psf_field {
    enum field_type type;
    enum object_class object_class;
    const char *key;
    size_t key_length;
    bool is_optional;
};

/* Reads the field at `*fields`, which may be null, and moves past it. False at the end. */
bool fields_next(const char **fields, struct psf_field *field);

/* How many words the fields take. An open list takes any number more. */
struct field_counts {
    unsigned least, most;
    bool is_open;
};

struct field_counts fields_count(const char *fields);

#endif

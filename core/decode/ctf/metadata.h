/* What a CTF metadata file says of the records: the part of TSDL that Zephyr uses. */
#ifndef TRC_DECODE_CTF_METADATA_H
#define TRC_DECODE_CTF_METADATA_H

#include "base/names.h"

#define CTF_MAX_METADATA_SIZE (4 * MIB)
enum { CTF_MAX_ID = 0xFFFF, CTF_MAX_RECORD_SIZE = 1024, CTF_MAX_FIELDS = 64, CTF_MAX_NAME = 64 };

enum ctf_field_type {
    CTF_UNREADABLE, /* of a size that varies or is no whole bytes, or made of other fields */
    CTF_UNSIGNED,
    CTF_SIGNED,
    CTF_REAL,
    CTF_TEXT,
    CTF_ARRAY /* of numbers, which is passed over */
};

struct ctf_field {
    trc_name name;
    uint16_t at, size;               /* in bytes, from the start of its structure */
    uint8_t type;                    /* an enum ctf_field_type */
    bool has_byte_order, big_endian; /* without its own, it is given the trace's */
};

/* A structure: `count` of the metadata's fields, from `first` on. */
struct ctf_layout {
    uint32_t first, count;
    uint32_t size;
    trc_name unreadable; /* the first field that makes the size unknown, if any */
};

struct ctf_event_type {
    trc_name name;
    uint32_t id;
    struct ctf_layout layout;
};

struct ctf_metadata {
    bool big_endian;
    uint64_t frequency; /* 0 if it declares no clock */
    struct ctf_layout header;
    ARRAY_OF(struct ctf_event_type) events;
    ARRAY_OF(struct ctf_field) fields;
};

/* Fails the job if the file is no metadata, or is for another kind of CTF. Free it in any case. */
bool ctf_metadata_load(struct ctf_metadata *metadata, struct trc_names *names, const char *path);
void ctf_metadata_free(struct ctf_metadata *metadata);

/* The structure's field of this name, or null. */
const struct ctf_field *ctf_field_named(const struct ctf_metadata *metadata,
                                        const struct trc_names *names, struct ctf_layout layout,
                                        const char *name);

#endif

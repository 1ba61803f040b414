/* The types of TSDL: what each declares, and the names that they are given. */
#ifndef TRC_DECODE_CTF_TYPES_H
#define TRC_DECODE_CTF_TYPES_H

#include "base/id_map.h"
#include "decode/ctf/metadata.h"
#include "decode/ctf/tokens.h"

struct tsdl_type {
    enum ctf_field_type type;
    uint16_t size;
    bool has_byte_order, big_endian;
    bool is_structure;
    struct ctf_layout layout;
};

struct tsdl_parser {
    struct tsdl_reader reader;
    struct trc_names *names;
    struct ctf_metadata *metadata;
    ARRAY_OF(struct tsdl_type) types;
    struct id_map type_numbers; /* by name, counted from 1 */
    unsigned depth;
};

/* Reads a type: one that is spelled out, which may also give it a tag, or the name of one. */
struct tsdl_type tsdl_read_type(struct tsdl_parser *parser);

/* Reads what follows "typealias" or "typedef", up to the semicolon. */
void tsdl_read_alias(struct tsdl_parser *parser);
void tsdl_read_typedef(struct tsdl_parser *parser);

/* Reads "= VALUE;", and returns the value's first token. */
struct tsdl_token tsdl_read_value(struct tsdl_reader *reader);

static inline bool tsdl_is_big_endian(struct tsdl_token order)
{
    return tsdl_token_is(order, "be") || tsdl_token_is(order, "network");
}

#endif

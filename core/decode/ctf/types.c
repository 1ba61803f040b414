#include "decode/ctf/types.h"

#include <string.h>

enum { MAX_DEPTH = 16, MAX_TYPE_NAME = 128 };

/* As in C, a structure's tag and an alias may be the same word. */
enum tsdl_scope { SCOPE_OF_ALIASES, SCOPE_OF_TAGS };

static uint64_t key_of(struct tsdl_parser *parser, enum tsdl_scope scope, const char *name,
                       size_t length)
{
    return (uint64_t)scope << 32 | names_add(parser->names, name, length);
}

static void define(struct tsdl_parser *parser, uint64_t key, struct tsdl_type type)
{
    struct tsdl_type *kept = ARRAY_PUSH(parser->reader.job, &parser->types);
    if (!kept)
        return;
    *kept = type;
    id_map_set(parser->reader.job, &parser->type_numbers, key, (uint32_t)parser->types.count);
}

/* A type that was never declared is a fault only in a record that needs it. */
static struct tsdl_type look_up(const struct tsdl_parser *parser, uint64_t key)
{
    uint32_t number = id_map_get(&parser->type_numbers, key);
    return number ? parser->types.items[number - 1] : (struct tsdl_type){0};
}

static bool another_word_follows(struct tsdl_reader reader)
{
    tsdl_take(&reader);
    return reader.token.type == TSDL_WORD;
}

/* A name may be several words, as "unsigned long" is. Before a field, the last word is not its. */
static uint64_t read_alias_name(struct tsdl_parser *parser, bool field_follows)
{
    struct tsdl_reader *reader = &parser->reader;
    char name[MAX_TYPE_NAME];
    size_t length = 0;
    do {
        if (reader->token.type != TSDL_WORD || reader->token.length >= sizeof name - length)
            return tsdl_fail(reader, "the name of a type");
        struct tsdl_token word = tsdl_take(reader);
        memcpy(name + length, word.text, word.length);
        length += word.length;
        name[length++] = ' ';
    } while (reader->token.type == TSDL_WORD && (!field_follows || another_word_follows(*reader)));
    return key_of(parser, SCOPE_OF_ALIASES, name, length - 1);
}

struct tsdl_token tsdl_read_value(struct tsdl_reader *reader)
{
    tsdl_expect(reader, "=");
    if (!tsdl_accept(reader, "-"))
        tsdl_accept(reader, "+");
    if (reader->token.type == TSDL_MARK || reader->token.type == TSDL_END)
        tsdl_fail(reader, "a value");
    struct tsdl_token value = tsdl_take(reader);
    tsdl_expect(reader, ";");
    return value;
}

static struct tsdl_type read_number_type(struct tsdl_reader *reader, enum ctf_field_type kind)
{
    struct tsdl_type type = {kind};
    uint64_t bits = 0, alignment = 8;
    bool is_text = false;
    tsdl_expect(reader, "{");
    while (tsdl_in_block(reader)) {
        struct tsdl_token key = tsdl_take(reader), value = tsdl_read_value(reader);
        if (tsdl_token_is(key, "size") || tsdl_token_is(key, "exp_dig") ||
            tsdl_token_is(key, "mant_dig")) {
            bits += MIN(value.number, UINT16_MAX);
        } else if (tsdl_token_is(key, "align")) {
            alignment = value.number;
        } else if (tsdl_token_is(key, "signed")) {
            if (value.number || tsdl_token_is(value, "true") || tsdl_token_is(value, "TRUE"))
                type.type = CTF_SIGNED;
        } else if (tsdl_token_is(key, "encoding")) {
            is_text = !tsdl_token_is(value, "none");
        } else if (tsdl_token_is(key, "byte_order")) {
            type.has_byte_order = !tsdl_token_is(value, "native");
            type.big_endian = tsdl_is_big_endian(value);
        }
    }
    bool is_whole = bits == 32 || bits == 64 || (kind != CTF_REAL && (bits == 8 || bits == 16));
    if (!is_whole || alignment > 8)
        return (struct tsdl_type){0};
    type.size = (uint16_t)(bits / 8);
    if (is_text && bits == 8)
        type.type = CTF_TEXT;
    return type;
}

/* Reads the "[20]" that may follow a name. */
static struct tsdl_type read_dimensions(struct tsdl_reader *reader, struct tsdl_type type)
{
    while (tsdl_accept(reader, "[")) {
        struct tsdl_token count = tsdl_take(reader);
        tsdl_expect(reader, "]");
        if (count.type != TSDL_NUMBER || count.number > CTF_MAX_RECORD_SIZE ||
            count.number * type.size > CTF_MAX_RECORD_SIZE || type.type == CTF_UNREADABLE)
            type = (struct tsdl_type){0};
        else
            type = (struct tsdl_type){type.type == CTF_TEXT ? CTF_TEXT : CTF_ARRAY,
                                      (uint16_t)(count.number * type.size)};
    }
    return type;
}

static void read_field(struct tsdl_parser *parser, struct ctf_layout *layout, struct tsdl_type type)
{
    struct tsdl_reader *reader = &parser->reader;
    struct ctf_metadata *metadata = parser->metadata;
    if (reader->token.type != TSDL_WORD)
        tsdl_fail(reader, "the name of a field");
    struct tsdl_token word = tsdl_take(reader);
    trc_name name = names_add(parser->names, word.text, MIN(word.length, CTF_MAX_NAME));
    type = read_dimensions(reader, type);
    if (layout->unreadable)
        return;
    if (type.type == CTF_UNREADABLE || layout->count == CTF_MAX_FIELDS ||
        layout->size + type.size > CTF_MAX_RECORD_SIZE) {
        layout->unreadable = name;
        return;
    }
    struct ctf_field *field = ARRAY_PUSH(reader->job, &metadata->fields);
    if (!field)
        return;
    *field = (struct ctf_field){
        name,           (uint16_t)layout->size, type.size, (uint8_t)type.type, type.has_byte_order,
        type.big_endian};
    layout->count++;
    layout->size += type.size;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */
static struct tsdl_type read_structure(struct tsdl_parser *parser)
{
    struct tsdl_reader *reader = &parser->reader;
    struct ctf_layout layout = {.first = (uint32_t)parser->metadata->fields.count};
    while (tsdl_in_block(reader)) {
        struct tsdl_type type = tsdl_read_type(parser);
        do
            read_field(parser, &layout, type);
        while (tsdl_accept(reader, ","));
        tsdl_expect(reader, ";");
    }
    if (tsdl_accept(reader, "align")) {
        tsdl_expect(reader, "(");
        if (tsdl_take(reader).number > 8 && !layout.unreadable)
            layout.unreadable = names_add_string(parser->names, "align");
        tsdl_expect(reader, ")");
    }
    return (struct tsdl_type){.is_structure = true, .layout = layout};
}

/* What follows "struct", "enum" or "variant". An enumeration is read as the number that it is. */
static struct tsdl_type read_tagged_type(struct tsdl_parser *parser, bool is_structure)
{
    struct tsdl_reader *reader = &parser->reader;
    struct tsdl_token tag = {0};
    if (reader->token.type == TSDL_WORD)
        tag = tsdl_take(reader);
    uint64_t key = key_of(parser, SCOPE_OF_TAGS, tag.text, tag.length);
    struct tsdl_type type = {0};
    if (tsdl_accept(reader, "<")) {
        tsdl_take(reader);
        tsdl_expect(reader, ">");
    } else if (tsdl_accept(reader, ":")) {
        type = tsdl_read_type(parser);
    }
    if (!tsdl_accept(reader, "{"))
        return look_up(parser, key);
    if (is_structure)
        type = read_structure(parser);
    else
        tsdl_skip_block(reader);
    if (tag.length)
        define(parser, key, type);
    return type;
}

struct tsdl_type tsdl_read_type(struct tsdl_parser *parser)
{
    struct tsdl_reader *reader = &parser->reader;
    struct tsdl_type type = {0};
    if (++parser->depth > MAX_DEPTH)
        tsdl_fail(reader, "a type that is nested less deeply");
    else if (tsdl_accept(reader, "integer"))
        type = read_number_type(reader, CTF_UNSIGNED);
    else if (tsdl_accept(reader, "floating_point"))
        type = read_number_type(reader, CTF_REAL);
    else if (tsdl_accept(reader, "struct"))
        type = read_tagged_type(parser, true);
    else if (tsdl_accept(reader, "enum") || tsdl_accept(reader, "variant"))
        type = read_tagged_type(parser, false);
    else if (!tsdl_accept(reader, "string"))
        type = look_up(parser, read_alias_name(parser, true));
    else if (tsdl_accept(reader, "{"))
        tsdl_skip_block(reader);
    parser->depth--;
    return type;
}
/* NOLINTEND(misc-no-recursion) */

void tsdl_read_alias(struct tsdl_parser *parser)
{
    struct tsdl_type type = read_dimensions(&parser->reader, tsdl_read_type(parser));
    tsdl_expect(&parser->reader, ":=");
    define(parser, read_alias_name(parser, false), type);
}

void tsdl_read_typedef(struct tsdl_parser *parser)
{
    struct tsdl_type type = tsdl_read_type(parser);
    uint64_t key = read_alias_name(parser, false);
    define(parser, key, read_dimensions(&parser->reader, type));
}

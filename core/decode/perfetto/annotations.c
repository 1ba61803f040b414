/* Flattens annotations, in both of the forms that they may nest in. */
#include "decode/perfetto/annotations.h"

#include <stdio.h>

enum { MAX_KEY_LENGTH = 255 };

/* The type of the value that each field holds. */
static const enum trc_arg_type annotation_types[ANNOTATION_FIELDS] = {
    [ANNOTATION_BOOL] = TRC_ARG_BOOL,     [ANNOTATION_UNSIGNED] = TRC_ARG_UNSIGNED,
    [ANNOTATION_SIGNED] = TRC_ARG_SIGNED, [ANNOTATION_REAL] = TRC_ARG_REAL,
    [ANNOTATION_STRING] = TRC_ARG_TEXT,   [ANNOTATION_POINTER] = TRC_ARG_ADDRESS,
    [ANNOTATION_JSON] = TRC_ARG_TEXT,     [ANNOTATION_STRING_IID] = TRC_ARG_NAME,
};

static const enum trc_arg_type nested_types[NESTED_FIELDS] = {
    [NESTED_SIGNED] = TRC_ARG_SIGNED,
    [NESTED_REAL] = TRC_ARG_REAL,
    [NESTED_BOOL] = TRC_ARG_BOOL,
    [NESTED_STRING] = TRC_ARG_TEXT,
};

struct flattener {
    struct importer *import;
    const struct sequence *sequence;
    struct trc_event *event;
    char key[MAX_KEY_LENGTH + 1];
};

/* How much of the flattener's key leads to a value. */
struct path {
    size_t length;
    unsigned depth;
};

static struct path extend(struct flattener *flat, struct path path, const void *text, size_t length)
{
    length = MIN(length, MAX_KEY_LENGTH - path.length);
    if (length)
        memcpy(flat->key + path.length, text, length);
    return (struct path){path.length + length, path.depth};
}

static struct path to_member(struct flattener *flat, struct path path, const void *name,
                             size_t length)
{
    path = extend(flat, path, ".", path.depth > 0);
    path.depth++;
    return extend(flat, path, name, length);
}

static struct path to_element(struct flattener *flat, struct path path, unsigned index)
{
    char text[16];
    path.depth++;
    return extend(flat, path, text, (size_t)snprintf(text, sizeof text, "[%u]", index));
}

static bool has_room(const struct flattener *flat, struct path path)
{
    return path.depth <= ANNOTATION_MAX_DEPTH && flat->event->arg_count < EVENT_MAX_ARGS;
}

static void add_value(struct flattener *flat, struct path path, enum trc_arg_type type,
                      struct proto_field value)
{
    struct trace *trace = flat->import->trace;
    trc_name key = names_add(&trace->names, flat->key, path.length);
    key = import_free_key(flat->import, flat->event, key);
    if (type == TRC_ARG_NAME)
        value.number = sequence_interned(flat->sequence, INTERNED_ANNOTATION_STRINGS, value.number);
    else if (type == TRC_ARG_BOOL)
        value.number = value.number != 0;
    if (type == TRC_ARG_TEXT)
        event_add_text(trace, flat->event, key, value.length ? (const void *)value.bytes : "",
                       value.length);
    else
        event_add(trace, flat->event, key, type, value.number);
}

static void add_nested(struct flattener *flat, struct path path, struct wire message)
{
    struct wire keys = message;
    unsigned index = 0;
    for (struct proto_field field, key; has_room(flat, path) && wire_next(&message, &field);) {
        struct wire inner = wire_within(message, field);
        if (field.id == NESTED_VALUES && wire_find(&keys, NESTED_KEYS, &key))
            add_nested(flat, to_member(flat, path, key.bytes, key.length), inner);
        else if (field.id == NESTED_ELEMENTS)
            add_nested(flat, to_element(flat, path, index++), inner);
        else if (field.id < NESTED_FIELDS && nested_types[field.id])
            add_value(flat, path, nested_types[field.id], field);
    }
}

static trc_name name_of(struct importer *import, const struct sequence *sequence,
                        struct wire annotation)
{
    for (struct proto_field field; wire_next(&annotation, &field);) {
        if (field.id == ANNOTATION_NAME)
            return field_name(import, field);
        if (field.id == ANNOTATION_NAME_IID)
            return sequence_interned(sequence, INTERNED_ANNOTATION_NAMES, field.number);
    }
    return TRC_NO_NAME;
}

static struct path to_named(struct flattener *flat, struct path path, struct wire annotation)
{
    trc_name id = name_of(flat->import, flat->sequence, annotation);
    const struct name *name = names_get(&flat->import->trace->names, id);
    return to_member(flat, path, name->text, name->length);
}

static void add_annotation(struct flattener *flat, struct path path, struct wire message)
{
    unsigned index = 0;
    for (struct proto_field field; has_room(flat, path) && wire_next(&message, &field);) {
        struct wire inner = wire_within(message, field);
        if (field.id == ANNOTATION_ENTRIES)
            add_annotation(flat, to_named(flat, path, inner), inner);
        else if (field.id == ANNOTATION_ELEMENTS)
            add_annotation(flat, to_element(flat, path, index++), inner);
        else if (field.id == ANNOTATION_NESTED)
            add_nested(flat, path, inner);
        else if (field.id < ANNOTATION_FIELDS && annotation_types[field.id])
            add_value(flat, path, annotation_types[field.id], field);
    }
}

void add_annotations(struct importer *import, const struct sequence *sequence,
                     struct trc_event *event, struct wire track_event)
{
    /* Not every command looks in here, and all must find the same damage. */
    bool ignored = false;
    track_event.broken = &ignored;
    struct flattener flat = {import, sequence, event};
    for (struct proto_field field; wire_find(&track_event, EVENT_ANNOTATIONS, &field);) {
        struct wire annotation = wire_within(track_event, field);
        add_annotation(&flat, to_named(&flat, (struct path){0}, annotation), annotation);
    }
}

bool next_plain_annotation(struct importer *import, const struct sequence *sequence,
                           struct wire *track_event, struct trc_arg *arg, struct proto_field *value)
{
    for (struct proto_field field; wire_find(track_event, EVENT_ANNOTATIONS, &field);) {
        struct wire annotation = wire_within(*track_event, field), rest = annotation;
        while (wire_next(&rest, value)) {
            if (value->id < ANNOTATION_FIELDS && annotation_types[value->id]) {
                *arg = (struct trc_arg){name_of(import, sequence, annotation),
                                        annotation_types[value->id],
                                        {value->number}};
                return true;
            }
        }
    }
    return false;
}

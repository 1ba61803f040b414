#include "decode/ctf/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "base/cursor.h"
#include "base/files.h"
#include "decode/ctf/types.h"

struct metadata_parser {
    struct tsdl_parser tsdl;
    struct ctf_event_type event; /* the one being read */
    bool has_header, has_packets, has_contexts;
    unsigned streams;
    const char *tracer; /* which wrote it, if it says so and we know the name */
};

static bool refuse(struct job *job, const char *path, const char *what)
{
    return job_fail(job, TRC_BAD_INPUT,
                    "%s describes %s, which is not supported: trc reads only the CTF of Zephyr's "
                    "tracing subsystem. babeltrace2 may read it",
                    path, what);
}

static void take_type(struct metadata_parser *parser, struct tsdl_token key, struct tsdl_type type)
{
    struct ctf_layout layout = type.layout;
    if (!type.is_structure)
        layout.unreadable = names_add(parser->tsdl.names, key.text, MIN(key.length, CTF_MAX_NAME));
    bool takes_room = layout.size || layout.unreadable;
    if (tsdl_token_is(key, "fields")) {
        parser->event.layout = layout;
    } else if (tsdl_token_is(key, "event.header")) {
        parser->tsdl.metadata->header = layout;
        parser->has_header = true;
    } else if (tsdl_token_is(key, "packet.header") || tsdl_token_is(key, "packet.context")) {
        parser->has_packets |= takes_room;
    } else {
        parser->has_contexts |= takes_room;
    }
}

static void take_value(struct metadata_parser *parser, struct tsdl_token key,
                       struct tsdl_token value)
{
    if (tsdl_token_is(key, "name"))
        parser->event.name =
            names_add(parser->tsdl.names, value.text, MIN(value.length, CTF_MAX_NAME));
    else if (tsdl_token_is(key, "id"))
        parser->event.id =
            value.type == TSDL_NUMBER ? (uint32_t)MIN(value.number, UINT32_MAX) : UINT32_MAX;
    else if (tsdl_token_is(key, "byte_order"))
        parser->tsdl.metadata->big_endian = tsdl_is_big_endian(value);
    else if (tsdl_token_is(key, "freq"))
        parser->tsdl.metadata->frequency = value.number;
    else if (tsdl_token_is(key, "tracer_name") && value.length >= 5 &&
             !memcmp(value.text, "lttng", 5))
        parser->tracer = "LTTng's CTF, in packets";
    else if (tsdl_token_is(key, "tracer_name") && tsdl_token_is(value, "barectf"))
        parser->tracer = "barectf's CTF, in packets";
}

static bool read_definition(struct tsdl_parser *tsdl)
{
    if (tsdl_accept(&tsdl->reader, "typealias"))
        tsdl_read_alias(tsdl);
    else if (tsdl_accept(&tsdl->reader, "typedef"))
        tsdl_read_typedef(tsdl);
    else if (tsdl_token_is(tsdl->reader.token, "struct") ||
             tsdl_token_is(tsdl->reader.token, "enum") ||
             tsdl_token_is(tsdl->reader.token, "variant"))
        tsdl_read_type(tsdl);
    else
        return false;
    tsdl_expect(&tsdl->reader, ";");
    return true;
}

/* The keys of the different blocks do not clash, so all are read alike. */
static void read_block(struct metadata_parser *parser)
{
    struct tsdl_reader *reader = &parser->tsdl.reader;
    parser->event = (struct ctf_event_type){0};
    tsdl_expect(reader, "{");
    while (tsdl_in_block(reader)) {
        if (read_definition(&parser->tsdl))
            continue;
        struct tsdl_token key = tsdl_take(reader);
        if (tsdl_accept(reader, ":=")) {
            take_type(parser, key, tsdl_read_type(&parser->tsdl));
            tsdl_expect(reader, ";");
        } else {
            take_value(parser, key, tsdl_read_value(reader));
        }
    }
    tsdl_expect(reader, ";");
}

static void read_declarations(struct metadata_parser *parser)
{
    struct tsdl_reader *reader = &parser->tsdl.reader;
    while (reader->token.type != TSDL_END) {
        if (tsdl_accept(reader, "event")) {
            read_block(parser);
            struct ctf_event_type *event = ARRAY_PUSH(reader->job, &parser->tsdl.metadata->events);
            if (event)
                *event = parser->event;
        } else if (tsdl_accept(reader, "stream")) {
            parser->streams++;
            read_block(parser);
        } else if (tsdl_accept(reader, "trace") || tsdl_accept(reader, "env") ||
                   tsdl_accept(reader, "clock") || tsdl_accept(reader, "callsite")) {
            read_block(parser);
        } else if (!read_definition(&parser->tsdl) && !tsdl_accept(reader, ";")) {
            tsdl_fail(reader, "a declaration such as 'event'");
        }
    }
}

static bool is_of_instrumentation(const struct ctf_metadata *metadata,
                                  const struct trc_names *names)
{
    static const char prefix[] = "func_entry";
    for (size_t i = 0; i < metadata->events.count; i++) {
        if (!strncmp(names_label(names, metadata->events.items[i].name), prefix, strlen(prefix)))
            return !ctf_field_named(metadata, names, metadata->header, "timestamp");
    }
    return false;
}

static bool check_dialect(const struct metadata_parser *parser)
{
    const struct ctf_metadata *metadata = parser->tsdl.metadata;
    struct job *job = parser->tsdl.reader.job;
    const char *path = parser->tsdl.reader.path;
    const struct ctf_field *id =
        ctf_field_named(metadata, parser->tsdl.names, metadata->header, "id");
    if (parser->has_packets)
        return refuse(job, path,
                      parser->tracer ? parser->tracer : "CTF in packets, as LTTng writes it");
    if (is_of_instrumentation(metadata, parser->tsdl.names))
        return refuse(job, path, "the CTF of Zephyr's instrumentation subsystem");
    if (parser->has_contexts || parser->streams > 1)
        return refuse(job, path, "CTF with contexts or several kinds of stream");
    if (!parser->has_header || !metadata->events.count)
        return job_fail(
            job, TRC_BAD_INPUT,
            "%s declares no %s. Give the whole of subsys/tracing/ctf/tsdl/metadata from "
            "the firmware's Zephyr tree, with any events of your own after it",
            path, parser->has_header ? "events" : "event header");
    if (metadata->header.unreadable || !id || id->type != CTF_UNSIGNED)
        return refuse(job, path, "CTF with an event header that is not a plain time and id");
    return true;
}

/* These are told by their first bytes, since they are no TSDL text. */
static bool check_encoding(struct job *job, const char *path, const struct bytes *file)
{
    enum { PACKET_MAGIC = 0x75D11D57, JSON_SEPARATOR = 0x1E };
    if (file->count < 4)
        return true;
    if (load_u32(file->items, false) == PACKET_MAGIC || load_u32(file->items, true) == PACKET_MAGIC)
        return refuse(job, path, "CTF in packets, as LTTng writes it");
    if (file->items[0] == JSON_SEPARATOR)
        return refuse(job, path, "CTF 2");
    if (memchr(file->items, '\0', 4))
        return job_fail(job, TRC_BAD_INPUT,
                        "%s is not plain text. If it is UTF-16, as PowerShell's > writes, copy the "
                        "metadata file again or save it as UTF-8",
                        path);
    return true;
}

bool ctf_metadata_load(struct ctf_metadata *metadata, struct trc_names *names, const char *path)
{
    struct job *job = names->job;
    struct bytes file = {0};
    struct metadata_parser parser = {.tsdl = {.names = names, .metadata = metadata}};
    *metadata = (struct ctf_metadata){0};
    if (file_read_whole(job, path, CTF_MAX_METADATA_SIZE, &file) &&
        check_encoding(job, path, &file)) {
        tsdl_open(&parser.tsdl.reader, job, path, file.count ? (const char *)file.items : "",
                  file.count);
        read_declarations(&parser);
    }
    for (size_t i = 0; i < metadata->fields.count; i++) {
        if (!metadata->fields.items[i].has_byte_order)
            metadata->fields.items[i].big_endian = metadata->big_endian;
    }
    free(parser.tsdl.types.items);
    id_map_free(&parser.tsdl.type_numbers);
    free(file.items);
    return job_ok(job) && check_dialect(&parser);
}

void ctf_metadata_free(struct ctf_metadata *metadata)
{
    free(metadata->events.items);
    free(metadata->fields.items);
}

const struct ctf_field *ctf_field_named(const struct ctf_metadata *metadata,
                                        const struct trc_names *names, struct ctf_layout layout,
                                        const char *name)
{
    for (size_t i = layout.first; i < layout.first + layout.count; i++) {
        if (!strcmp(names_label(names, metadata->fields.items[i].name), name))
            return &metadata->fields.items[i];
    }
    return NULL;
}

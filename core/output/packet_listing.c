/* A packet is its offset, its type and its fields. */
#include "output/packet_listing.h"

#include <stdlib.h>

#include "base/escape.h"
#include "output/event_text.h"
#include "output/json.h"

enum {
    OFFSET_WIDTH = 8,
    TYPE_WIDTH = 16,
    /* A name up to this long is copied in one move, with whatever follows it in its arena. */
    SHORT_NAME = ARENA_SLACK,
    LONGEST_WORD = 64,
    PART_ROOM = 2 * (LONGEST_WORD + DIGITS_ROOM),
};

struct packet_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    uint64_t hundreds;
    size_t offset_width;
    char offset_text[DIGITS_ROOM];
    /* For the one CSV cell that holds all of a packet's fields. */
    struct bytes cell;
    struct writer cell_writer;
    char message[MESSAGE_MAX_LENGTH];
};

static struct packet_listing *listing_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct packet_listing, sink);
}

static NEVER_INLINE char *put_long_word(char *to, const char *text, size_t length)
{
    length = MIN(length, LONGEST_WORD);
    return (char *)memcpy(to, text, length) + length;
}

/* Types and keys are plain words: our own, or those of a CTF metadata file. */
static ALWAYS_INLINE char *put_word(char *to, const struct name *word)
{
    size_t length = word->length;
    if (UNLIKELY(length > SHORT_NAME))
        return put_long_word(to, word->text, length);
    memcpy(to, word->text, SHORT_NAME);
    return to + length;
}

static NEVER_INLINE void write_other_value(struct writer *out, const struct trc_names *names,
                                           const struct trc_arg *arg)
{
    const char *quote = arg->type == TRC_ARG_TEXT ? "\"" : "";
    write_string(out, quote);
    write_arg_value(out, names, arg);
    write_string(out, quote);
}

/* Writes at `to`, which has PART_ROOM, and returns the end, which has as much again. */
static ALWAYS_INLINE char *put_field(struct writer *out, char *to, const struct trc_names *names,
                                     const struct trc_arg *arg)
{
    uint64_t number = arg->value.number;
    uint32_t type = arg->type;
    struct name key = *names_get(names, arg->key);
    *to++ = ' ';
    to = put_word(to, &key);
    *to++ = '=';
    if (type == TRC_ARG_UNSIGNED && number < 10) {
        *to++ = (char)('0' + number);
    } else if (type == TRC_ARG_UNSIGNED) {
        to = digits_unsigned(to, number);
    } else if (type == TRC_ARG_ADDRESS) {
        *to++ = '0';
        *to++ = 'x';
        to = digits_hex(to, number, number > UINT16_MAX ? 8 : 2);
    } else {
        writer_advance(out, to);
        write_other_value(out, names, arg);
        return writer_room(out, PART_ROOM);
    }
    if (LIKELY(out->end - to >= PART_ROOM))
        return to;
    writer_advance(out, to);
    return writer_room(out, PART_ROOM);
}

/* Offsets rise slowly, so all but their last two digits are kept from one packet to the next. */
static ALWAYS_INLINE char *put_offset(struct packet_listing *listing, char *to, uint64_t offset)
{
    if (UNLIKELY(offset - listing->hundreds >= 100 || offset < 100)) {
        listing->hundreds = offset - offset % 100;
        char digits[DIGITS_ROOM];
        size_t length = (size_t)(digits_unsigned(digits, offset) - digits);
        listing->offset_width = MAX(length, OFFSET_WIDTH);
        memset(listing->offset_text, ' ', sizeof listing->offset_text);
        memcpy(listing->offset_text + listing->offset_width - length, digits, length);
    }
    unsigned rest = (unsigned)(offset - listing->hundreds);
    memcpy(to, listing->offset_text, sizeof listing->offset_text);
    to += listing->offset_width;
    to[-2] = offset < 10 ? ' ' : (char)('0' + rest / 10);
    to[-1] = (char)('0' + rest % 10);
    return to + 2;
}

static size_t format_message(struct packet_listing *listing, const struct trc_event *packet)
{
    return packet->message
               ? message_format(packet->message, &listing->trace->names, listing->message)
               : 0;
}

static void consume_as_text(struct sink *sink, const struct trc_event *packets, size_t count)
{
    struct packet_listing *listing = listing_of(sink);
    const struct trc_names *names = &listing->trace->names;
    struct writer *out = listing->out;
    for (const struct trc_event *packet = packets; packet < packets + count; packet++) {
        char *type = put_offset(listing, writer_room(out, 2 * PART_ROOM), packet->ticks);
        char *to = put_word(type, names_get(names, packet->kind));
        memset(to, ' ', TYPE_WIDTH);
        to = packet->arg_count ? MAX(to, type + TYPE_WIDTH) : to;
        for (const struct trc_arg *arg = packet->args, *end = arg + packet->arg_count; arg < end;
             arg++)
            to = put_field(out, to, names, arg);
        if (UNLIKELY(packet->message)) {
            writer_advance(out, to);
            write_string(out, "  ");
            write_style(out, TRC_STYLE_PROBLEM);
            write_visible(out, listing->message, format_message(listing, packet));
            write_style_end(out);
            to = writer_room(out, 1);
        }
        *to++ = '\n';
        writer_advance(out, to);
    }
}

static void consume_as_json(struct sink *sink, const struct trc_event *packets, size_t count)
{
    struct packet_listing *listing = listing_of(sink);
    for (const struct trc_event *packet = packets; packet < packets + count; packet++) {
        struct json json = json_begin(listing->out, &listing->trace->names);
        json_unsigned(&json, "offset", packet->ticks);
        json_name(&json, "type", packet->kind);
        for (size_t i = 0; i < packet->arg_count; i++)
            json_arg(&json, &packet->args[i]);
        if (packet->message) {
            json_key(&json, "message");
            write_json_string(listing->out, listing->message, format_message(listing, packet));
        }
        json_end(&json);
    }
}

static void write_fields_cell(struct packet_listing *listing, const struct trc_event *packet)
{
    struct writer *cell = &listing->cell_writer;
    listing->cell.count = 0;
    char *to = writer_room(cell, PART_ROOM);
    for (size_t i = 0; i < packet->arg_count; i++) {
        if (packet->args[i].key != TRC_KEY_TRACE_ID)
            to = put_field(cell, to, &listing->trace->names, &packet->args[i]);
    }
    writer_advance(cell, to);
    writer_flush(&listing->cell_writer);
    if (listing->cell.count)
        write_csv_field(listing->out, (char *)listing->cell.items + 1, listing->cell.count - 1);
}

static void consume_as_csv(struct sink *sink, const struct trc_event *packets, size_t count)
{
    struct packet_listing *listing = listing_of(sink);
    struct writer *out = listing->out;
    for (const struct trc_event *packet = packets; packet < packets + count; packet++) {
        const struct trc_arg *trace_id = event_arg(packet, TRC_KEY_TRACE_ID);
        write_unsigned(out, packet->ticks);
        write_char(out, ',');
        write_string(out, names_label(&listing->trace->names, packet->kind));
        write_char(out, ',');
        if (trace_id)
            write_unsigned(out, trace_id->value.number);
        write_char(out, ',');
        write_fields_cell(listing, packet);
        write_char(out, ',');
        if (packet->message)
            write_csv_field(out, listing->message, format_message(listing, packet));
        write_char(out, '\n');
    }
}

static void destroy(struct sink *sink)
{
    struct packet_listing *listing = listing_of(sink);
    writer_close(&listing->cell_writer);
    free(listing->cell.items);
    free(listing);
}

struct sink *packet_listing_open(struct trace *trace, struct writer *out, enum packet_style style)
{
    struct packet_listing *listing = job_alloc(trace->job, 1, sizeof *listing);
    if (!listing)
        return NULL;
    listing->sink.consume = style == PACKETS_AS_JSON ? consume_as_json : consume_as_text;
    listing->sink.destroy = destroy;
    listing->trace = trace;
    listing->out = out;
    if (style == PACKETS_AS_CSV) {
        if (!writer_open_memory(&listing->cell_writer, trace->job, &listing->cell)) {
            destroy(&listing->sink);
            return NULL;
        }
        listing->sink.consume = consume_as_csv;
        write_string(out, "offset,type,trace_id,fields,message\n");
    }
    return &listing->sink;
}

/* FXT records of data: blobs, labelled objects and a profiler's samples. */
#include "decode/fxt/readers.h"

#include "base/digits.h"
#include "decode/perfetto/packet_reader.h"

enum { LARGE_BLOB = 0, BLOB_WITH_METADATA = 0, BLOB_WITHOUT_METADATA = 1 };
enum { MAX_BACKTRACE_FRAMES = 255 };

/* A larger record of an unknown type is likelier to be damage than to be real. */
#define MAX_UNKNOWN_RECORD_SIZE (16 * MIB)

static struct trc_event *add_timed(struct fxt_state *state, const char *kind, uint64_t ticks,
                                   struct fxt_thread thread)
{
    trc_name name = names_add_string(&state->import.trace->names, kind);
    return import_add_event(&state->import, name, fxt_stamp(state, ticks),
                            fxt_thread_id(state, thread));
}

bool fxt_read_blob(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    struct fxt_string label = record_string(record, &record->body, record_bits(record, 16, 31));
    uint32_t size = record_bits(record, 32, 46), type = record_bits(record, 48, 55);
    const uint8_t *payload = cursor_take(&record->body, fxt_padded(size));
    if (!record_is_sound(record))
        return false;
    if (type == FXT_BLOB_PERFETTO) {
        fxt_settle_clock(state);
        if (!state->embedded)
            state->embedded = packet_reader_new(&state->import);
        if (state->embedded)
            packet_reader_feed_at(state->embedded, record->offset, payload, size);
        return true;
    }
    struct trc_event *event = fxt_add_timeless(state, "blob", fxt_name(state, label));
    fxt_add_number(state, event, "size", size);
    fxt_add_number(state, event, "type", type);
    return true;
}

bool fxt_read_large(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    uint32_t layout = record_bits(record, 40, 43);
    if (record_bits(record, 36, 39) != LARGE_BLOB || layout > BLOB_WITHOUT_METADATA)
        return record->unread <= MAX_UNKNOWN_RECORD_SIZE && fxt_read_unknown(record);

    uint64_t format = cursor_u64(&record->body), ticks = 0;
    struct fxt_string category = record_string(record, &record->body, fxt_bits(format, 0, 15));
    struct fxt_string label = record_string(record, &record->body, fxt_bits(format, 16, 31));
    struct fxt_thread thread = {0};
    struct fxt_args args = {0};
    if (layout == BLOB_WITH_METADATA) {
        ticks = cursor_u64(&record->body);
        thread = record_thread(record, fxt_bits(format, 36, 43));
        record_args(record, fxt_bits(format, 32, 35), &args);
    }
    uint64_t size = cursor_u64(&record->body);
    uint64_t room = cursor_left(&record->body) + record->unread;
    if (record->body.overrun || size > room || fxt_padded(size) != room)
        return false;

    struct trc_event *event = layout == BLOB_WITH_METADATA
                                  ? add_timed(state, "blob", ticks, thread)
                                  : fxt_add_timeless(state, "blob", TRC_NO_NAME);
    event->object = fxt_name(state, label);
    fxt_add_number(state, event, "size", size);
    import_add_name(&state->import, event, state->import.keys.category, fxt_name(state, category));
    fxt_add_args(state, event, &args);
    return true;
}

bool fxt_read_userspace_object(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    uint64_t pointer = cursor_u64(&record->body);
    /* An inline reference here is to a process alone. */
    if (!record_bits(record, 16, 23))
        cursor_take(&record->body, FXT_WORD);
    struct fxt_string label = record_string(record, &record->body, record_bits(record, 24, 39));
    struct fxt_args args;
    record_args(record, record_bits(record, 40, 43), &args);
    if (!record_is_sound(record))
        return false;
    struct trc_event *event = fxt_add_timeless(state, "userspace_object", fxt_name(state, label));
    event_add(state->import.trace, event, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, pointer);
    fxt_add_args(state, event, &args);
    return true;
}

static bool read_module(struct fxt_record *record, uint64_t ticks, struct fxt_thread thread)
{
    struct fxt_string label =
        record_string(record, &record->body, FXT_INLINE_STRING | record_bits(record, 44, 51));
    struct fxt_arg build_id = {.type = FXT_ARG_BLOB};
    build_id.text =
        record_string(record, &record->body, FXT_INLINE_STRING | record_bits(record, 52, 59));
    if (!record_is_sound(record))
        return false;
    struct fxt_state *state = record->state;
    struct trc_event *event = add_timed(state, "module", ticks, thread);
    event->object = fxt_name(state, label);
    fxt_add_number(state, event, "module", record_bits(record, 28, 43));
    fxt_add_arg(state, event, names_add_string(&state->import.trace->names, "build_id"), &build_id);
    return true;
}

static bool read_mapping(struct fxt_record *record, uint64_t ticks, struct fxt_thread thread)
{
    uint64_t address = cursor_u64(&record->body);
    uint64_t size = cursor_u64(&record->body);
    uint64_t offset = cursor_u64(&record->body);
    if (!record_is_sound(record))
        return false;
    struct fxt_state *state = record->state;
    struct trc_event *event = add_timed(state, "mapping", ticks, thread);
    fxt_add_number(state, event, "module", record_bits(record, 28, 43));
    event_add(state->import.trace, event, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, address);
    fxt_add_number(state, event, "size", size);
    fxt_add_number(state, event, "offset", offset);
    return true;
}

static bool read_backtrace(struct fxt_record *record, uint64_t ticks, struct fxt_thread thread)
{
    char text[MAX_BACKTRACE_FRAMES * sizeof "0x0123456789abcdef" + DIGITS_ROOM], *end = text;
    uint32_t depth = record_bits(record, 28, 35);
    for (uint32_t i = 0; i < depth; i++) {
        *end++ = '0';
        *end++ = 'x';
        end = digits_hex(end, cursor_u64(&record->body), 1);
        *end++ = ' ';
    }
    if (!record_is_sound(record))
        return false;
    struct trace *trace = record->state->import.trace;
    struct trc_event *event = add_timed(record->state, "backtrace", ticks, thread);
    if (depth)
        event_add_text(trace, event, names_add_string(&trace->names, "frames"), text,
                       (size_t)(end - 1 - text));
    return true;
}

bool fxt_read_profiler(struct fxt_record *record)
{
    uint32_t type = record_bits(record, 16, 19);
    if (type > FXT_PROFILER_BACKTRACE)
        return fxt_read_unknown(record);
    uint64_t ticks = cursor_u64(&record->body);
    struct fxt_thread thread = record_thread(record, record_bits(record, 20, 27));
    if (type == FXT_PROFILER_MODULE)
        return read_module(record, ticks, thread);
    if (type == FXT_PROFILER_MAPPING)
        return read_mapping(record, ticks, thread);
    return read_backtrace(record, ticks, thread);
}

/* Writes a classic snapshot as the recorder does, one event at a time. */
#include "decode/classic/classic_encoder.h"

#include "base/cursor.h"
#include "decode/classic/layout.h"

enum {
    FREQUENCY = 1000000,
    ENTRY_SIZE = CLASSIC_NAME_SIZE + 4,
    SYMBOLS_SIZE = 1200,
    PAIR_COUNT = 3,
    XPS = 0x01,
    XTS8 = 0xA8,
    XTS16 = 0xA9,
    XID = 0xAE
};

static void set(struct classic_encoder *encoder, size_t at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        encoder->bytes.items[at + (encoder->config.big_endian ? size - 1 - i : i)] =
            (uint8_t)(value >> 8 * i);
}

static void put(struct classic_encoder *encoder, uint64_t value, size_t size)
{
    put_number(&encoder->bytes, value, size, encoder->config.big_endian);
}

/* Adds zeros, and then more up to the alignment. Returns where they begin. */
static size_t put_room(struct classic_encoder *encoder, size_t size, size_t alignment)
{
    size_t at = encoder->bytes.count;
    while (encoder->bytes.count < at + size || encoder->bytes.count % alignment)
        put(encoder, 0, 1);
    return at;
}

static void put_per_class(struct classic_encoder *encoder, size_t first, size_t step, size_t size)
{
    for (size_t type = 0; type < CLASS_COUNT; type++)
        put(encoder, first + type * step, size);
    put_room(encoder, 0, 4);
}

static void put_tables(struct classic_encoder *encoder)
{
    size_t handles = encoder->config.handles, class_size = handles * ENTRY_SIZE;
    put(encoder, 0xF0F0F0F0, 4);
    put(encoder, handles > 255, 4);
    put(encoder, CLASS_COUNT, 4);
    put(encoder, CLASS_COUNT * class_size, 4);
    put_per_class(encoder, handles, 0, handles > 255 ? 2 : 1);
    put_per_class(encoder, CLASSIC_NAME_SIZE, 0, 1);
    put_per_class(encoder, ENTRY_SIZE, 0, 1);
    put_per_class(encoder, 0, class_size, 2);
    encoder->objects_at = put_room(encoder, CLASS_COUNT * class_size, 4);
    put(encoder, 0xF1F1F1F1, 4);
    put(encoder, SYMBOLS_SIZE, 4);
    put(encoder, 1, 4);
    encoder->symbols_at = put_room(encoder, SYMBOLS_SIZE + 128, 4);
    encoder->status_at = encoder->bytes.count;
    put(encoder, encoder->config.lacks_floats ? 0 : 0x3F800000, 4);
    put(encoder, 0, 4);
    put(encoder, 0xF2F2F2F2, 4);
    put_bytes(&encoder->bytes, "Demo", 4);
    put_room(encoder, 76, 4);
    put(encoder, 0xF3F3F3F3, 4);
}

static void put_log_buffer(struct classic_encoder *encoder)
{
    size_t id_size = encoder->config.id_size, alignment = MAX(id_size, 4);
    put_room(encoder, 0, alignment);
    encoder->logs_at = put_room(encoder, 20, alignment);
    set(encoder, encoder->logs_at, 1, 2);
    set(encoder, encoder->logs_at + 8, encoder->config.log_slots, 4);
    set(encoder, encoder->logs_at + 16, PAIR_COUNT, 1);
    encoder->pairs_at = put_room(encoder, PAIR_COUNT * 2 * id_size, 1);
    encoder->tags_at = put_room(encoder, encoder->config.log_slots, 4);
    encoder->data_at = put_room(encoder, (size_t)encoder->config.log_slots * 4, alignment);
}

static void update_header(struct classic_encoder *encoder)
{
    bool has_frequency = !encoder->config.lacks_frequency;
    set(encoder, 20, encoder->written, 4);
    set(encoder, 28, encoder->index, 4);
    set(encoder, 32, encoder->wrapped, 4);
    set(encoder, 36, has_frequency ? FREQUENCY : 0, 4);
    set(encoder, 40, has_frequency ? encoder->last_ticks % FREQUENCY : encoder->last_ticks, 4);
    set(encoder, 44, has_frequency ? encoder->last_ticks / FREQUENCY : 0, 4);
    set(encoder, 48, !encoder->stopped, 4);
}

struct classic_encoder encode_classic(struct classic_config config)
{
    config.version = config.version ? config.version : 7;
    config.kernel = config.kernel ? config.kernel : CLASSIC_FREERTOS;
    config.ring_slots = config.ring_slots ? config.ring_slots : 200;
    config.handles = config.handles ? config.handles : 4;
    config.id_size = config.id_size ? config.id_size : 4;
    struct classic_encoder encoder = {.config = config, .symbols_used = 1};

    put_bytes(&encoder.bytes, classic_format.recorder->starts[0].bytes, RECORDER_MARKER_SIZE);
    put(&encoder, config.kernel, 2);
    put(&encoder, config.version, 1);
    put_room(&encoder, config.version >= 7 ? 49 : 69, 4);
    put_tables(&encoder);
    encoder.ring_at = put_room(&encoder, (size_t)config.ring_slots * 4, 4);
    if (config.log_slots)
        put_log_buffer(&encoder);
    put(&encoder, 0, 4);
    put_bytes(&encoder.bytes, classic_format.recorder->end.bytes, RECORDER_MARKER_SIZE);

    set(&encoder, 16, encoder.bytes.count, 4);
    set(&encoder, 24, config.ring_slots, 4);
    update_header(&encoder);
    return encoder;
}

struct recorder_image classic_image(const struct classic_encoder *encoder)
{
    return (struct recorder_image){&classic_format, encoder->bytes, {.size = encoder->bytes.count}};
}

uint8_t *classic_entry(struct classic_encoder *encoder, unsigned type, unsigned handle)
{
    size_t index = (size_t)type * encoder->config.handles + handle - 1;
    return encoder->bytes.items + encoder->objects_at + index * ENTRY_SIZE;
}

void classic_name(struct classic_encoder *encoder, unsigned type, unsigned handle, const char *name,
                  unsigned priority)
{
    uint8_t *entry = classic_entry(encoder, type, handle);
    memcpy(entry, name, MIN(strlen(name) + 1, CLASSIC_NAME_SIZE));
    entry[CLASSIC_NAME_SIZE + 1] = (uint8_t)priority;
}

unsigned classic_add_symbol(struct classic_encoder *encoder, const char *text, unsigned channel)
{
    uint8_t *symbols = encoder->bytes.items + encoder->symbols_at;
    unsigned id = 1;
    for (; id < encoder->symbols_used; id += (unsigned)strlen((char *)symbols + id + 4) + 5) {
        if (load_u16(symbols + id + 2, false) == channel && !strcmp((char *)symbols + id + 4, text))
            return id;
    }
    encoder->symbols_used += (uint32_t)strlen(text) + 5;
    assert_true(encoder->symbols_used < SYMBOLS_SIZE);
    symbols[id + 2] = (uint8_t)channel;
    symbols[id + 3] = (uint8_t)(channel >> 8);
    memcpy(symbols + id + 4, text, strlen(text) + 1);
    set(encoder, encoder->symbols_at - 4, encoder->symbols_used, 4);
    return id;
}

void classic_fail(struct classic_encoder *encoder, const char *error)
{
    set(encoder, encoder->status_at + 4, 1, 4);
    memcpy(encoder->bytes.items + encoder->status_at + 12, error, MIN(strlen(error) + 1, 80));
    encoder->stopped = true;
    update_header(encoder);
}

static uint8_t *slot_at(struct classic_encoder *encoder, size_t index)
{
    return encoder->bytes.items + encoder->ring_at + index % encoder->config.ring_slots * 4;
}

void classic_clear(struct classic_encoder *encoder)
{
    memset(slot_at(encoder, 0), 0, (size_t)encoder->config.ring_slots * 4);
    encoder->now = encoder->last_ticks = encoder->written = encoder->index = 0;
    encoder->wrapped = false;
    update_header(encoder);
}

/* Blanks whatever spans several slots and begins in the next `count`. */
static void blank_ahead(struct classic_encoder *encoder, size_t count)
{
    for (size_t index = encoder->index; index < encoder->index + count; index++) {
        size_t code = *slot_at(encoder, index), slots = code == XPS ? 2 : 0;
        if (code > CODE_FIRST_LOG && code < XTS8)
            slots = code - CODE_FIRST_LOG + 1;
        for (size_t i = 0; i < slots; i++)
            memset(slot_at(encoder, index + i), 0, 4);
    }
}

static void reach_end(struct classic_encoder *encoder)
{
    encoder->stopped = encoder->config.stops_when_full;
    if (!encoder->stopped) {
        memset(slot_at(encoder, encoder->index), 0,
               (size_t)(encoder->config.ring_slots - encoder->index) * 4);
        encoder->index = 0;
        encoder->wrapped = true;
    }
}

static void write_slots(struct classic_encoder *encoder, const uint8_t *slots, uint32_t count)
{
    if (!encoder->stopped && encoder->index + count > encoder->config.ring_slots)
        reach_end(encoder);
    if (!encoder->stopped) {
        blank_ahead(encoder, count);
        memcpy(slot_at(encoder, encoder->index), slots, (size_t)count * 4);
        encoder->written += count;
        encoder->index += count;
        if (encoder->index == encoder->config.ring_slots)
            reach_end(encoder);
    }
    if (!encoder->stopped)
        blank_ahead(encoder, 1);
    update_header(encoder);
}

static void fill_slot(const struct classic_encoder *encoder, uint8_t *slot, unsigned code,
                      unsigned byte, unsigned wide)
{
    slot[0] = (uint8_t)code;
    slot[1] = (uint8_t)byte;
    slot[encoder->config.big_endian ? 3 : 2] = (uint8_t)wide;
    slot[encoder->config.big_endian ? 2 : 3] = (uint8_t)(wide >> 8);
}

void classic_slot(struct classic_encoder *encoder, unsigned code, unsigned byte, unsigned wide)
{
    uint8_t slot[4];
    fill_slot(encoder, slot, code, byte, wide);
    write_slots(encoder, slot, 1);
}

/* These three write an extension if the value needs one, and return what is left for the slot. */

static unsigned low_delta(struct classic_encoder *encoder, uint32_t most)
{
    uint32_t delta = (uint32_t)(encoder->now - encoder->last_ticks);
    if (!encoder->stopped)
        encoder->last_ticks = encoder->now;
    if (delta > most && most == 0xFF)
        classic_slot(encoder, XTS8, delta >> 24, delta >> 8);
    else if (delta > most)
        classic_slot(encoder, XTS16, 0, delta >> 16);
    return delta & most;
}

static unsigned low_parameter(struct classic_encoder *encoder, uint32_t value, uint32_t most)
{
    if (value > most)
        classic_slot(encoder, XPS, (value & ~most) >> 8, value >> 16);
    return value & most;
}

static unsigned low_handle(struct classic_encoder *encoder, unsigned handle)
{
    if (handle > 255)
        classic_slot(encoder, XID, 0x5A, handle);
    return MIN(handle, 255);
}

void classic_call(struct classic_encoder *encoder, unsigned code, unsigned handle)
{
    unsigned delta = low_delta(encoder, 0xFFFF);
    classic_slot(encoder, code, low_handle(encoder, handle), delta);
}

void classic_call_with(struct classic_encoder *encoder, unsigned code, unsigned handle,
                       uint32_t parameter)
{
    uint8_t slot[4] = {(uint8_t)code};
    slot[3] = (uint8_t)low_delta(encoder, 0xFF);
    slot[2] = (uint8_t)low_parameter(encoder, parameter, 0xFF);
    slot[1] = (uint8_t)low_handle(encoder, handle);
    write_slots(encoder, slot, 1);
}

void classic_number(struct classic_encoder *encoder, unsigned code, uint32_t parameter)
{
    unsigned delta = low_delta(encoder, 0xFF);
    classic_slot(encoder, code, delta, low_parameter(encoder, parameter, 0xFFFF));
}

void classic_heap(struct classic_encoder *encoder, unsigned code, uint32_t address, uint32_t size)
{
    classic_number(encoder, code, size);
    classic_slot(encoder, code + 1, 0, low_parameter(encoder, address, 0xFFFF));
}

void classic_set_priority(struct classic_encoder *encoder, unsigned code, unsigned task,
                          unsigned priority)
{
    uint8_t *field = classic_entry(encoder, CLASS_TASK, task) + CLASSIC_NAME_SIZE + 1;
    classic_call_with(encoder, code, task, *field);
    *field = (uint8_t)priority;
}

void classic_delete(struct classic_encoder *encoder, unsigned type, unsigned handle)
{
    const uint8_t *entry = classic_entry(encoder, type, handle);
    classic_call(encoder, 0x80 + type, handle);
    unsigned symbol = classic_add_symbol(encoder, (const char *)entry, 0);
    classic_slot(encoder, 0x08 + type, low_handle(encoder, handle), symbol);
    classic_slot(encoder, 0x10 + type, entry[CLASSIC_NAME_SIZE + (type == CLASS_TASK)], 0x5A5A);
}

/* The pair that holds this channel and format, or 255 when all are taken. */
static unsigned tag_of(struct classic_encoder *encoder, unsigned channel, unsigned format)
{
    size_t id_size = encoder->config.id_size;
    for (unsigned tag = 1; tag < PAIR_COUNT; tag++) {
        size_t at = encoder->pairs_at + (size_t)tag * 2 * id_size;
        uint64_t held =
            load_number(encoder->bytes.items + at + id_size, id_size, encoder->config.big_endian);
        if (!held || held == format) {
            set(encoder, at, channel, id_size);
            set(encoder, at + id_size, format, id_size);
            return tag;
        }
    }
    return 255;
}

/* Returns where the slot's data lies. */
static size_t next_log_slot(struct classic_encoder *encoder, unsigned tag)
{
    size_t index = encoder->log_index;
    encoder->log_index = (encoder->log_index + 1) % encoder->config.log_slots;
    set(encoder, encoder->logs_at + 12, encoder->log_index, 4);
    set(encoder, encoder->tags_at + index, tag, 1);
    return encoder->data_at + index * 4;
}

static void log_apart(struct classic_encoder *encoder, unsigned channel, unsigned format,
                      const uint8_t *arguments, uint32_t slots)
{
    unsigned tag = tag_of(encoder, channel, format);
    set(encoder, encoder->logs_at + 4, encoder->now >> 32, 4);
    set(encoder, next_log_slot(encoder, tag), encoder->now, 4);
    if (tag == 255) {
        size_t at = next_log_slot(encoder, 0);
        set(encoder, at, channel, 2);
        set(encoder, at + 2, format, 2);
    }
    for (size_t i = 0; i < slots; i++)
        memcpy(encoder->bytes.items + next_log_slot(encoder, 0), arguments + i * 4, 4);
}

void classic_log(struct classic_encoder *encoder, const char *channel, const char *format,
                 const struct bytes *arguments)
{
    uint8_t slots[36] = {0};
    uint32_t count = arguments ? (uint32_t)(arguments->count + 3) / 4 : 0;
    if (count)
        memcpy(slots + 4, arguments->items, arguments->count);
    unsigned channel_id = channel ? classic_add_symbol(encoder, channel, 0) : 0;
    if (encoder->config.log_slots) {
        log_apart(encoder, channel_id, classic_add_symbol(encoder, format, 0), slots + 4, count);
        return;
    }
    unsigned format_id = classic_add_symbol(encoder, format, channel_id);
    fill_slot(encoder, slots, CODE_FIRST_LOG + count, low_delta(encoder, 0xFF), format_id);
    write_slots(encoder, slots, count + 1);
}

/* Finds the parts of a classic snapshot, which each give their own size. */
#include "decode/classic/layout.h"

#include "base/cursor.h"
#include "base/scan.h"

/* Four equal bytes stand between the parts. */
enum fence { BEFORE_OBJECTS = 0xF0, BEFORE_SYMBOLS, BEFORE_TEXT, BEFORE_RING };

enum {
    FENCE_SIZE = 4,
    FIRST_FENCE_AT = 64,
    OLD_FIRST_FENCE_AT = 84, /* up to format 5 */
    SYMBOL_CHANNEL_AT = 2,
    SYMBOL_TEXT_AT = 4,
    SYMBOL_MAX_LENGTH = 255,
    SYMBOL_HASHES_SIZE = 128,
    SYSTEM_TEXT_SIZE = 80,
    /* The sample of a float, the error flag, and the system text between its fences. */
    STATUS_SIZE = 8 + FENCE_SIZE + SYSTEM_TEXT_SIZE + FENCE_SIZE,
    LOG_BUFFER_ID = 1
};

static bool is_fence(const uint8_t *bytes, enum fence fence)
{
    return bytes && load_u32(bytes, false) == (uint32_t)fence * UINT32_C(0x01010101);
}

bool classic_header_read(const uint8_t *bytes, size_t length, struct classic_header *header)
{
    if (length < CLASSIC_HEAD_SIZE)
        return false;
    bool has_peak = is_fence(bytes + FIRST_FENCE_AT, BEFORE_OBJECTS);
    if (!has_peak && !is_fence(bytes + OLD_FIRST_FENCE_AT, BEFORE_OBJECTS))
        return false;
    size_t fence_at = has_peak ? FIRST_FENCE_AT : OLD_FIRST_FENCE_AT;

    /* The count of classes is small, so it tells the byte order even of an unknown kernel. */
    bool big_endian = load_u32(bytes + fence_at + 8, false) > CLASSIC_MAX_CLASSES;
    if (load_u16(bytes + RECORDER_MARKER_SIZE, false) == CLASSIC_FREERTOS)
        big_endian = false;

    struct cursor cursor = cursor_over(bytes, length, big_endian);
    cursor_seek(&cursor, RECORDER_MARKER_SIZE);
    *header = (struct classic_header){.big_endian = big_endian, .tables_at = fence_at + FENCE_SIZE};
    header->kernel = cursor_u16(&cursor);
    header->version = cursor_u8(&cursor);
    cursor_u8(&cursor); /* the order of interrupt priorities */
    header->size = cursor_u32(&cursor);
    header->slots_written = cursor_u32(&cursor);
    header->ring_slots = cursor_u32(&cursor);
    header->write_index = cursor_u32(&cursor);
    header->wrapped = cursor_u32(&cursor) != 0;
    header->frequency = cursor_u32(&cursor);
    header->last_ticks = cursor_u32(&cursor);
    header->last_ticks += (uint64_t)cursor_u32(&cursor) * header->frequency;
    header->recording = cursor_u32(&cursor) != 0;
    header->heap_peak = has_peak ? load_u32(bytes + fence_at - 8, big_endian) : 0;
    header->heap_used = load_u32(bytes + fence_at - 4, big_endian);

    /* The first lap may have been halted between moving the index back and setting the flag. */
    header->wrapped |= !header->write_index && header->slots_written > CLASSIC_LONGEST_LOG;

    uint64_t ring_size = (uint64_t)header->ring_slots * CLASSIC_SLOT_SIZE;
    return ring_size && header->tables_at + STATUS_SIZE + ring_size < header->size;
}

static void note_flaw(struct classic_layout *layout, size_t at, const char *part)
{
    if (!layout->flaw) {
        layout->flaw = part;
        layout->flaw_at = at;
    }
}

static const uint8_t *take_padded(struct cursor *cursor, uint64_t size)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    cursor_align(cursor, 4);
    return bytes;
}

/* False when the table's own size cannot be trusted, so that what follows it is lost too. */
static bool read_objects(struct classic_layout *layout, struct cursor *cursor)
{
    size_t count_size = cursor_u32(cursor) ? 2 : 1;
    uint64_t classes = cursor_u32(cursor);
    uint32_t table_size = cursor_u32(cursor);
    const uint8_t *counts = take_padded(cursor, classes * count_size);
    const uint8_t *name_sizes = take_padded(cursor, classes);
    const uint8_t *entry_sizes = take_padded(cursor, classes);
    const uint8_t *starts = take_padded(cursor, classes * 2);
    const uint8_t *table = take_padded(cursor, table_size);
    if (classes > CLASSIC_MAX_CLASSES || !is_fence(cursor_take(cursor, FENCE_SIZE), BEFORE_SYMBOLS))
        return false;

    layout->class_count = (unsigned)classes;
    for (size_t i = 0; i < classes; i++) {
        size_t count = (size_t)load_number(counts + i * count_size, count_size, cursor->big_endian);
        size_t start = load_u16(starts + i * 2, cursor->big_endian);
        if (entry_sizes[i] > name_sizes[i] && start + count * entry_sizes[i] <= table_size)
            layout->classes[i] = (struct classic_class){table + start, (unsigned)count,
                                                        name_sizes[i], entry_sizes[i]};
        else if (count)
            note_flaw(layout, layout->header.tables_at, "object table");
    }
    return true;
}

static void read_symbols(struct classic_layout *layout, struct cursor *cursor)
{
    uint32_t size = cursor_u32(cursor), used = cursor_u32(cursor);
    layout->symbols = take_padded(cursor, size);
    layout->symbols_size = layout->symbols ? size : 0;
    layout->symbols_used = MIN(used, layout->symbols_size);
    cursor_take(cursor, SYMBOL_HASHES_SIZE);
}

/* Reads what lies between the symbols and the ring, if that is what lies at `at`. */
static bool read_status(struct classic_layout *layout, size_t at)
{
    struct cursor cursor = cursor_over(layout->bytes, layout->length, false);
    cursor_seek(&cursor, at);
    bool has_floats = cursor_u32(&cursor) != 0, has_error = cursor_u32(&cursor) != 0;
    bool opens = is_fence(cursor_take(&cursor, FENCE_SIZE), BEFORE_TEXT);
    const uint8_t *text = cursor_take(&cursor, SYSTEM_TEXT_SIZE);
    bool closes = is_fence(cursor_take(&cursor, FENCE_SIZE), BEFORE_RING);
    uint64_t ring_end = cursor.at + (uint64_t)layout->header.ring_slots * CLASSIC_SLOT_SIZE;
    if (cursor.overrun || !(opens || closes) ||
        ring_end + CLASSIC_TRAILER_SIZE > layout->header.size)
        return false;

    layout->ring_at = cursor.at;
    layout->has_floats = has_floats;
    if (!opens || !closes)
        note_flaw(layout, at, "system text");
    else if (has_error)
        layout->error = classic_text_in(text, SYSTEM_TEXT_SIZE);
    return true;
}

/* When a table's size is damaged, the fence before the ring still shows where that is. */
static void search_for_ring(struct classic_layout *layout)
{
    static const uint8_t fence[FENCE_SIZE] = {BEFORE_RING, BEFORE_RING, BEFORE_RING, BEFORE_RING};
    size_t from = layout->header.tables_at + STATUS_SIZE - FENCE_SIZE;
    if (from >= layout->length)
        return;
    size_t at = from + scan_for(layout->bytes + from, layout->length - from, fence, FENCE_SIZE);
    read_status(layout, at + FENCE_SIZE - STATUS_SIZE);
}

/* Whether the log buffer fills the rest of the recorder, if its symbol ids have this size. */
static bool read_log_buffer(struct classic_layout *layout, size_t at, unsigned id_size)
{
    size_t alignment = MAX(id_size, 4);
    struct classic_log_buffer logs = {.id_size = id_size};
    struct cursor cursor = cursor_over(layout->bytes, layout->length, layout->header.big_endian);
    cursor_seek(&cursor, at);
    cursor_align(&cursor, alignment);
    unsigned id = cursor_u16(&cursor);
    cursor_u16(&cursor); /* its version */
    logs.timer_laps = cursor_u32(&cursor);
    logs.slots = cursor_u32(&cursor);
    logs.write_index = cursor_u32(&cursor);
    logs.pair_count = cursor_u8(&cursor);
    cursor_align(&cursor, alignment);
    logs.pairs_at = cursor.at;
    cursor_take(&cursor, (uint64_t)logs.pair_count * 2 * id_size);
    logs.tags_at = cursor.at;
    take_padded(&cursor, logs.slots);
    logs.data_at = cursor.at;
    cursor_take(&cursor, (uint64_t)logs.slots * CLASSIC_SLOT_SIZE);
    cursor_align(&cursor, alignment);
    if (cursor.overrun || id != LOG_BUFFER_ID || logs.write_index >= logs.slots ||
        cursor.at + CLASSIC_TRAILER_SIZE != layout->header.size)
        return false;
    layout->logs = logs;
    return true;
}

/* A symbol id is 16 bits up to release 4.5, and then as wide as a pointer. No field says which. */
static void find_log_buffer(struct classic_layout *layout)
{
    size_t at = layout->ring_at + (size_t)layout->header.ring_slots * CLASSIC_SLOT_SIZE;
    if (at + CLASSIC_TRAILER_SIZE == layout->header.size)
        return;
    for (unsigned id_size = 2; id_size <= 8; id_size *= 2) {
        if (read_log_buffer(layout, at, id_size))
            return;
    }
    if (layout->length == layout->header.size)
        note_flaw(layout, at, "buffer of user events");
}

bool classic_layout_read(const uint8_t *bytes, size_t length, struct classic_layout *layout)
{
    *layout = (struct classic_layout){.bytes = bytes};
    if (!classic_header_read(bytes, length, &layout->header))
        return false;
    layout->length = MIN(length, layout->header.size);

    struct cursor cursor = cursor_over(bytes, layout->length, layout->header.big_endian);
    cursor_seek(&cursor, layout->header.tables_at);
    bool has_objects = read_objects(layout, &cursor);
    size_t symbols_at = cursor.at;
    if (has_objects)
        read_symbols(layout, &cursor);

    if (!has_objects || !read_status(layout, cursor.at)) {
        layout->symbols_size = layout->symbols_used = 0;
        search_for_ring(layout);
        if (layout->ring_at || layout->length == layout->header.size)
            note_flaw(layout, has_objects ? symbols_at : layout->header.tables_at,
                      has_objects ? "symbol table" : "object table");
    }
    if (layout->ring_at)
        find_log_buffer(layout);
    return true;
}

struct classic_text classic_text_in(const uint8_t *bytes, size_t room)
{
    const uint8_t *end = memchr(bytes, 0, room);
    return (struct classic_text){(const char *)bytes, end ? (size_t)(end - bytes) : room};
}

static bool is_symbol(const struct classic_layout *layout, uint64_t id)
{
    return id && id < layout->symbols_used && id + SYMBOL_TEXT_AT < layout->symbols_used;
}

struct classic_text classic_symbol(const struct classic_layout *layout, uint64_t id)
{
    if (!is_symbol(layout, id))
        return (struct classic_text){0};
    size_t at = (size_t)id + SYMBOL_TEXT_AT;
    return classic_text_in(layout->symbols + at, MIN(layout->symbols_used - at, SYMBOL_MAX_LENGTH));
}

unsigned classic_symbol_channel(const struct classic_layout *layout, uint64_t id)
{
    /* This field is little-endian on every target. */
    return is_symbol(layout, id) ? load_u16(layout->symbols + id + SYMBOL_CHANNEL_AT, false) : 0;
}

/* Reading and checking a header, in each of its layouts. */
#include "decode/psf/header.h"

#include "decode/psf/record.h"

enum {
    OPTION_64_BITS = 1 << 3,
    STREAM_PER_CORE = 2,
    PLATFORM_DETAILS_SIZE = 12,
    CODE_TIMER_CONFIG = 2,
    DATA_SLOT_SIZE = 8,
    /* The bytes up to the first entry, with 32-bit words. */
    LEAST_FIXED_SIZE = 72
};

static bool timer_type_is_known(uint32_t type)
{
    return type >= PSF_TIMER_FREE_UP && type <= PSF_TIMER_CUSTOM_DOWN;
}

static void read_timer(struct cursor *cursor, struct psf_header *header)
{
    struct psf_timer *timer = &header->timer;
    timer->type = cursor_u32(cursor);
    if (header->version >= 13) {
        timer->period = cursor_u32(cursor);
        timer->frequency = cursor_number(cursor, header->word_size);
    } else {
        timer->frequency = cursor_u32(cursor);
        timer->period = cursor_u32(cursor);
    }
    timer->wraps = cursor_u32(cursor);
    timer->os_tick_rate = cursor_u32(cursor);
    timer->latest_stamp = cursor_u32(cursor);
    timer->os_ticks = cursor_u32(cursor);
}

static enum psf_reading read_since_version_10(struct cursor *cursor, struct psf_header *header)
{
    size_t word = header->word_size;
    cursor_take(cursor, sizeof(uint32_t) + PLATFORM_DETAILS_SIZE);
    read_timer(cursor, header);
    uint64_t count = cursor_number(cursor, word);
    uint64_t text_size = cursor_number(cursor, word);
    uint64_t states = cursor_number(cursor, word);
    if (cursor->overrun) {
        header->size = LEAST_FIXED_SIZE + 4 * (word - sizeof(uint32_t));
        return PSF_INCOMPLETE;
    }
    if (!timer_type_is_known(header->timer.type) || count > PSF_MAX_ENTRIES || !text_size ||
        text_size > PSF_MAX_ENTRY_TEXT || states > PSF_MAX_ENTRY_STATES)
        return PSF_INVALID;

    header->entries_at = cursor->at;
    header->entry_count = (size_t)count;
    header->entry_states = (size_t)states;
    header->entry_text_size = (size_t)text_size;
    size_t unpadded = word * (1 + header->entry_states) + sizeof(uint32_t) + (size_t)text_size;
    header->entry_size = (unpadded + word - 1) / word * word;
    header->size = header->entries_at + header->entry_count * header->entry_size;
    return PSF_VALID;
}

/* Old streams describe the timer in their second record, when the first has used it already. */
static bool read_opening_records(struct cursor *cursor, struct psf_header *header)
{
    struct psf_timer *timer = &header->timer;
    uint16_t start = cursor_u16(cursor);
    cursor_u16(cursor);
    timer->latest_stamp = cursor_u32(cursor);
    timer->os_ticks = cursor_u32(cursor);
    cursor_u32(cursor);
    header->earlier_starts = cursor_u32(cursor);

    uint16_t config = cursor_u16(cursor);
    cursor_take(cursor, PSF_RECORD_HEAD_SIZE - sizeof config);
    timer->frequency = cursor_u32(cursor);
    timer->os_tick_rate = cursor_u32(cursor);
    timer->type = cursor_u32(cursor);
    if (psf_id_words(config) > 3)
        cursor_u32(cursor);
    if (psf_id_words(config) > 4)
        timer->period = cursor_u32(cursor);
    return start == psf_id(PSF_CODE_START, 3) && psf_id_code(config) == CODE_TIMER_CONFIG &&
           timer_type_is_known(timer->type);
}

static bool starts_with_table_sizes(struct cursor cursor)
{
    size_t symbol_size = cursor_u16(&cursor);
    cursor_u16(&cursor);
    return symbol_size > sizeof(uint32_t) && symbol_size <= PSF_MAX_ENTRY_TEXT &&
           cursor_u16(&cursor) == DATA_SLOT_SIZE;
}

/*
 * Before the tables' sizes, version 6 has the heap in use, and version 8 also its peak and the
 * platform. The odd versions are taken to be like one of their neighbours.
 */
static void skip_to_table_sizes(struct cursor *cursor, unsigned version)
{
    static const uint8_t skipped_by_version[] = {[6] = 4, [7] = 4, [8] = 20, [9] = 20};
    size_t most = version < 8 && version % 2 ? skipped_by_version[version + 1] : 0;
    cursor_take(cursor, skipped_by_version[version]);
    for (size_t at = skipped_by_version[version]; at < most && !starts_with_table_sizes(*cursor);
         at += sizeof(uint32_t))
        cursor_u32(cursor);
}

/* Releases before 4.3 go straight on with the first record. */
static void skip_extensions(struct cursor *cursor)
{
    struct cursor ahead = *cursor;
    size_t extensions = cursor_u16(&ahead);
    if (extensions == psf_id(PSF_CODE_START, 3))
        return;
    cursor_u32(cursor);
    if (extensions) {
        cursor_u8(cursor);
        size_t extension_size = cursor_u8(cursor);
        cursor_take(cursor, extensions * extension_size);
    }
}

static enum psf_reading read_before_version_10(struct cursor *cursor, struct psf_header *header)
{
    skip_to_table_sizes(cursor, header->version);
    if (!cursor->overrun && !starts_with_table_sizes(*cursor) && cursor->at + 6 <= cursor->length)
        return PSF_INVALID;
    header->entry_size = cursor_u16(cursor);
    header->entry_count = cursor_u16(cursor);
    cursor_u16(cursor);
    size_t data_count = cursor_u16(cursor);
    if (cursor->overrun)
        return PSF_INCOMPLETE;
    header->entries_at = cursor->at;
    header->entry_text_size = header->entry_size - sizeof(uint32_t);
    cursor_take(cursor, header->entry_count * header->entry_size + data_count * DATA_SLOT_SIZE);
    skip_extensions(cursor);
    size_t size = cursor->at;
    bool is_sound = read_opening_records(cursor, header);
    if (cursor->overrun)
        return PSF_INCOMPLETE;
    header->size = size;
    return is_sound ? PSF_VALID : PSF_INVALID;
}

enum psf_reading psf_header_read(const uint8_t *bytes, size_t length, struct psf_header *header)
{
    *header = (struct psf_header){.size = MAX(LEAST_FIXED_SIZE, length + 1)};
    if (length < PSF_MAGIC_SIZE)
        return PSF_INCOMPLETE;
    if (!psf_is_magic(bytes))
        return PSF_INVALID;
    header->big_endian = load_u32(bytes, true) == PSF_MAGIC;

    struct cursor cursor = cursor_over(bytes, length, header->big_endian);
    cursor_u32(&cursor);
    header->version = cursor_u16(&cursor);
    header->platform = cursor_u16(&cursor);
    uint32_t options = cursor_u32(&cursor);
    uint32_t cores = header->version <= 8 ? 1 : cursor_u32(&cursor);
    if (cursor.overrun)
        return PSF_INCOMPLETE;
    if (header->version < PSF_OLDEST_VERSION || header->version > PSF_NEWEST_VERSION)
        return header->version && header->version <= UINT8_MAX ? PSF_UNSUPPORTED : PSF_INVALID;

    header->word_size = header->version >= 13 && (options & OPTION_64_BITS) ? 8 : 4;
    header->cores = cores & 0xFF;
    header->has_stream_per_core = cores >> 8 == STREAM_PER_CORE;
    if (!header->cores || header->cores > PSF_MAX_CORES)
        return PSF_INVALID;
    return header->version >= 10 ? read_since_version_10(&cursor, header)
                                 : read_before_version_10(&cursor, header);
}

struct psf_entry psf_entry_read(const struct psf_header *header, const uint8_t *bytes, size_t index)
{
    struct cursor cursor = cursor_over(bytes + header->entries_at + index * header->entry_size,
                                       header->entry_size, header->big_endian);
    struct psf_entry entry = {.address = cursor_number(&cursor, header->word_size)};
    for (size_t i = 0; i < header->entry_states; i++) {
        uint64_t state = cursor_number(&cursor, header->word_size);
        if (i < COUNT_OF(entry.states))
            entry.states[i] = state;
    }
    if (header->version >= 10)
        entry.options = cursor_u32(&cursor) >> 24;
    entry.text = cursor_take(&cursor, header->entry_text_size);
    return entry;
}

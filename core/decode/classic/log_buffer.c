/* Reads the separate buffer of user events. */
#include "decode/classic/log_buffer.h"

#include "base/cursor.h"

/* Any other tag starts an event, and is the index of its channel and format. */
enum { TAG_CONTINUES = 0, TAG_IDS_FOLLOW = 255 };

static unsigned next_tag(const struct log_reader *reader)
{
    return reader->layout->bytes[reader->layout->logs.tags_at + reader->next];
}

static const uint8_t *take_slot(struct log_reader *reader)
{
    const struct classic_log_buffer *logs = &reader->layout->logs;
    size_t at = logs->data_at + (size_t)reader->next * CLASSIC_SLOT_SIZE;
    reader->next = reader->next + 1 == logs->slots ? 0 : reader->next + 1;
    reader->left--;
    return reader->layout->bytes + at;
}

static bool event_continues(const struct log_reader *reader)
{
    return reader->left && next_tag(reader) == TAG_CONTINUES;
}

static void read_ids(struct log_reader *reader, unsigned tag, struct buffered_log *log)
{
    const struct classic_log_buffer *logs = &reader->layout->logs;
    bool big_endian = reader->layout->header.big_endian;
    const uint8_t *ids = NULL;
    size_t id_size = logs->id_size;
    if (tag == TAG_IDS_FOLLOW && event_continues(reader)) {
        ids = take_slot(reader);
        id_size = 2;
    } else if (tag < logs->pair_count) {
        ids = reader->layout->bytes + logs->pairs_at + (size_t)tag * 2 * id_size;
    }
    log->channel = ids ? load_number(ids, id_size, big_endian) : 0;
    log->format = ids ? load_number(ids + id_size, id_size, big_endian) : 0;
}

bool log_reader_next(struct log_reader *reader, struct buffered_log *log)
{
    while (event_continues(reader))
        take_slot(reader);
    if (!reader->left)
        return false;

    unsigned tag = next_tag(reader);
    const uint8_t *slot = take_slot(reader);
    reader->ticks += load_u32(slot, reader->layout->header.big_endian) - (uint32_t)reader->ticks;
    log->ticks = reader->ticks;
    log->at = (size_t)(slot - reader->layout->bytes);
    read_ids(reader, tag, log);
    for (log->argument_size = 0;
         event_continues(reader) && log->argument_size < LOG_MAX_ARGUMENT_SIZE;
         log->argument_size += CLASSIC_SLOT_SIZE)
        memcpy(log->arguments + log->argument_size, take_slot(reader), CLASSIC_SLOT_SIZE);
    return true;
}

struct log_reader log_reader_over(const struct classic_layout *layout)
{
    struct log_reader reader = {layout, layout->logs.write_index, layout->logs.slots};

    /* The count of laps belongs to the newest event, so take off those that the buffer spans. */
    struct log_reader trial = reader;
    struct buffered_log log;
    while (log_reader_next(&trial, &log)) {
    }
    uint64_t laps_spanned = trial.ticks >> 32;
    reader.ticks = (layout->logs.timer_laps - MIN(laps_spanned, layout->logs.timer_laps)) << 32;
    reader.newest_ticks = reader.ticks + trial.ticks;
    return reader;
}

/* Where the parts of a classic snapshot lie, and what its header says. */
#ifndef TRC_DECODE_CLASSIC_LAYOUT_H
#define TRC_DECODE_CLASSIC_LAYOUT_H

#include "decode/tracerecorder/symbols.h"

enum {
    CLASSIC_SLOT_SIZE = 4,
    CLASSIC_HEAD_SIZE = 96, /* enough of any version for classic_header_read() */
    CLASSIC_MAX_CLASSES = 32,
    CLASSIC_LONGEST_LOG = 9, /* in slots; the recorder stops with an error rather than store more */
    CLASSIC_TRAILER_SIZE = 4 + RECORDER_MARKER_SIZE,
    CLASSIC_FREERTOS = 0x1AA1
};

extern const struct format classic_format;

struct classic_header {
    bool big_endian;
    unsigned kernel, version;
    uint32_t size;
    uint32_t slots_written; /* blanks at the ring's end are not counted */
    uint32_t ring_slots, write_index;
    bool wrapped, recording;
    uint32_t frequency;
    uint64_t last_ticks;
    uint32_t heap_used, heap_peak;
    size_t tables_at;
};

/* One class of the object table. An entry is a name, then properties. */
struct classic_class {
    const uint8_t *entries;
    unsigned count, name_size, entry_size;
};

struct classic_text {
    const char *text; /* it does not end in NUL; null when there is none */
    size_t length;
};

/* The buffer that keeps log events apart from the ring. It has no slots when there is none. */
struct classic_log_buffer {
    uint32_t timer_laps, slots, write_index;
    unsigned pair_count, id_size;
    size_t pairs_at, tags_at, data_at;
};

/* What damage or the end of the dump has taken is left empty. */
struct classic_layout {
    const uint8_t *bytes;
    size_t length;
    struct classic_header header;

    unsigned class_count;
    struct classic_class classes[CLASSIC_MAX_CLASSES];
    const uint8_t *symbols;
    size_t symbols_size, symbols_used;
    bool has_floats;
    struct classic_text error;

    size_t ring_at; /* 0 when the ring cannot be found */
    struct classic_log_buffer logs;

    const char *flaw; /* the first part that is damaged, or null */
    size_t flaw_at;
};

/* All of these take bytes that begin at the start marker. False if no header is there. */
bool classic_header_read(const uint8_t *bytes, size_t length, struct classic_header *header);
bool classic_layout_read(const uint8_t *bytes, size_t length, struct classic_layout *layout);

/* The text up to a NUL, or all `room` bytes. */
struct classic_text classic_text_in(const uint8_t *bytes, size_t room);

/* A symbol's id is its offset. The text is null for id 0, and for an id beyond the table. */
struct classic_text classic_symbol(const struct classic_layout *layout, uint64_t id);
/* The id of the channel that a format was logged on, or 0. */
unsigned classic_symbol_channel(const struct classic_layout *layout, uint64_t id);

#endif

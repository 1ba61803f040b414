/* The buffer that ThreadX is given by tx_trace_enable(): a header, a registry, and a ring. */
#ifndef TRC_DECODE_TRACEX_LAYOUT_H
#define TRC_DECODE_TRACEX_LAYOUT_H

#include "base/cursor.h"

enum {
    TRACEX_HEADER_SIZE = 48,
    TRACEX_CURRENT_AT = 32, /* in the header: the pointer to the next record to write */
    TRACEX_SLOT_HEAD_SIZE = 16,
    TRACEX_RECORD_SIZE = 32,
    TRACEX_FIXED_SIZE = 20 /* of a record, up to the first word that the kernel may fill in later */
};

#define TRACEX_MAGIC UINT32_C(0x54585442)

/* What a record has in place of a thread. */
#define TRACEX_IN_ISR UINT32_C(0xFFFFFFFF)
#define TRACEX_IN_STARTUP UINT32_C(0xF0F0F0F0)

/* Places are counted from the header. */
struct tracex_layout {
    bool big_endian;
    uint32_t timer_mask;
    uint32_t address;
    size_t registry_at, slot_count, slot_size;
    size_t records_at, record_count;
    size_t current; /* an index of a record; `record_count` if the pointer is damaged */
    size_t size;
};

struct tracex_record {
    uint32_t thread;
    uint32_t priority; /* in an interrupt, the thread that it interrupted, or 0 */
    uint32_t id, core;
    uint32_t stamp;
    uint32_t words[4];
};

/* `bytes` hold a whole header. False if it is none. */
bool tracex_layout_read(const uint8_t *bytes, struct tracex_layout *layout);

static inline struct tracex_record tracex_record_read(const uint8_t *bytes, bool big_endian)
{
    uint32_t id = load_u32(bytes + 8, big_endian);
    return (struct tracex_record){
        .thread = load_u32(bytes, big_endian),
        .priority = load_u32(bytes + 4, big_endian),
        .id = id & 0xFFFFFF,
        .core = id >> 24,
        .stamp = load_u32(bytes + 12, big_endian),
        .words = {load_u32(bytes + 16, big_endian), load_u32(bytes + 20, big_endian),
                  load_u32(bytes + 24, big_endian), load_u32(bytes + 28, big_endian)},
    };
}

static inline bool tracex_is_of_thread(const struct tracex_record *record)
{
    return record->thread != TRACEX_IN_ISR && record->thread != TRACEX_IN_STARTUP;
}

/* Newer kernels put a flag and the preemption threshold above it. */
static inline unsigned tracex_priority_of(const struct tracex_record *record)
{
    return record->priority & 0xFFFF;
}

#endif

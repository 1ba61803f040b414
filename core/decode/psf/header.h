/* What comes before the records, in a stream and in a RingBuffer: header, timer and entry table. */
#ifndef TRC_DECODE_PSF_HEADER_H
#define TRC_DECODE_PSF_HEADER_H

#include "base/cursor.h"

enum {
    PSF_OLDEST_VERSION = 2,
    PSF_NEWEST_VERSION = 14,
    PSF_MAGIC_SIZE = 4,
    PSF_MAX_CORES = 16,
    PSF_MAX_ENTRIES = 65536,
    PSF_MAX_ENTRY_STATES = 16,
    PSF_MAX_ENTRY_TEXT = 256
};

#define PSF_MAGIC UINT32_C(0x50534600)

enum psf_timer_type {
    PSF_TIMER_FREE_UP = 1,
    PSF_TIMER_FREE_DOWN = 2,
    PSF_TIMER_OS_UP = 3,
    PSF_TIMER_OS_DOWN = 4,
    PSF_TIMER_CUSTOM_UP = 5,
    PSF_TIMER_CUSTOM_DOWN = 6
};

struct psf_timer {
    uint32_t type, period;
    uint64_t frequency;
    uint32_t os_tick_rate;
    /* These three are as they were at the newest record. */
    uint32_t wraps, latest_stamp, os_ticks;
};

struct psf_header {
    bool big_endian;
    unsigned version, platform;
    unsigned word_size, cores;
    bool has_stream_per_core;
    struct psf_timer timer;
    /* Before version 10, which has no count of wraps: how often recording had been started. */
    uint32_t earlier_starts;

    size_t entries_at, entry_count;
    size_t entry_size, entry_states, entry_text_size;
    size_t size; /* up to the first record, or to a RingBuffer's event area */
};

enum psf_reading { PSF_INVALID, PSF_UNSUPPORTED, PSF_INCOMPLETE, PSF_VALID };

/* Whether these PSF_MAGIC_SIZE bytes start a header, in either byte order. */
static inline bool psf_is_magic(const uint8_t *bytes)
{
    uint32_t word = load_u32(bytes, false);
    return word == PSF_MAGIC || word == __builtin_bswap32(PSF_MAGIC);
}

/*
 * From version 10 on the entries need not be there yet: compare `size` with the length. With
 * PSF_INCOMPLETE, `size` is how many bytes are worth trying next.
 */
enum psf_reading psf_header_read(const uint8_t *bytes, size_t length, struct psf_header *header);

enum psf_entry_option {
    PSF_ENTRY_HEAP = 1 << 7,
    PSF_ENTRY_EXTENSION = 1 << 6,
    PSF_ENTRY_STATE_MACHINE = 1 << 5,
    PSF_ENTRY_INTERVAL = 1 << 3,
    PSF_ENTRY_COUNTER = 1 << 2,
    PSF_ENTRY_IDLE_NAME = 1 << 0
};

struct psf_entry {
    uint64_t address; /* 0 in a free slot */
    uint64_t states[3];
    unsigned options;
    const uint8_t *text; /* header->entry_text_size bytes, which need not hold a NUL */
};

/* `bytes` begin at the header, and hold that entry. */
struct psf_entry psf_entry_read(const struct psf_header *header, const uint8_t *bytes,
                                size_t index);

#endif

/* Where the parts of a RingBuffer lie. Offsets count from its start marker. */
#ifndef TRC_DECODE_PSF_RING_LAYOUT_H
#define TRC_DECODE_PSF_RING_LAYOUT_H

#include "decode/psf/header.h"
#include "decode/tracerecorder/symbols.h"

extern const uint8_t ring_start_marker[RECORDER_MARKER_SIZE], ring_end_marker[RECORDER_MARKER_SIZE];

/* One core's part of the event area. */
struct ring_share {
    size_t control_at;
    size_t records_at; /* the control block ends here */
    size_t capacity;
};

struct ring_layout {
    struct psf_header header;
    size_t entries_at;
    struct ring_share shares[PSF_MAX_CORES]; /* header.cores of them */
    struct recorder_extent extent;
};

/* Needs only the bytes before the first control block; MEASURE_NEEDS_MORE sets extent.size. */
enum measure ring_layout_read(const uint8_t *bytes, size_t length, struct ring_layout *layout);

/* A part of a core's records, counted from `records_at`. */
struct ring_span {
    size_t start, end;
};

struct ring_control {
    uint32_t head, tail;
    uint32_t next_head; /* differs from `head` while a record is being written */
    bool overwrites;
    uint32_t timer_wraps; /* at the newest record */
    uint64_t records_address;
    /* The records, oldest first. In version 10, one may lie across the two. */
    struct ring_span spans[2];
};

/* `block` is the core's control block. False if its fields contradict the layout or each other. */
bool ring_control_read(const struct ring_layout *layout, unsigned core, const uint8_t *block,
                       struct ring_control *control);

/* As in `struct recorder`. */
size_t ring_tables_size(const uint8_t *bytes, size_t size);
bool ring_fetch_changes(struct memory_copy *copy, const struct recorder_image *before);

#endif

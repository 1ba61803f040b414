/* Finding a recorder in memory that is shown piece by piece: a dump, or a target's RAM. */
#ifndef TRC_DECODE_RECORDER_SEARCH_H
#define TRC_DECODE_RECORDER_SEARCH_H

#include "decode/format.h"

/* A recorder's raw bytes, with whatever padding around its markers the input had. */
struct recorder_image {
    const struct format *format; /* null when there is none */
    struct bytes bytes;
    struct recorder_extent extent;
    size_t marker_at; /* in `bytes` */
    uint64_t offset;  /* of the start marker in the input */
};

/* Whether the image reaches the end of its end marker. */
bool recorder_image_is_whole(const struct recorder_image *image);

/* Decodes the image, and reports it if it is cut short or its end marker is wrong. */
void recorder_image_decode(const struct recorder_image *image, struct trace *trace);

/* The recorder format whose start marker is at `bytes`, or null. */
const struct format *recorder_format_at(const uint8_t *bytes, size_t length);

/* Zero it, and set `job` and perhaps `only`. */
struct recorder_search {
    struct job *job;
    const struct format *only;
    struct bytes window; /* the bytes that may still be needed */
    uint64_t window_offset;
    size_t scanned; /* no recorder starts before this point of the window */
    size_t needed;  /* how far the candidate at `scanned` must reach before it is tried again */
    bool saw_too_large;
    struct recorder_image found;
    struct recorder_image doubtful; /* the first that was sound but for its end marker */
    bool doubtful_is_measured;      /* it has a whole header, so it outranks one that has not */
};

/* Returns true once `found` is a whole recorder. Only that much of the input is kept. */
bool recorder_search_feed(struct recorder_search *search, const uint8_t *bytes, size_t length);

/* Whether the search has a start marker, or much of one, and waits for the rest. */
bool recorder_search_has_candidate(const struct recorder_search *search);

/* At the end of the input, settles for a recorder that is cut or damaged. True if `found` is set.
 */
bool recorder_search_finish(struct recorder_search *search);

void recorder_search_free(struct recorder_search *search);

#endif

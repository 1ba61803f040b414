/* Finding a recorder in memory that is shown piece by piece: a dump, or a target's RAM. */
#ifndef TRC_DECODE_MEMORY_SEARCH_H
#define TRC_DECODE_MEMORY_SEARCH_H

#include "decode/memory/recorder.h"

struct recorder_search {
    struct job *job;
    const struct format *only;
    ARRAY_OF(struct signature) signatures;
    ARRAY_OF(const struct format *) owners; /* of each of them */
    struct bytes window;                    /* the bytes that may still be needed */
    uint64_t window_offset;
    struct bytes earlier; /* what came just before, in case a recorder has pieces there */
    size_t scanned;       /* no recorder starts before this point of the window */
    size_t needed; /* how far the candidate at `scanned` must reach before it is tried again */
    bool saw_too_large, saw_text_mode, has_taken, has_recalled;
    unsigned failures;  /* of signatures that started no whole recorder */
    bool awaits_pieces; /* of that candidate, which may be what the input began with */
    unsigned assemblies;
    uint64_t
        address_bias; /* if known, the caller keeps it at the next bytes' address less offset */
    uint64_t candidate_bias;
    struct recorder_image found;
    struct recorder_image doubtful; /* the first that was sound but for its end */
    bool doubtful_is_measured;      /* it has a whole header, so it outranks one that has not */
};

/* `only` is the format to look for, or null for any. */
void recorder_search_init(struct recorder_search *search, struct job *job,
                          const struct format *only);

/* Returns true once `found` is a whole recorder. Only that much of the input is kept. */
bool recorder_search_feed(struct recorder_search *search, const uint8_t *bytes, size_t length);

/* The same in two steps, which saves a copy. The room is null when out of memory. */
uint8_t *recorder_search_room(struct recorder_search *search, size_t most);
bool recorder_search_advance(struct recorder_search *search, size_t length);

/* Whether the search has a signature, or much of one, and waits for the rest. */
bool recorder_search_has_candidate(const struct recorder_search *search);

/* At the end of the input, settles for a recorder that is cut or damaged. True if `found` is set.
 */
bool recorder_search_finish(struct recorder_search *search);

/* Hands `found` over. The search then goes on after it, first in the bytes that it already has. */
struct recorder_image recorder_search_take(struct recorder_search *search);

void recorder_search_free(struct recorder_search *search);

#endif

/* The ring's slots as records: each event with its extensions folded in, but not yet its meaning.
 */
#ifndef TRC_DECODE_CLASSIC_RECORDS_H
#define TRC_DECODE_CLASSIC_RECORDS_H

#include "decode/classic/layout.h"
#include "decode/classic/rules.h"

struct classic_record {
    const struct classic_rule *rule;
    const uint8_t *slot;
    const char *flaw; /* why it cannot be what its rule says, or null */
    uint32_t handle, parameter, address;
    size_t argument_size; /* the bytes after a log's slot */
};

/* A run of slots, which may go round the ring's end. */
struct slot_span {
    uint32_t first, count;
    /* Its first slots may be half written, or what is left of an event, or lack an extension. */
    bool starts_anywhere;
    bool follows_cut; /* even its first event's parameter may have lost an extension */
};

struct record_reader {
    const struct classic_layout *layout;
    struct slot_span left;
    uint32_t slot_count; /* of the whole span */
    bool has_begun;
    uint64_t ticks; /* the sum of every delta so far, those of half-written events included */
};

struct record_reader record_reader_over(const struct classic_layout *layout, struct slot_span span);

/* False at the end of the span. What is only part of an event, at either end, is passed over. */
bool record_reader_next(struct record_reader *reader, struct classic_record *record);

#endif

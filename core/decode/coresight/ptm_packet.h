/* The packets of Program Flow Trace (Arm IHI 0035): first where their parts lie, then their values.
 */
#ifndef TRC_DECODE_CORESIGHT_PTM_PACKET_H
#define TRC_DECODE_CORESIGHT_PTM_PACKET_H

#include "decode/coresight/packet.h"

enum ptm_type {
    PTM_RESERVED,
    PTM_A_SYNC,
    PTM_I_SYNC,
    PTM_ATOM,
    PTM_BRANCH,
    PTM_WAYPOINT,
    PTM_CONTEXT_ID,
    PTM_VMID,
    PTM_TIMESTAMP,
    PTM_TRIGGER,
    PTM_IGNORE,
    PTM_EXCEPTION_RETURN,
    PTM_TYPE_COUNT
};

enum {
    PTM_MAX_PACKET = 15, /* but for an A-sync, which has any number of zeros */
    PTM_I_SYNC_SIZE = 6, /* without a cycle count and a context id */
    PTM_MAX_ADDRESS = 5,
    PTM_MORE = 0x80,      /* in most bytes: another follows */
    PTM_ALSO_MORE = 0x40, /* in the last byte of an address, and the first of a cycle count */
};

struct ptm_type_description {
    const char *name; /* as trc_pkt_lister prints it */
    enum packet_role role;
};

extern const struct ptm_type_description ptm_types[PTM_TYPE_COUNT];
/* The types of the headers that are neither branches nor atoms. */
extern const uint8_t ptm_header_types[128];

struct ptm_settings {
    bool cycle_accurate;
    unsigned context_id_size;
    unsigned timestamp_size; /* at most: 7 or 9 */
};

/* A packet is a body, exception bytes, a cycle count and a context id. This is where each ends. */
struct ptm_layout {
    enum ptm_type type;
    unsigned body_end, exception_end, cycles_end, size;
};

/* Bytes that go on while their top bit is set. */
static ALWAYS_INLINE unsigned ptm_run_size(const uint8_t *bytes, unsigned most)
{
    unsigned size = 1;
    while (size < most && bytes[size - 1] & PTM_MORE)
        size++;
    return size;
}

/* Sets the type, the body and the exception bytes. Returns whether the type has a cycle count. */
static ALWAYS_INLINE bool ptm_measure_body(const struct ptm_settings *settings,
                                           const uint8_t *bytes, struct ptm_layout *layout)
{
    unsigned size = 1;
    unsigned more = 0;
    bool counts_cycles = true;
    if (bytes[0] & 1) {
        layout->type = PTM_BRANCH;
        size = ptm_run_size(bytes, PTM_MAX_ADDRESS);
        if (UNLIKELY(size > 1 && bytes[size - 1] & PTM_ALSO_MORE))
            more = ptm_run_size(bytes + size, 2);
    } else if (LIKELY(bytes[0] & 0x80)) {
        /* Its header is the first byte of its cycle count. */
        layout->type = PTM_ATOM;
        size = !settings->cycle_accurate;
    } else {
        layout->type = ptm_header_types[bytes[0]];
        counts_cycles = layout->type == PTM_TIMESTAMP;
        if (layout->type == PTM_I_SYNC) {
            size = PTM_I_SYNC_SIZE;
            counts_cycles = (bytes[5] >> 5 & 3) != SYNC_PERIODIC;
        } else if (layout->type == PTM_TIMESTAMP) {
            size += ptm_run_size(bytes + 1, settings->timestamp_size);
        } else if (layout->type == PTM_WAYPOINT) {
            size += ptm_run_size(bytes + 1, PTM_MAX_ADDRESS);
            more = size > PTM_MAX_ADDRESS && bytes[size - 1] & PTM_ALSO_MORE;
        } else if (layout->type == PTM_VMID) {
            size++;
        }
    }
    layout->body_end = size;
    layout->exception_end = size + more;
    return counts_cycles;
}

/* May look at PTM_MAX_PACKET bytes, but at none beyond the size that it gives. */
static ALWAYS_INLINE struct ptm_layout ptm_measure(const struct ptm_settings *settings,
                                                   const uint8_t *bytes)
{
    struct ptm_layout layout;
    bool counts_cycles = ptm_measure_body(settings, bytes, &layout);
    unsigned at = layout.exception_end;
    if (settings->cycle_accurate && counts_cycles)
        at += 1 + (bytes[at] & PTM_ALSO_MORE ? ptm_run_size(bytes + at + 1, 4) : 0);
    layout.cycles_end = at;
    if (layout.type == PTM_I_SYNC || layout.type == PTM_CONTEXT_ID)
        at += settings->context_id_size;
    layout.size = at;
    return layout;
}

/* What packets leave out because earlier ones said it. */
struct ptm_state {
    struct coresight_packet packet; /* the latest, with the values of those before it */
    bool knows_address;
    bool alternative_isa; /* Thumb stands for ThumbEE */
};

struct ptm_settings ptm_settings_for(const struct source_config *config);

/* Sets the fields of `state->packet`. */
void ptm_read_fields(struct ptm_state *state, const struct ptm_settings *settings,
                     const uint8_t *bytes, const struct ptm_layout *layout);

/* Writes a periodic I-sync for the packet's address and state, and returns its size. */
size_t ptm_write_i_sync(const struct ptm_settings *settings, const struct coresight_packet *packet,
                        uint8_t to[PTM_MAX_PACKET]);

#endif

/* A packet of instruction trace, in terms that PTM, ETMv3 and ETMv4 share. */
#ifndef TRC_DECODE_CORESIGHT_PACKET_H
#define TRC_DECODE_CORESIGHT_PACKET_H

#include "decode/coresight/config.h"

/* What a packet means to those who do not know its protocol. */
enum packet_role {
    ROLE_OTHER,
    ROLE_ALIGNMENT,
    ROLE_POSITION, /* an I-sync, or the start of a stretch of trace */
    ROLE_BRANCH,   /* execution goes on at `address` */
    ROLE_TRIGGER,
    ROLE_EXCEPTION_END,
    ROLE_OVERFLOW,
    ROLE_RESOLUTION, /* commits or cancels speculative trace */
    ROLE_MISPREDICTION,
    ROLE_SKIPPED, /* the bytes before an A-sync */
    ROLE_DAMAGE
};

enum packet_field {
    FIELD_ADDRESS = 1 << 0,
    FIELD_PARTIAL_ADDRESS = 1 << 1, /* low bits, while the high ones have not been given yet */
    FIELD_ISA = 1 << 2,
    FIELD_SECURITY = 1 << 3,
    FIELD_HYP = 1 << 4,
    FIELD_LEVEL = 1 << 5,
    FIELD_REASON = 1 << 6,
    FIELD_ATOMS = 1 << 7,
    FIELD_EXCEPTION = 1 << 8,
    FIELD_CONTEXT_ID = 1 << 9,
    FIELD_VMID = 1 << 10,
    FIELD_TIMESTAMP = 1 << 11,
    FIELD_CYCLES = 1 << 12
};

/* These two are numbered as in OpenCSD. */
enum isa { ISA_ARM, ISA_THUMB, ISA_A64, ISA_THUMB_EE, ISA_JAZELLE, ISA_CUSTOM, ISA_UNKNOWN };
enum sync_reason { SYNC_PERIODIC, SYNC_TRACE_ON, SYNC_OVERFLOW, SYNC_DEBUG_EXIT };

struct coresight_packet {
    trc_name type;
    enum packet_role role;
    uint64_t offset, size;
    const uint8_t *bytes; /* null for A-syncs, skipped bytes and damage */
    const char *remark;   /* what is damaged, or OpenCSD's words for what has no field here */

    unsigned fields; /* which of the rest the packet has */
    uint64_t address;
    unsigned address_bits; /* how many of them the packet itself holds */
    enum isa isa;
    bool non_secure, hyp;
    unsigned level;
    enum sync_reason reason;
    uint32_t atoms; /* 1 for executed, oldest in bit 0 */
    unsigned atom_count;
    unsigned exception; /* as the protocol numbers it */
    uint32_t context_id, vmid, cycles;
    uint64_t timestamp; /* as it was sent, so perhaps Gray-coded */
    unsigned timestamp_bits;
    uint32_t speculation_depth; /* 0 but in an ETMv4 trace info */
};

static inline uint64_t gray_to_binary(uint64_t code)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        code ^= code >> shift;
    return code;
}

static inline uint64_t packet_time(const struct coresight_packet *packet,
                                   const struct source_config *config)
{
    return config_has_gray_timestamps(config) ? gray_to_binary(packet->timestamp)
                                              : packet->timestamp;
}

#endif

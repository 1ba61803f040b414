/* The values in PTM packets. */
#include "decode/coresight/ptm_packet.h"

const struct ptm_type_description ptm_types[PTM_TYPE_COUNT] = {
    [PTM_RESERVED] = {"RESERVED", ROLE_DAMAGE},
    [PTM_A_SYNC] = {"ASYNC", ROLE_ALIGNMENT},
    [PTM_I_SYNC] = {"ISYNC", ROLE_POSITION},
    [PTM_ATOM] = {"ATOM"},
    [PTM_BRANCH] = {"BRANCH_ADDRESS", ROLE_BRANCH},
    [PTM_WAYPOINT] = {"WP_UPDATE"},
    [PTM_CONTEXT_ID] = {"CTXTID"},
    [PTM_VMID] = {"VMID"},
    [PTM_TIMESTAMP] = {"TIMESTAMP"},
    [PTM_TRIGGER] = {"TRIGGER", ROLE_TRIGGER},
    [PTM_IGNORE] = {"IGNORE"},
    [PTM_EXCEPTION_RETURN] = {"ERET", ROLE_EXCEPTION_END},
};

enum { I_SYNC_HEADER = 0x08 };

const uint8_t ptm_header_types[128] = {
    [0x00] = PTM_A_SYNC,    [I_SYNC_HEADER] = PTM_I_SYNC,
    [0x0C] = PTM_TRIGGER,   [0x3C] = PTM_VMID,
    [0x42] = PTM_TIMESTAMP, [0x46] = PTM_TIMESTAMP,
    [0x66] = PTM_IGNORE,    [0x6E] = PTM_CONTEXT_ID,
    [0x72] = PTM_WAYPOINT,  [0x76] = PTM_EXCEPTION_RETURN,
};

/* The information byte of an I-sync. */
enum { INFO_HYP = 0x02, INFO_ALTERNATIVE_ISA = 0x04, INFO_NON_SECURE = 0x08 };
/* The first exception byte, the second, and the fifth byte of an address. */
enum { EXCEPTION_NON_SECURE = 0x01, EXCEPTION_ALTERNATIVE_ISA = 0x40, EXCEPTION_HYP = 0x20 };
enum { ADDRESS_THUMB = 0x10, ADDRESS_JAZELLE = 0x20 };

struct ptm_settings ptm_settings_for(const struct source_config *config)
{
    return (struct ptm_settings){
        .cycle_accurate = config->registers[ETMCR] & ETMCR_CYCLE_ACCURATE,
        .context_id_size = config_context_id_size(config),
        .timestamp_size = config_timestamp_bits(config) == 64 ? 9 : 7,
    };
}

/* Seven bits from each byte, lowest first, but `last_bits` from the last. */
static uint64_t gather_bits(const uint8_t *bytes, unsigned size, unsigned last_bits)
{
    uint64_t value = bytes[size - 1] & ((1U << last_bits) - 1);
    for (unsigned i = size - 1; i > 0; i--)
        value = value << 7 | (bytes[i - 1] & 0x7F);
    return value;
}

static uint64_t replace_low_bits(uint64_t old, uint64_t low, unsigned bits)
{
    uint64_t mask = UINT64_MAX >> (64 - bits);
    return (old & ~mask) | (low & mask);
}

static uint32_t little_endian(const uint8_t *bytes, unsigned size)
{
    uint32_t value = 0;
    while (size)
        value = value << 8 | bytes[--size];
    return value;
}

static void set_isa(struct ptm_state *state, enum isa isa)
{
    if (isa == ISA_THUMB || isa == ISA_THUMB_EE)
        isa = state->alternative_isa ? ISA_THUMB_EE : ISA_THUMB;
    state->packet.isa = isa;
    if (isa != ISA_UNKNOWN)
        state->packet.fields |= FIELD_ISA;
}

/* An address holds only the low bits that changed, less those that its instructions never set. */
static void read_address(struct ptm_state *state, const uint8_t *bytes, unsigned size)
{
    struct coresight_packet *packet = &state->packet;
    enum isa isa = packet->isa;
    if (size == PTM_MAX_ADDRESS) {
        isa = bytes[4] & ADDRESS_JAZELLE ? ISA_JAZELLE
              : bytes[4] & ADDRESS_THUMB ? ISA_THUMB
                                         : ISA_ARM;
        state->knows_address = true;
    }
    set_isa(state, isa);

    unsigned alignment = isa == ISA_ARM ? 2 : isa == ISA_JAZELLE ? 0 : 1;
    unsigned last_bits = size == 1 ? 7 : 6;
    uint64_t low = gather_bits(bytes, size, last_bits) >> 1 << alignment;
    packet->address_bits = MIN(32, 7 * (size - 1) + last_bits - 1 + alignment);
    packet->address = replace_low_bits(packet->address, low, packet->address_bits);
    packet->fields |= state->knows_address ? FIELD_ADDRESS : FIELD_PARTIAL_ADDRESS;
}

static void read_exception(struct ptm_state *state, const uint8_t *bytes, unsigned size)
{
    struct coresight_packet *packet = &state->packet;
    state->alternative_isa = bytes[0] & EXCEPTION_ALTERNATIVE_ISA;
    packet->non_secure = bytes[0] & EXCEPTION_NON_SECURE;
    packet->exception = bytes[0] >> 1 & 0xF;
    packet->fields |= FIELD_EXCEPTION | FIELD_SECURITY;
    if (size > 1) {
        packet->hyp = bytes[1] & EXCEPTION_HYP;
        packet->exception |= (bytes[1] & 0x1FU) << 4;
        packet->fields |= FIELD_HYP;
    }
}

static void read_i_sync(struct ptm_state *state, const uint8_t *bytes)
{
    struct coresight_packet *packet = &state->packet;
    uint32_t address = little_endian(bytes + 1, 4);
    uint8_t info = bytes[5];
    state->knows_address = true;
    state->alternative_isa = info & INFO_ALTERNATIVE_ISA;
    set_isa(state, address & 1 ? ISA_THUMB : ISA_ARM);
    packet->address = address & ~1U;
    packet->address_bits = 32;
    packet->reason = info >> 5 & 3;
    packet->non_secure = info & INFO_NON_SECURE;
    packet->hyp = info & INFO_HYP;
    packet->fields |= FIELD_ADDRESS | FIELD_REASON | FIELD_SECURITY | FIELD_HYP;
}

/* The atoms lie above bit 0, oldest first, below a marker bit that says how many there are. */
static void read_atoms(struct coresight_packet *packet, uint8_t header, bool cycle_accurate)
{
    unsigned count = cycle_accurate ? 1 : 5;
    while (count > 1 && !(header >> (count + 1) & 1))
        count--;
    packet->atoms = 0;
    for (unsigned bit = 1; bit <= count; bit++)
        packet->atoms = packet->atoms << 1 | !(header >> bit & 1);
    packet->atom_count = count;
    packet->fields |= FIELD_ATOMS;
}

static void read_timestamp(struct coresight_packet *packet, const uint8_t *bytes, unsigned size,
                           unsigned most)
{
    unsigned last_bits = size < most ? 7 : most == 9 ? 8 : 6;
    packet->timestamp_bits = 7 * (size - 1) + last_bits;
    packet->timestamp = replace_low_bits(packet->timestamp, gather_bits(bytes, size, last_bits),
                                         packet->timestamp_bits);
    packet->fields |= FIELD_TIMESTAMP;
}

static void read_cycles(struct coresight_packet *packet, const uint8_t *bytes, unsigned size)
{
    uint32_t high = size > 1 ? (uint32_t)gather_bits(bytes + 1, size - 1, 7) : 0;
    packet->cycles = high << 4 | (bytes[0] >> 2 & 0xF);
    packet->fields |= FIELD_CYCLES;
}

void ptm_read_fields(struct ptm_state *state, const struct ptm_settings *settings,
                     const uint8_t *bytes, const struct ptm_layout *layout)
{
    struct coresight_packet *packet = &state->packet;
    unsigned body = layout->body_end;
    packet->fields = 0;
    switch (layout->type) {
    case PTM_ATOM:
        read_atoms(packet, bytes[0], settings->cycle_accurate);
        break;
    case PTM_BRANCH:
        if (layout->exception_end > body)
            read_exception(state, bytes + body, layout->exception_end - body);
        read_address(state, bytes, body);
        break;
    case PTM_WAYPOINT:
        if (layout->exception_end > body)
            state->alternative_isa = bytes[body] & EXCEPTION_ALTERNATIVE_ISA;
        read_address(state, bytes + 1, body - 1);
        break;
    case PTM_I_SYNC:
        read_i_sync(state, bytes);
        break;
    case PTM_TIMESTAMP:
        read_timestamp(packet, bytes + 1, body - 1, settings->timestamp_size);
        break;
    case PTM_VMID:
        packet->vmid = bytes[1];
        packet->fields |= FIELD_VMID;
        break;
    default:
        break;
    }
    if (layout->cycles_end > layout->exception_end)
        read_cycles(packet, bytes + layout->exception_end,
                    layout->cycles_end - layout->exception_end);
    if (layout->size > layout->cycles_end) {
        packet->context_id =
            little_endian(bytes + layout->cycles_end, layout->size - layout->cycles_end);
        packet->fields |= FIELD_CONTEXT_ID;
    }
}

size_t ptm_write_i_sync(const struct ptm_settings *settings, const struct coresight_packet *packet,
                        uint8_t to[PTM_MAX_PACKET])
{
    bool is_thumb = packet->isa == ISA_THUMB || packet->isa == ISA_THUMB_EE;
    to[0] = I_SYNC_HEADER;
    for (unsigned i = 0; i < 4; i++) {
        to[1 + i] = (uint8_t)((packet->address | is_thumb) >> 8 * i);
        to[PTM_I_SYNC_SIZE + i] = (uint8_t)(packet->context_id >> 8 * i);
    }
    to[5] = (uint8_t)((packet->hyp ? INFO_HYP : 0) | (packet->non_secure ? INFO_NON_SECURE : 0) |
                      (packet->isa == ISA_THUMB_EE ? INFO_ALTERNATIVE_ISA : 0));
    return PTM_I_SYNC_SIZE + settings->context_id_size;
}

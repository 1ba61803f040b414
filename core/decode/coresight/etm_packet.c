/* OpenCSD's ETM packets in our terms. */
#include "decode/coresight/etm_packet.h"

static void read_address(struct coresight_packet *packet, const struct csd_address *address,
                         unsigned isa)
{
    packet->address = address->value;
    packet->address_bits = address->packet_bits;
    packet->fields |= address->known_bits >= 32 ? FIELD_ADDRESS : FIELD_PARTIAL_ADDRESS;
    packet->isa = isa;
    if (isa < ISA_UNKNOWN)
        packet->fields |= FIELD_ISA;
}

static void read_atoms(struct coresight_packet *packet, const struct csd_atoms *atoms)
{
    packet->atoms = atoms->bits;
    packet->atom_count = MIN(atoms->count, 32U);
    if (atoms->count)
        packet->fields |= FIELD_ATOMS;
}

static void read_timestamp(struct coresight_packet *packet, uint64_t value, unsigned bits)
{
    packet->timestamp = value;
    packet->timestamp_bits = bits;
    packet->fields |= FIELD_TIMESTAMP;
}

static void read_etm3_context(struct coresight_packet *packet, const struct csd_etm3_packet *from)
{
    packet->non_secure = from->context.non_secure;
    packet->hyp = from->context.hyp;
    packet->context_id = from->context.context_id;
    packet->vmid = from->context.vmid;
    packet->fields |= (from->context.has_state ? FIELD_SECURITY | FIELD_HYP : 0U) |
                      (from->context.has_context_id ? FIELD_CONTEXT_ID : 0U) |
                      (from->context.has_vmid ? FIELD_VMID : 0U);
}

bool etm3_read_fields(struct coresight_packet *packet, const struct csd_etm3_packet *from)
{
    static const enum packet_role roles[CSD_ETM3_FIRST_BAD] = {
        [CSD_ETM3_BRANCH] = ROLE_BRANCH,   [CSD_ETM3_A_SYNC] = ROLE_ALIGNMENT,
        [CSD_ETM3_I_SYNC] = ROLE_POSITION, [CSD_ETM3_I_SYNC_CYCLE] = ROLE_POSITION,
        [CSD_ETM3_TRIGGER] = ROLE_TRIGGER, [CSD_ETM3_EXCEPTION_EXIT] = ROLE_EXCEPTION_END,
    };
    packet->role = (unsigned)from->type < COUNT_OF(roles) ? roles[from->type] : ROLE_DAMAGE;
    if (packet->role == ROLE_DAMAGE)
        return true;

    read_etm3_context(packet, from);
    read_atoms(packet, &from->atoms);
    if (packet->role == ROLE_BRANCH ||
        (packet->role == ROLE_POSITION && !from->i_sync.lacks_address))
        read_address(packet, &from->address, (unsigned)from->isa);
    if (from->type == CSD_ETM3_TIMESTAMP)
        read_timestamp(packet, from->timestamp, from->timestamp_bits);

    packet->reason = (unsigned)from->i_sync.reason & 3;
    packet->exception = from->exception.number;
    packet->cycles = from->cycles;
    bool has_cycles = from->cycles || from->type == CSD_ETM3_CYCLE_COUNT || from->i_sync.has_cycles;
    packet->fields |= (packet->role == ROLE_POSITION ? FIELD_REASON : 0U) |
                      (from->exception.flags.is_present ? FIELD_EXCEPTION : 0U) |
                      (has_cycles ? FIELD_CYCLES : 0U);
    return from->type < CSD_ETM3_FIRST_DATA || from->type > CSD_ETM3_LAST_DATA;
}

/* The first row that covers a type counts. */
static const struct {
    int first, last;
    enum packet_role role;
} etm4_roles[] = {
    {CSD_ETM4_TIMESTAMP_MARKER, CSD_ETM4_TIMESTAMP_MARKER, ROLE_OTHER},
    {CSD_ETM4_FIRST_ADDRESS, CSD_ETM4_LAST_ADDRESS, ROLE_BRANCH},
    {CSD_ETM4_A_SYNC, CSD_ETM4_A_SYNC, ROLE_ALIGNMENT},
    {CSD_ETM4_TRACE_ON, CSD_ETM4_TRACE_ON, ROLE_POSITION},
    {CSD_ETM4_EVENT, CSD_ETM4_EVENT, ROLE_TRIGGER},
    {CSD_ETM4_EXCEPTION_RETURN, CSD_ETM4_EXCEPTION_RETURN, ROLE_EXCEPTION_END},
    {CSD_ETM4_OVERFLOW, CSD_ETM4_OVERFLOW, ROLE_OVERFLOW},
    {CSD_ETM4_COMMIT, CSD_ETM4_CANCEL, ROLE_RESOLUTION},
    {CSD_ETM4_FIRST_MISPREDICT, CSD_ETM4_LAST_MISPREDICT, ROLE_MISPREDICTION},
    {CSD_ETM4_FIRST_BAD, CSD_ETM4_LAST_BAD, ROLE_DAMAGE},
};

static enum packet_role etm4_role(int type)
{
    for (size_t i = 0; i < COUNT_OF(etm4_roles); i++) {
        if (type >= etm4_roles[i].first && type <= etm4_roles[i].last)
            return etm4_roles[i].role;
    }
    return ROLE_OTHER;
}

static void read_etm4_context(struct coresight_packet *packet, const struct csd_etm4_packet *from)
{
    packet->non_secure = from->context.non_secure;
    packet->level = from->context.level;
    packet->context_id = from->context.context_id;
    packet->vmid = from->context.vmid;
    packet->fields |= FIELD_SECURITY | FIELD_LEVEL |
                      (from->context.has_context_id ? FIELD_CONTEXT_ID : 0U) |
                      (from->context.has_vmid ? FIELD_VMID : 0U);
}

bool etm4_read_fields(struct coresight_packet *packet, const struct csd_etm4_packet *from)
{
    int type = from->type;
    packet->role = etm4_role(type);
    if (packet->role == ROLE_DAMAGE)
        return true;

    read_atoms(packet, &from->atoms);
    if (from->context.has_state)
        read_etm4_context(packet, from);
    if (packet->role == ROLE_BRANCH)
        read_address(packet, &from->address, from->is_thumb ? ISA_THUMB : ISA_UNKNOWN);
    if (type == CSD_ETM4_TIMESTAMP)
        read_timestamp(packet, from->timestamp.value, from->timestamp.bits);

    packet->reason = SYNC_TRACE_ON;
    packet->speculation_depth = type == CSD_ETM4_TRACE_INFO ? from->speculation_depth : 0;
    packet->exception = type == CSD_ETM4_EXCEPTION ? from->exception : 0;
    packet->cycles = from->cycles;
    bool has_cycles = (type >= CSD_ETM4_FIRST_CYCLE_COUNT && type <= CSD_ETM4_LAST_CYCLE_COUNT) ||
                      (type == CSD_ETM4_TIMESTAMP && packet->bytes[0] & 1);
    packet->fields |=
        (type == CSD_ETM4_EXCEPTION ? FIELD_EXCEPTION : 0U) | (has_cycles ? FIELD_CYCLES : 0U);

    if (packet->role == ROLE_RESOLUTION || packet->role == ROLE_MISPREDICTION)
        return false;
    return packet->role != ROLE_OTHER || packet->fields;
}

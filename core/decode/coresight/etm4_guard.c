/* The orders of ETMv4 packets that OpenCSD must not see. */
#include "decode/coresight/etm4_guard.h"

enum { MAX_HELD = 1 << 16, FIRST_MENDED_VERSION = 0x010401 };

/* A Q packet counts instructions that were not traced. Four of its 16 headers have an address. */
static bool is_q_without_address(uint8_t header)
{
    return (header & 0xF0) == 0xA0 && header != 0xA5 && header != 0xA6 && header != 0xAA &&
           header != 0xAB;
}

const char *etm4_guard_check(struct etm4_guard *guard, const struct coresight_packet *packet,
                             const struct source_config *config, unsigned opencsd_version)
{
    bool speculates = config->registers[TRCIDR8];
    bool resolves = packet->role == ROLE_RESOLUTION || packet->role == ROLE_MISPREDICTION;
    bool is_bare_q = is_q_without_address(packet->bytes[0]);
    if ((resolves && !speculates) ||
        packet->speculation_depth > MIN(config->registers[TRCIDR8], MAX_HELD))
        return "the trace is more speculative than TRCIDR8 allows; give the source's value with "
               "--register TRCIDR8=VALUE";
    if ((packet->role == ROLE_MISPREDICTION || is_bare_q) && opencsd_version < FIRST_MENDED_VERSION)
        return "following a misprediction or a Q packet takes OpenCSD 1.4.1 or later";
    if (guard->awaits_address && (resolves || (speculates && packet->fields & FIELD_CYCLES)))
        return "an exception lacks its address";

    if (packet->fields & FIELD_EXCEPTION || is_bare_q)
        guard->awaits_address = true;
    else if (packet->fields & (FIELD_ADDRESS | FIELD_PARTIAL_ADDRESS))
        guard->awaits_address = false;

    guard->held = packet->fields & (FIELD_ATOMS | FIELD_EXCEPTION) ? 0 : guard->held + 1;
    return guard->held > MAX_HELD ? "the trace goes on too long without a branch" : NULL;
}

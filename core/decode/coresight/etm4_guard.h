/*
 * OpenCSD trusts the order of ETMv4 packets, and some orders that only damage brings make it read
 * freed memory, or allocate without end. This keeps those from it.
 */
#ifndef TRC_DECODE_CORESIGHT_ETM4_GUARD_H
#define TRC_DECODE_CORESIGHT_ETM4_GUARD_H

#include "decode/coresight/packet.h"

/* A zeroed one matches an OpenCSD that has just been reset. */
struct etm4_guard {
    bool awaits_address; /* that belongs to an exception, or to a count of instructions */
    unsigned held;       /* packets since the last atom, all of which OpenCSD may be keeping */
};

/* Null if the packet may be passed on, and otherwise the reason why not. */
const char *etm4_guard_check(struct etm4_guard *guard, const struct coresight_packet *packet,
                             const struct source_config *config, unsigned opencsd_version);

#endif

/* A recorder's stream on stimulus ports: finding it, and handing it to its decoder. */
#ifndef TRC_DECODE_ITM_RECORDER_PORTS_H
#define TRC_DECODE_ITM_RECORDER_PORTS_H

#include "decode/format.h"
#include "decode/itm/packet.h"

enum { PORT_HEAD_SIZE = 512 };

struct recorder_ports {
    struct trace *trace;
    const struct format *format; /* null until a stream is found, as is `decoder` */
    struct decoder *decoder;
    uint32_t claimed; /* a bit for each port that holds it */
    /* The first bytes of each port, in which to find records whose header was missed. */
    uint64_t watched;
    uint16_t head_sizes[ITM_PORTS_A_PAGE];
    uint8_t heads[ITM_PORTS_A_PAGE][PORT_HEAD_SIZE + 4];
};

void recorder_ports_init(struct recorder_ports *ports, struct trace *trace);

/* Looks for such a stream among packets that are yet to become events. */
void recorder_ports_watch(struct recorder_ports *ports, const itm_packet *packets, size_t count);

static inline bool recorder_ports_claim(const struct recorder_ports *ports, itm_packet write)
{
    return itm_port(write) < ITM_PORTS_A_PAGE && (ports->claimed >> itm_port(write) & 1);
}

/* Takes a write that it claims. `offset` is that of the packet. */
void recorder_ports_take(struct recorder_ports *ports, itm_packet write, uint64_t offset);

#endif

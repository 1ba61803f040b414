/* TraceRecorder's PSF on stimulus ports: finding it, and handing it to its decoder. */
#ifndef TRC_DECODE_ITM_RECORDER_PORTS_H
#define TRC_DECODE_ITM_RECORDER_PORTS_H

#include "decode/itm/packet.h"
#include "decode/psf/stream.h"

enum { PORT_HEAD_SIZE = 512 };

/* Zero it, and set `trace`. */
struct recorder_ports {
    struct trace *trace;
    struct psf_stream *stream; /* null until PSF is found */
    uint32_t claimed;          /* a bit for each port that holds it */
    /* The first bytes of each port, in which to find records whose header was missed. */
    uint32_t grown;
    uint64_t watched;
    uint16_t head_sizes[PSF_MAX_LANES];
    uint8_t heads[PSF_MAX_LANES][PORT_HEAD_SIZE + 4];
};

/* Looks for PSF among packets that are yet to become events. */
void recorder_ports_watch(struct recorder_ports *ports, const itm_packet *packets, size_t count);

static inline bool recorder_ports_claim(const struct recorder_ports *ports, itm_packet write)
{
    return itm_port(write) < PSF_MAX_LANES && (ports->claimed >> itm_port(write) & 1);
}

/* Takes a write that it claims. `offset` is that of the packet. */
void recorder_ports_take(struct recorder_ports *ports, itm_packet write, uint64_t offset);

#endif

/* What takes a source's packets: the layer that makes events of them, or the one that lists them.
 */
#ifndef TRC_DECODE_ITM_CONSUMER_H
#define TRC_DECODE_ITM_CONSUMER_H

#include "decode/itm/packet.h"
#include "decode/trace.h"

/* For the calls of `struct decoder` with these names. */
enum itm_pause { PAUSE_HURRY, PAUSE_FLUSH, PAUSE_GAP, PAUSE_END };

struct itm_consumer {
    /* Packets and marks, with the offset of each in the input. */
    void (*take)(struct itm_consumer *consumer, const itm_packet *packets, const uint64_t *offsets,
                 size_t count);
    void (*pause)(struct itm_consumer *consumer, enum itm_pause pause); /* optional */
    void (*destroy)(struct itm_consumer *consumer);
    unsigned trace_id; /* 0 when the source is not framed */
};

/* These give null when the job fails. */
struct itm_consumer *event_layer_new(struct trace *trace, const struct itm_rules *rules);
struct itm_consumer *packet_layer_new(struct trace *trace, const struct itm_rules *rules);

#endif

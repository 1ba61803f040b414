/* OpenCSD's ETM packets in our terms. These set a packet's role and fields. */
#ifndef TRC_DECODE_CORESIGHT_ETM_PACKET_H
#define TRC_DECODE_CORESIGHT_ETM_PACKET_H

#include "decode/coresight/opencsd_abi.h"
#include "decode/coresight/packet.h"

/* Each returns whether the fields say all that the packet holds. */
bool etm3_read_fields(struct coresight_packet *packet, const struct csd_etm3_packet *from);
bool etm4_read_fields(struct coresight_packet *packet, const struct csd_etm4_packet *from);

#endif

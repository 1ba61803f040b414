/* An OpenCSD decoder for one source. Its logger is never set up, so it prints nothing. */
#ifndef TRC_DECODE_CORESIGHT_OPENCSD_H
#define TRC_DECODE_CORESIGHT_OPENCSD_H

#include "decode/coresight/config.h"
#include "decode/coresight/opencsd_abi.h"

struct opencsd {
    struct csd_functions call;
    unsigned version; /* as 0x010303 */
    void *tree;
    uint32_t index; /* of the next byte, as OpenCSD counts them */
};

/* A decoder of packets, or one that follows them. Close it whether or not these succeed. */
bool opencsd_open_packets(struct job *job, struct opencsd *opencsd,
                          const struct source_config *config, csd_packet_callback *take_packet,
                          void *user);
bool opencsd_open_flow(struct job *job, struct opencsd *opencsd, const struct source_config *config,
                       csd_element_callback *take_element, csd_memory_callback *read_memory,
                       void *user);
void opencsd_close(struct opencsd *opencsd);

/* False if OpenCSD gave up, and must be reset. `index` moves on by the bytes that it took. */
bool opencsd_feed(struct opencsd *opencsd, const uint8_t *bytes, size_t length);

/* Releases what it holds back. */
void opencsd_drain(struct opencsd *opencsd);
void opencsd_reset(struct opencsd *opencsd);

#endif

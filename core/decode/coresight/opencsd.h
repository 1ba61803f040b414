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

/* `kind` is CSD_PACKETS_ONLY or CSD_FULL_DECODER. Close it whether or not this succeeds. */
bool opencsd_open(struct job *job, struct opencsd *opencsd, const struct source_config *config,
                  int kind);
void opencsd_close(struct opencsd *opencsd);

/* Fails the job unless `error` is 0. */
bool opencsd_check(struct job *job, int error);

/* False if OpenCSD gave up, and must be reset. `index` moves on by the bytes that it took. */
bool opencsd_feed(struct opencsd *opencsd, const uint8_t *bytes, size_t length);

/* Releases what it holds back. */
void opencsd_drain(struct opencsd *opencsd);
void opencsd_reset(struct opencsd *opencsd);

#endif

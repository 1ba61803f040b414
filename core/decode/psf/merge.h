/* Putting the records of several cores in order of time, when each core's come in bursts. */
#ifndef TRC_DECODE_PSF_MERGE_H
#define TRC_DECODE_PSF_MERGE_H

#include "decode/psf/translator.h"

/* With this much waiting, the oldest record goes on although some core has nothing to compare. */
#define PSF_MERGE_MAX_BYTES (8 * MIB)

struct merge_queue {
    struct bytes bytes;
    size_t taken;
};

struct psf_merge {
    struct psf_translator *translator;
    struct merge_queue queues[PSF_MAX_CORES];
    size_t waiting_bytes;
    uint64_t arrivals;
    uint64_t newest_ticks, passed_ticks;
    uint64_t patience; /* in ticks, for a live source; 0 is no limit */
};

void psf_merge_init(struct psf_merge *merge, struct psf_translator *translator);
/* Copies the record, and translates those that no later one can precede. */
void psf_merge_add(struct psf_merge *merge, const struct timed_record *record);
void psf_merge_drain(struct psf_merge *merge);
void psf_merge_free(struct psf_merge *merge);

#endif

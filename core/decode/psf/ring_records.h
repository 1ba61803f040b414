/* Finding and timing the records of a RingBuffer, core by core. */
#ifndef TRC_DECODE_PSF_RING_RECORDS_H
#define TRC_DECODE_PSF_RING_RECORDS_H

#include "decode/psf/ring_layout.h"
#include "decode/psf/translator.h"

struct ring_item {
    struct timed_record record; /* with no `bytes`, it marks damage */
    uint32_t offset;            /* from the start marker */
    uint32_t order;             /* in which it was found */
    trc_name name;              /* of its object from here on, if it creates or deletes one */
};

struct ring_records {
    struct psf_translator *translator;
    const struct ring_layout *layout;
    const uint8_t *bytes;
    size_t length;

    ARRAY_OF(struct ring_item) items;
    /* Version 10 lets one record of each core lie across the end. */
    struct bytes straightened[PSF_MAX_CORES];
};

/* Finds the items, oldest first, and says in trace->info how full the buffers are. */
void ring_records_read(struct ring_records *ring, struct psf_translator *translator,
                       const struct ring_layout *layout, const uint8_t *bytes, size_t length);
void ring_records_free(struct ring_records *ring);

#endif

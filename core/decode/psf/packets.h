/* Headers and records as packets, which `trc packets` lists in place of the events. */
#ifndef TRC_DECODE_PSF_PACKETS_H
#define TRC_DECODE_PSF_PACKETS_H

#include "decode/psf/recording.h"

void psf_list_header(struct psf_recording *recording, const struct psf_header *header,
                     uint64_t offset);
void psf_list_record(struct psf_recording *recording, const uint8_t *record, uint64_t offset);

#endif

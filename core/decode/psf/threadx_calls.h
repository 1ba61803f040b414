/*
 * What ThreadX's port leaves to be inferred. It announces every call that could block, and writes a
 * bare mark when a thread gives up the processor; the two together mean that the call blocked. It
 * writes which thread took over only when that thread next does something.
 */
#ifndef TRC_DECODE_PSF_THREADX_CALLS_H
#define TRC_DECODE_PSF_THREADX_CALLS_H

#include "decode/psf/translator.h"

void threadx_follow(struct psf_translator *translator, const struct plan *plan,
                    const uint8_t *record, struct trc_event *event);

#endif

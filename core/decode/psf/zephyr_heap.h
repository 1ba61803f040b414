/*
 * Zephyr's heap calls nest. In older releases the innermost is recorded, and is the `malloc`. In
 * current ones only the outer call is, so its return becomes the `malloc`.
 */
#ifndef TRC_DECODE_PSF_ZEPHYR_HEAP_H
#define TRC_DECODE_PSF_ZEPHYR_HEAP_H

#include "decode/psf/translator.h"

void zephyr_follow_heap(struct psf_translator *translator, const struct plan *plan,
                        struct trc_event *event);

#endif

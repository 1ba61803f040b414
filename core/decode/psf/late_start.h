/* Finding a PSF stream in bytes that began like something else. */
#ifndef TRC_DECODE_PSF_LATE_START_H
#define TRC_DECODE_PSF_LATE_START_H

#include "decode/format.h"

/* As in `struct format`. */
bool psf_starts_late(const uint8_t *bytes, size_t length, size_t *searched);

#endif

/* Finding a PSF stream in bytes that began like something else. */
#ifndef TRC_DECODE_PSF_LATE_START_H
#define TRC_DECODE_PSF_LATE_START_H

#include "decode/format.h"

extern const struct format psf_format;

/*
 * Whether a recording starts in these bytes, as after a boot log. `*searched` begins at 0, and
 * spares a later call, with more of the same bytes, what this one has ruled out.
 */
bool psf_starts_late(const uint8_t *bytes, size_t length, size_t *searched);

#endif

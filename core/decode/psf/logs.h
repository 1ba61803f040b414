/* Log records: their channel, format and values. */
#ifndef TRC_DECODE_PSF_LOGS_H
#define TRC_DECODE_PSF_LOGS_H

#include "decode/psf/translator.h"

/* The longest string that is read from the program. */
enum { PSF_MAX_PROGRAM_STRING = 256 };

void psf_complete_log(struct psf_translator *translator, const struct plan *plan,
                      const uint8_t *record, struct trc_event *event);

#endif
